"""The few shapes that every section is made of. Each has a template in `documents/blocks/`."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.safestring import SafeString

from sizing.engine.design.notes import Step


@dataclass(frozen=True)
class Fact:
    """One figure. On a page it opens to show its `steps`."""

    label: str
    value: str
    note: str = ""
    steps: Sequence[Step] = ()
    estimated: bool = False


@dataclass(frozen=True)
class Drawing:
    caption: str
    svg: SafeString
    narrow: bool = False
    note: str = ""


@dataclass(frozen=True)
class Column:
    heading: str
    numeric: bool = False


@dataclass(frozen=True)
class Row:
    """With a `tone`, its last cell is a badge of that tone."""

    heading: str
    cells: Sequence[str]
    note: str = ""
    total: bool = False
    tone: str = ""


@dataclass(frozen=True)
class Table:
    """The first column holds the rows' headings. A page hides a `folded` table behind its caption.

    On a phone each cell takes a line, unless the table's three columns of figures must stay `abreast`.
    """

    caption: str
    columns: Sequence[Column]
    rows: Sequence[Row]
    folded: bool = False
    abreast: bool = False

    @property
    def body(self) -> list[tuple[Row, list[tuple[Column, str]]]]:
        return [(row, list(zip(self.columns[1:], row.cells, strict=True))) for row in self.rows]


@dataclass(frozen=True)
class Notes:
    """Mostly detail for the specialist, which a page folds away."""

    title: str
    items: Sequence[str]
    folded: bool = True


@dataclass(frozen=True)
class Command:
    """Text to paste into a terminal."""

    title: str
    text: str
    note: str = ""


@dataclass(frozen=True)
class Topic:
    """Answers or assumptions about one subject."""

    name: str
    facts: Sequence[Fact]


@dataclass(frozen=True)
class Panel:
    """One subject, such as a network. `steps` is the working that belongs to none of its facts."""

    title: str
    lede: str = ""
    facts: Sequence[Fact] = ()
    topics: Sequence[Topic] = ()
    cautions: Sequence[str] = ()
    tables: Sequence[Table] = ()
    commands: Sequence[Command] = ()
    drawings: Sequence[Drawing] = ()
    notes: Sequence[Notes] = ()
    steps: Sequence[Step] = ()
    folded: bool = False


@dataclass(frozen=True)
class Section:
    id: str
    title: str
    panels: Sequence[Panel]
    lede: str = ""

    def __bool__(self) -> bool:
        """A section with nothing to say is left out."""
        return bool(self.panels or self.lede)
