"""Remedies that are changes to the request. Each is sized, and offered only if it removes its finding."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from sizing.engine.choice.brief import Brief
from sizing.engine.choice.ways_out import BOX_WAYS, CLUSTER_WAYS, Remedy, Way
from sizing.engine.design.changes import Change, in_words
from sizing.engine.design.codes import FindingCode
from sizing.engine.design.notes import Finding
from sizing.engine.design.result import Design
from sizing.engine.values import RequestError


class Trial(NamedTuple):
    total: Decimal | None  # None where there is nothing to buy
    findings: Sequence[Finding]

    @property
    def blockers(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "blocker"]


def with_remedies(design: Design, brief: Brief, trial_of: Callable[[Brief], Trial]) -> Design:
    search = _Search(_blockers(design.findings), trial_of)
    codes = {finding.code for finding in design.findings if not finding.changes}
    changes = {code: search.changes(brief, code) for code in codes}
    findings = tuple(_with_changes(each, changes.get(each.code, ())) for each in design.findings)
    return design.model_copy(update={"findings": findings})


def _with_changes(finding: Finding, changes: tuple[Change, ...]) -> Finding:
    if not changes:
        return finding
    # A stage can only guess at the ways past a blocker. These are known to work.
    is_settled = finding.severity == "blocker" or finding.code == "over_budget"
    remedy = f"To clear it, {in_words(changes)}." if is_settled else finding.remedy
    return replace(finding, changes=changes, remedy=remedy)


def _blockers(findings: Sequence[Finding]) -> set[FindingCode]:
    return {finding.code for finding in findings if finding.severity == "blocker"}


def _ways(brief: Brief, code: FindingCode) -> tuple[Way, ...]:
    return (BOX_WAYS if brief.requirement.deployment == "workstation" else CLUSTER_WAYS).get(code, ())


class _Search:
    def __init__(self, blockers: set[FindingCode], trial_of: Callable[[Brief], Trial]) -> None:
        self._blockers, self._trial_of = blockers, trial_of

    def changes(self, brief: Brief, code: FindingCode) -> tuple[Change, ...]:
        found: list[Change] = []
        for way in _ways(brief, code):
            # A change that only adds to one that works already is no help.
            change = self._first(way, brief, code)
            if change and not any(other.set.items() <= change.set.items() for other in found):
                found.append(change)
        return tuple(found)

    def _first(self, way: Way, brief: Brief, code: FindingCode) -> Change | None:
        # A remedy may take a field past its limit.
        with suppress(RequestError):
            return next(filter(None, (self._sized(remedy, brief, code) for remedy in way(brief))), None)
        return None

    def _sized(self, remedy: Remedy, brief: Brief, code: FindingCode, *, alone: bool = True) -> Change | None:
        changed = brief.changed(remedy.patch)
        after = self._trial_of(changed)
        if after.total is None or any(finding.code == code for finding in after.findings):
            return None
        if not (new := sorted(_blockers(after.findings) - self._blockers)):
            return Change(label=remedy.label, total=after.total, set=remedy.patch)
        if not alone:
            return None
        # It leads to another blocker, so it is offered with that one's most direct remedy, which is its last.
        for way in _ways(changed, new[0])[-1:]:
            for more in way(changed):
                if change := self._sized(remedy.and_(more), brief, code, alone=False):
                    return change
        return None
