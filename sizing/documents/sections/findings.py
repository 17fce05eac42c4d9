"""Blockers, warnings and notes."""

from collections.abc import Sequence
from dataclasses import dataclass

from sizing.documents.sections.room import first
from sizing.documents.sections.source import Source, sentence
from sizing.engine.design.changes import Change
from sizing.engine.design.notes import Finding

_LABELS = {"blocker": "Blocker", "warning": "Warning", "note": "Note"}
_SITE_BLOCKERS = (
    "rack_power_too_low",
    "site_power_short",
    "rack_space_short",
    "no_facility_water",
    "floor_overloaded",
)
_MOST_LEADING_BLOCKERS = 3


@dataclass(frozen=True)
class FindingView:
    severity: str
    label: str
    message: str
    remedy: str
    changes: Sequence[Change] = ()


@dataclass(frozen=True)
class FindingsView:
    """A summary shows the first `blockers`, or else the largest `caveat`. `others` are the rest."""

    blockers: Sequence[FindingView]
    more_blockers: int
    site_blockers: Sequence[FindingView]
    caveat: FindingView | None
    others: Sequence[FindingView]
    left_out: str


def findings_view(source: Source) -> FindingsView:
    findings = [_view(finding) for finding in source.design.findings]
    blockers = [finding for finding in findings if finding.severity == "blocker"]
    leading = blockers[:_MOST_LEADING_BLOCKERS]
    others, left_out = first(findings[len(leading) :], source.room.findings, "caveats")
    site = {finding.code: _view(finding) for finding in reversed(source.design.findings)}
    return FindingsView(
        blockers=leading,
        more_blockers=len(blockers) - len(leading),
        site_blockers=[site[code] for code in _SITE_BLOCKERS if code in site],
        caveat=findings[0] if findings and not blockers else None,
        others=others,
        left_out=left_out,
    )


def _view(finding: Finding) -> FindingView:
    label = _LABELS[finding.severity]
    return FindingView(
        finding.severity, label, sentence(finding.message), sentence(finding.remedy), finding.changes
    )
