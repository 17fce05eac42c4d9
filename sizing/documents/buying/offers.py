"""Everything that a design's page lets one press adopt."""

from decimal import Decimal
from typing import NamedTuple

from sizing.engine.design.changes import Change
from sizing.engine.design.result import Design
from sizing.engine.request.patch import Patch

# Findings that have a better place on a page: among the savings, and on the builds' cards.
TOLD_ELSEWHERE = {"cheaper_alternative", "tuning_would_save", "single_point_of_failure"}


class Offer(NamedTuple):
    label: str
    patch: Patch


def offers_of(design: Design) -> dict[str, Offer]:
    """By the value of its button."""
    changes = [each.offer for each in design.builds] + [each.offer for each in design.savings]
    changes += [change for finding in design.findings for change in finding.changes]
    columns = design.comparison.columns if design.comparison else ()
    offers = {change.key: Offer(change.label, change.set) for change in changes if change}
    return offers | {each.key: Offer(f"Use {each.name}", each.adopt) for each in columns if each.adopt}


def ways_to_spend_less(design: Design) -> list[tuple[Change, str, Decimal]]:
    """Each change with its caveat and what it saves, largest first: other platforms, and lighter work."""
    ways = [(each.offer, each.caveat) for each in design.savings if each.offer]
    cheaper = (each for each in design.findings if each.code == "cheaper_alternative")
    ways += [(change, finding.remedy) for finding in cheaper for change in finding.changes]
    saving = [(change, caveat, design.bom.total - change.total) for change, caveat in ways]
    return sorted(saving, key=lambda each: -each[2])
