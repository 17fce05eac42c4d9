"""What a sizing records as it goes: steps, assumptions and findings."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from sizing.engine.common.words import say
from sizing.engine.design.changes import Change
from sizing.engine.design.codes import FindingCode
from sizing.engine.design.notes import Assumption, Finding, Input, Severity, Step

Value = TypeVar("Value")

_SEVERITIES = ("blocker", "warning", "note")
# Doubts about the size of the purchase outrank the rest, so that the first finding is the largest caveat.
_GRAVEST: tuple[FindingCode, ...] = (
    "undersized",
    "over_budget",
    "fabric_left_out",
    "fp64_slow",
    "tuning_would_save",
    "model_unverified",
    "memory_floor_only",
    "share_dominates",
    "count_without_workload",
    "cheaper_alternative",
    "consumer_gpu",
    "cooling_beyond_air",
    "liquid_cooling",
    "growth_limited",
    "rack_power_unconfirmed",
)


class Trace:
    """With `explains` off, the working and the assumptions are not kept. Findings always are."""

    def __init__(self, *, explains: bool = True) -> None:
        self.explains = explains
        self.steps: list[Step] = []
        self.assumptions: list[Assumption] = []
        self.findings: list[Finding] = []

    def step(
        self, key: str, title: str, rule: str, inputs: Mapping[str, object], result: object, unit: str = ""
    ) -> None:
        """`key` is the path of the figure in the design, such as `networks.gpu_fabric.leaves`."""
        if self.explains:
            said = tuple([Input(name, say(value)) for name, value in inputs.items()])
            self.steps.append(Step(key, title, said, rule, say(result, unit)))

    def assume(self, field: str, label: str, value: object, unit: str = "") -> None:
        if self.explains:
            self.assumptions.append(Assumption(field=field, label=label, value=say(value, unit)))

    def given(self, answer: Value | None, default: Value, field: str, label: str, unit: str = "") -> Value:
        """The answer, or else the default, recorded as an assumption."""
        if answer is not None:
            return answer
        if default is not None:
            self.assume(field, label, default, unit)
        return default

    def field_of(
        self, work: object, path: str, subject: str, name: str, default: object, label: str, unit: str = ""
    ) -> Any:
        """`given`, for one field of a workload."""
        return self.given(getattr(work, name), default, path + name, f"{subject}: {label}", unit)

    def find(
        self, severity: Severity, code: FindingCode, message: str, remedy: str = "", *changes: Change
    ) -> None:
        for each in self.findings:
            if each.message == message and each.code == code:
                return
        self.findings.append(Finding(code, severity, message, remedy, changes))

    def block(self, code: FindingCode, message: str, remedy: str) -> None:
        self.find("blocker", code, message, remedy)

    def warn(self, code: FindingCode, message: str, remedy: str) -> None:
        self.find("warning", code, message, remedy)

    def note(self, code: FindingCode, message: str, remedy: str = "") -> None:
        self.find("note", code, message, remedy)

    def add(self, other: "Trace") -> None:
        self.findings += other.findings
        if self.explains:
            self.steps += other.steps
            self.assumptions += other.assumptions

    def checkpoint(self) -> tuple[int, int, int]:
        return len(self.steps), len(self.assumptions), len(self.findings)

    def go_back_to(self, checkpoint: tuple[int, int, int]) -> None:
        steps, assumptions, findings = checkpoint
        del self.steps[steps:], self.assumptions[assumptions:], self.findings[findings:]

    def offer(self, code: FindingCode, changes: Iterable[Change]) -> None:
        """Attach the changes that remove a finding."""
        offered = tuple(changes)
        self.findings = [
            replace(each, changes=offered) if each.code == code else each for each in self.findings
        ]

    @property
    def blockers(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "blocker"]

    def ranked_findings(self) -> tuple[Finding, ...]:
        """Blockers, then warnings, then notes."""
        rank = {code: place for place, code in enumerate(_GRAVEST)}
        return tuple(
            sorted(self.findings, key=lambda f: (_SEVERITIES.index(f.severity), rank.get(f.code, len(rank))))
        )
