"""What importing a file would do. Nothing here writes."""

import hashlib
import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import NamedTuple

from sizing.engine.common.words import count, listing
from upstation.catalog.changes import Change
from upstation.catalog.sheets.cells import AmbiguousError

MAX_PROBLEMS = 200
DECIMAL_MARKS = ("point", "comma")
DATE_ORDERS = ("day-first", "month-first")


class Options(NamedTuple):
    """The answers to what a file leaves open."""

    decimal: str = ""
    dates: str = ""
    skip_unknown: bool = False
    # A column's name by heading, or "" to leave it out.
    columns: Mapping[str, str] = MappingProxyType({})


class Heading(NamedTuple):
    """One of a file's columns. `name` is what it is read as, and `parts` how many of ours it names."""

    key: str
    text: str
    name: str
    samples: list[str]
    parts: int


class Place(NamedTuple):
    sheet: str
    row: int
    column: str = ""

    def __str__(self) -> str:
        row = f"Sheet “{self.sheet}”, row {self.row}" if self.sheet else f"Row {self.row}"
        return f"{row}, column {self.column}" if self.column else row


class Problem(NamedTuple):
    place: Place
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}."


class Question(NamedTuple):
    problem: Problem
    meanings: dict[str, str]


@dataclass
class Plan:
    changes: list[Change] = field(default_factory=list)
    unchanged: int = 0
    problems: list[Problem] = field(default_factory=list)
    questions: dict[str, Question] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    unknown_skus: list[str] = field(default_factory=list)
    # Figures that are possible but unlikely, which somebody must confirm.
    doubts: list[Problem] = field(default_factory=list)
    headings: dict[str, Heading] = field(default_factory=dict)
    headings_digest: str = ""
    matches: dict[str, str] = field(default_factory=dict)
    needs_matching: bool = False
    asked: set[str] = field(default_factory=set)

    @property
    def is_sound(self) -> bool:
        return not (self.problems or self.questions)

    @property
    def is_hopeless(self) -> bool:
        """More problems than anyone will read, so looking for others is a waste of time."""
        return len(self.problems) >= MAX_PROBLEMS

    @property
    def tally(self) -> str:
        added = Counter(change.before is None for change in self.changes)
        counts = {"addition": added[True], "change": added[False]}
        return listing([count(number, noun) for noun, number in counts.items() if number]) or "no changes"

    @property
    def fingerprint(self) -> str:
        """Lets the site apply exactly what its preview showed."""
        return hashlib.sha256(json.dumps(self.changes, sort_keys=True).encode()).hexdigest()

    def summary(self, file_name: str) -> str:
        printable = "".join(char for char in file_name[:120] if char.isprintable())
        return f"Imported {printable}: {self.tally}"

    def fault(self, place: Place, cause: str | Exception) -> None:
        problem = Problem(place, str(cause))
        if isinstance(cause, AmbiguousError):
            self.questions.setdefault(cause.topic, Question(problem, cause.meanings))
        elif not self.is_hopeless:
            self.problems.append(problem)
