"""Blockers, warnings and notes."""

from collections.abc import Sequence
from dataclasses import dataclass

from sizing.documents.sections.room import first
from sizing.documents.sections.source import Source, sentence
from sizing.engine.design.notes import Finding

_LABELS = {"blocker": "Blocker", "warning": "Warning", "note": "Note"}


@dataclass(frozen=True)
class FindingView:
    severity: str
    label: str
    message: str
    remedy: str


@dataclass(frozen=True)
class FindingsView:
    """A summary shows the `blockers`, or else the largest `caveat`. The `others` are all but the blockers."""

    blockers: Sequence[FindingView]
    caveat: FindingView | None
    others: Sequence[FindingView]
    left_out: str


def findings_view(source: Source) -> FindingsView:
    findings = [_view(finding) for finding in source.design.findings]
    blockers, left_out = first(
        [f for f in findings if f.severity == "blocker"], source.room.findings, "blockers"
    )
    rest = [finding for finding in findings if finding.severity != "blocker"]
    others, more = first(rest, source.room.findings, "warnings and notes")
    return FindingsView(
        blockers, rest[0] if rest and not blockers else None, others, f"{left_out} {more}".strip()
    )


def _view(finding: Finding) -> FindingView:
    label = _LABELS[finding.severity]
    return FindingView(finding.severity, label, sentence(finding.message), sentence(finding.remedy))
