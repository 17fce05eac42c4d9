"""How a design explains itself."""

from typing import Annotated, Literal

from pydantic import Field

from sizing.engine.common.records import record
from sizing.engine.design.changes import Change
from sizing.engine.design.codes import FindingCode

Severity = Literal["blocker", "warning", "note"]


@record
class Finding:
    code: FindingCode
    severity: Severity
    message: str
    remedy: str
    changes: Annotated[
        tuple[Change, ...], Field(description="Each has been sized, and removes this finding")
    ] = ()


@record
class Assumption:
    field: Annotated[str, Field(description="The request field that would replace it, if there is one")]
    label: str
    value: str


@record
class Input:
    name: str
    value: str


@record
class Step:
    key: Annotated[str, Field(description="The path of the figure in the design, such as `pools.0.nodes`")]
    title: str
    inputs: tuple[Input, ...]
    rule: str
    result: str


def said(answers: dict[str, str | None]) -> tuple[Input, ...]:
    """Label and value, leaving out what has none."""
    return tuple(Input(name=name, value=value) for name, value in answers.items() if value)
