"""How much of a design a document has room for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

Item = TypeVar("Item")
DrawingKind = Literal[
    "fabric",
    "other_networks",
    "oob",
    "workload",
    "floor_plan",
    "elevations",
    "rack_power",
    "cost",
    "schedule",
]
UNLIMITED = 10_000


@dataclass(frozen=True)
class Room:
    """The defaults leave nothing out."""

    without_drawings: frozenset[DrawingKind] = frozenset()
    workload_panels: int = UNLIMITED
    workload_rows: int = UNLIMITED
    requirements: int = UNLIMITED
    assumptions: int = UNLIMITED
    findings: int = UNLIMITED
    elevations: int = UNLIMITED
    terms_chars: int | None = None
    specialist_notes: bool = True
    expansion_lines: bool = True
    software: bool = True
    comparisons: bool = True
    offers: bool = True


def first(items: Sequence[Item], limit: int, noun: str) -> tuple[Sequence[Item], str]:
    """The items that there is room for, and a sentence that owns up to the rest.

    >>> first("abc", 2, "assumptions")
    ('ab', 'The first 2 of 3 assumptions are shown. The design’s web page and its JSON have them all.')
    """
    if len(items) <= limit:
        return items, ""
    shown = f"The first {limit} of {len(items)} {noun} are shown."
    return items[:limit], f"{shown} The design’s web page and its JSON have them all."
