"""Single changes to the work that may make it cheaper, on a cluster or in a box."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from sizing.engine.common.words import listing, say
from sizing.engine.compute.plans import Plan
from sizing.engine.compute.tasks import Task
from sizing.engine.design.changes import LighterCode


class Lever(NamedTuple):
    code: str
    change: str
    caveat: str
    always: bool = False  # worth showing even when it saves nothing


_LEVERS: dict[LighterCode, Lever] = {
    "lower_precision": Lever(
        "lower_precision",
        "Lower the precision to {}",
        "Test the quality on your own data first.",
        always=True,
    ),
    "fp8_cache": Lever(
        "fp8_cache", "Keep the KV cache in FP8", "Test long answers for quality.", always=True
    ),
    "looser_latency": Lever(
        "looser_latency", "Allow twice the latency", "Answers start and stream more slowly.", always=True
    ),
    "tuned_software": Lever(
        "tuned_software", "Tune the software", "It takes an engineer's time, for each model."
    ),
    "longer_deadline": Lever("longer_deadline", "Allow jobs twice as long", "Results come later."),
}


def lighter_work(tasks: Sequence[Task], plans: Sequence[Plan]) -> Iterator[tuple[Lever, list[Task]]]:
    """Each lever that applies to any of the tasks, with all of them as it leaves them."""
    ways = [plan.task.lighter(plan.gpu) for plan in plans]
    for code, lever in _LEVERS.items():
        fields: list[Any] = [each.get(code, {}) for each in ways]
        if any(fields):
            lowered = listing(sorted({say(each["precision"]) for each in fields if "precision" in each}))
            changed = [
                replace(task, **each) if each else task for task, each in zip(tasks, fields, strict=True)
            ]
            yield lever._replace(change=lever.change.format(lowered)), changed
