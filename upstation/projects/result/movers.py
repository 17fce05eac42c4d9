"""The few answers that move the price most, found by trying each at half and at twice its value."""

import json
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from sizing.engine.common.words import dollars
from sizing.engine.design.result import Design
from sizing.engine.size import try_out
from sizing.engine.values import RequestError
from upstation.catalog.versions import catalog_by_digest
from upstation.projects.answers.asked import Asked, Questionnaire
from upstation.projects.answers.keys import Value, split_key, workload_key
from upstation.projects.answers.requirement import requirement_from
from upstation.projects.models import Scenario

MOST_SHOWN = 4
_MOST_WORKLOADS = 2
# In the order in which they are shown, which also settles a tie.
_OF_WORK = (
    *("users", "concurrent_requests", "requests_per_s", "batch_requests", "demand", "gpus"),
    *("tokens_b", "steps", "gpu_hours", "days", "precision", "max_itl_ms", "input_tokens"),
)
_OF_PROJECT = "gpus", "nodes", "budget_usd", "growth.extra_gpus", "growth.load_factor", "storage.dataset_tb"
_PRECISION_STEPS: dict[str, tuple[Value, ...]] = {
    "fp32": ("bf16",),
    **dict.fromkeys(("bf16", "fp16"), ("fp8",)),
    **dict.fromkeys(("fp8", "int8"), ("int4", "bf16")),
    **dict.fromkeys(("fp4", "int4"), ("fp8",)),
}


class Mover(NamedTuple):
    key: str
    swing: Decimal
    hints: tuple[str, ...]


def may_move(key: str) -> bool:
    workload_id, name = split_key(key)
    return name in (_OF_WORK if workload_id else _OF_PROJECT)


def movers_of(scenario: Scenario, design: Design, keep: list[str]) -> list[Mover]:
    """`keep` were just changed, and stay on the page whatever they move now."""
    questions = Questionnaire(scenario.answers, catalog_by_digest(scenario.catalog_version.digest))
    by_size = sorted(zip(questions.workloads, design.workloads, strict=False), key=lambda each: -each[1].gpus)
    largest = sorted(workload_id for workload_id, _ in by_size[:_MOST_WORKLOADS])
    keys = [workload_key(each, name) for each in largest for name in _OF_WORK] + list(_OF_PROJECT)
    keys += [key for key in keep if may_move(key) and key not in keys]
    applying = {asked.key for asked in questions}
    found = _movers(
        json.dumps(scenario.answers, sort_keys=True),
        scenario.catalog_version.digest,
        tuple(key for key in keys if key in applying),
        design.bom.total,
    )
    most = sorted(found, key=lambda each: (each.key not in keep, -each.swing))[:MOST_SHOWN]
    return [each for each in found if each in most]


@lru_cache(maxsize=64)
def _movers(answers_json: str, digest: str, keys: tuple[str, ...], now: Decimal) -> list[Mover]:
    questions, found = Questionnaire(json.loads(answers_json), catalog_by_digest(digest)), []
    for asked in map(questions.__getitem__, keys):
        totals = {value: _total(questions, asked.key, value) for value in _trials(asked)}
        if totals:
            swing = max((abs(total - now) for total in totals.values() if total), default=Decimal(0))
            hints = (f"At {asked.say(value)}: {_said(total, now)}" for value, total in totals.items())
            found.append(Mover(asked.key, swing, tuple(hints)))
    return found


def _trials(asked: Asked) -> Iterator[Value]:
    value = asked.default if asked.value is None else asked.value
    if not value or asked.unused:
        return
    if asked.choices is not None:
        yield from (each for each in _PRECISION_STEPS.get(value, ()) if each in asked.choices)
        return
    for other in (value // 2 if asked.schema["type"] == "integer" else value / 2, value * 2):
        if asked.schema["minimum"] <= other <= asked.schema["maximum"]:
            yield other


def _total(questions: Questionnaire, key: str, value: Value) -> Decimal | None:
    try:
        requirement = requirement_from({**questions.answers, key: value}, questions.catalog)
        trial = try_out(requirement, questions.catalog)
    except RequestError:
        return None
    return None if trial.blockers else trial.total


def _said(total: Decimal | None, now: Decimal) -> str:
    return "can’t be built" if total is None else "same price" if total == now else dollars(total)
