"""The engine's schemas as flat columns, from which every form, sheet and table is made."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel, Field
from pydantic_core import to_jsonable_python

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.snapshot import PART_KINDS
from sizing.engine.common.words import dollars
from sizing.engine.models.shape import AiModel
from sizing.engine.values import Flag

Holds = Literal["text", "choice", "whole", "real", "money", "date", "flag", "names"]
_JSON_TYPES: dict[str, Holds] = {"integer": "whole", "number": "real", "boolean": "flag", "array": "names"}
_SPELLINGS = {"nvlink": "NVLink", "pcie": "PCIe", "nvme": "NVMe", "m2": "M.2", "cat6": "Cat 6"}
_WORDS = {"any", "switch", "server", "multimode", "single-mode", "standard", "lean", "resilient"}


class PlanningSchema(Conventions):
    planning_prices: Flag = Field(
        True,
        title="Prices are planning estimates",
        description="Every page and PDF says so. Turn this off once your own prices are in",
    )


SCHEMAS: dict[str, type[BaseModel]] = {**PART_KINDS, "ai_model": AiModel, "planning": PlanningSchema}


@dataclass(frozen=True)
class Column:
    name: str
    title: str
    holds: Holds
    meaning: str = ""
    unit: str = ""
    required: bool = False
    default: object = None
    choices: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None

    @property
    def is_number(self) -> bool:
        return self.holds in ("whole", "real", "money")

    @property
    def may_be_empty(self) -> bool:
        return not self.required and self.default in (None, "", [])

    def show(self, value: Any) -> str:
        """A stored value, for people to read."""
        if value is None:
            return ""
        if self.holds == "money":
            return dollars(Decimal(value), cents=True)
        if self.holds == "flag":
            return "Yes" if value else "No"
        if self.holds == "choice":
            return choice_label(value)
        if self.holds == "names":
            return ", ".join(value)
        return figure(value) if self.is_number else str(value)


COST = Column("cost", "Cost (USD)", "money", "What you pay for it. Only staff see this")


def figure(value: float) -> str:
    return f"{Decimal(f'{value:.6g}' if value % 1 else int(value)):,f}"


def choice_label(value: str) -> str:
    return value.capitalize() if value in _WORDS else _SPELLINGS.get(value, value.upper())


def _holds(branches: Sequence[dict[str, Any]]) -> Holds:
    if {"number", "string"} <= {branch.get("type") for branch in branches}:
        return "money"
    first = branches[0]
    if "enum" in first:
        return "choice"
    return "date" if first.get("format") == "date" else _JSON_TYPES.get(first["type"], "text")


@cache
def columns_of(kind: str) -> dict[str, Column]:
    """The columns of a kind of part, of `ai_model` or of `planning`, by name."""
    schema = SCHEMAS[kind]
    columns = {}
    for name, described in schema.model_json_schema()["properties"].items():
        branches = described.get("anyOf", [described])
        field = schema.model_fields[name]
        columns[name] = Column(
            name=name,
            title=field.title or name.replace("_", " ").capitalize(),
            holds=_holds(branches),
            meaning=(field.description or "").rstrip("."),
            unit=described.get("unit", ""),
            required=field.is_required(),
            default=described.get("default"),
            choices=tuple(branches[0].get("enum", ())),
            low=branches[0].get("minimum"),
            high=branches[0].get("maximum"),
        )
        if name == "price":
            columns["cost"] = COST
    columns.pop("kind", None)
    return columns


@cache
def defaults_of(kind: str) -> dict[str, Any]:
    """What an entry holds in the fields that are newer than its stored row."""
    return {
        name: to_jsonable_python(field.get_default(call_default_factory=True))
        for name, field in SCHEMAS[kind].model_fields.items()
        if not field.is_required()
    }
