"""From what is stored to the design and its price."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path

import sizing
from sizing.engine.design.result import Design
from sizing.engine.values import FieldError, RequestError
from sizing.quote.pricing import Quote, quote
from upstation.accounts.models import Company
from upstation.catalog.versions import catalog_by_digest
from upstation.projects.answers.design import design_from
from upstation.projects.commercials import adjustments_from
from upstation.projects.models import Scenario
from upstation.projects.models.stored import State


@dataclass(frozen=True)
class Outcome:
    """A design and its quote or, while the answers are incomplete, the reasons why there is none."""

    design: Design | None = None
    quote: Quote | None = None
    errors: list[FieldError] = field(default_factory=list)


@cache
def engine_digest() -> str:
    """Changes with any of the code and data that turn answers into a total, so no release can forget to."""
    digest = hashlib.sha256()
    for folder in Path(sizing.__file__).parent, Path(__file__).parent:
        for path in sorted([*folder.rglob("*.py"), *folder.rglob("*.json")]):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


class _Kept:
    """The latest outcomes. A change of price alone finds the design already sized."""

    def __init__(self, most: int, *, explain: bool) -> None:
        self._explain = explain
        self._sized, self.quoted = lru_cache(most)(self._size), lru_cache(most)(self._quote)

    def _size(self, answers_json: str, digest: str, shortlist: bool) -> Outcome:
        try:
            answers, catalog = json.loads(answers_json), catalog_by_digest(digest)
            return Outcome(design_from(answers, catalog, explain=self._explain, shortlist=shortlist))
        except RequestError as error:
            return Outcome(errors=error.errors)

    def _quote(self, asked: tuple[str, str, bool], commercials_json: str, region: str) -> Outcome:
        if (sized := self._sized(*asked)).design is None:
            return sized
        adjustments = adjustments_from(json.loads(commercials_json), region)
        return Outcome(sized.design, quote(sized.design, adjustments))


# Every open editor has a quick one. One with its working and alternatives takes half a megabyte.
_quick, _explained = _Kept(64, explain=False), _Kept(12, explain=True)


def outcome_of(state: State, *, explain: bool = True, shortlist: bool = False) -> Outcome:
    """Of a scenario or a revision. Without `explain` there is no working, alternative or saving."""
    asked = json.dumps(state.answers, sort_keys=True), state.catalog_version.digest, shortlist
    kept = _explained if explain else _quick
    return kept.quoted(asked, json.dumps(state.commercials), Company.current_region())


def last_complete(scenario: Scenario, *, explain: bool = True, shortlist: bool = False) -> Outcome:
    """Half-typed answers often give no design. A screen then keeps the last one, with the latest discounts
    and lines, and its `errors` say why it is not the latest."""
    now = outcome_of(scenario, explain=explain, shortlist=shortlist)
    if now.design:
        return now
    complete = scenario.revisions.filter(total_cents__isnull=False, number__lt=scenario.version)
    if (earlier := complete.order_by("number").last()) is None:
        return now
    earlier.commercials = scenario.commercials
    return replace(outcome_of(earlier, explain=explain, shortlist=shortlist), errors=now.errors)
