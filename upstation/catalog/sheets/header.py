"""Finding a sheet's header, and which column each heading means."""

from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from sizing.engine.catalog.snapshot import PART_KINDS
from upstation.catalog.changes import Table
from upstation.catalog.columns import columns_of
from upstation.catalog.sheets.grid import MAX_TITLE_ROWS, Cell, Figure, Row, squeezed, text_of
from upstation.catalog.sheets.numbers import number_readings

KEYS: dict[Table, str] = {"part": "sku", "ai_model": "slug", "planning": "convention"}
# An export explains each convention in these columns, and an import has no use for them.
EXPLANATIONS = ("unit", "title", "meaning", "lowest", "highest")
_OTHER_NAMES = {
    "sku": ("item number", "product code"),
    "part_number": ("part no", "mpn", "manufacturer part number", "mfr part number", "mfr part no"),
    "price": ("list price", "unit price", "new price", "price usd", "unit price usd", "usd", "msrp"),
    "cost": ("unit cost",),
    "price_date": ("date", "as of"),
    "lead_time_weeks": ("lead time",),
}


class Header(NamedTuple):
    """`names` has the column that each heading means, or "" where it means none."""

    table: Table
    row: Row
    names: list[str]

    @property
    def known(self) -> int:
        return sum(map(bool, self.names))

    @property
    def has_key(self) -> bool:
        """Whether some column says which entry a row is about."""
        return KEYS[self.table] in self.names or "part_number" in self.names


@cache
def _names(table: Table) -> dict[str, str]:
    if table == "planning":
        return {name: name for name in ("convention", "value", *EXPLANATIONS)}
    kinds = list(PART_KINDS) if table == "part" else [table]
    columns = [column for kind in kinds for column in columns_of(kind).values()]
    meanings: dict[str, set[str]] = {}
    for column in columns:
        for spelling in (column.title, *_OTHER_NAMES.get(column.name, ())):
            meanings.setdefault(squeezed(spelling), set()).add(column.name)
    # A title that two kinds use for different columns can't stand for either.
    titles = {title: names.pop() for title, names in meanings.items() if len(names) == 1}
    return titles | {squeezed(column.name): column.name for column in columns} | {"kind": "kind"}


def is_number(cell: Cell) -> bool:
    return bool(number_readings(cell)) if isinstance(cell, str) else isinstance(cell, int | float | Figure)


def _as_header(table: Table, row: Row) -> Header:
    return Header(table, row, [_names(table).get(squeezed(text_of(cell)), "") for cell in row.cells])


def _suppliers_header(rows: Sequence[Row]) -> Header | None:
    """The widest row of words alone. Of equals, one that has figures below it, and then the first."""
    ranked = [
        (sum(cell != "" for cell in row.cells), any(map(is_number, below.cells)), -index, row)
        for index, (row, below) in enumerate(pairwise(rows))
        if not any(map(is_number, row.cells))
    ]
    return _as_header("part", max(ranked)[-1]) if ranked and max(ranked)[0] > 1 else None


def find_header(rows: Sequence[Row]) -> Header | None:
    """The first row that names a key column and another, or a key column alone, or else looks the part."""
    top = rows[: MAX_TITLE_ROWS + 1]
    keyed = [header for row in top[:MAX_TITLE_ROWS] for t in KEYS if (header := _as_header(t, row)).has_key]
    return min(keyed, key=lambda header: header.known < 2, default=None) or _suppliers_header(top)


def column_names(table: Table) -> set[str]:
    return set(_names(table).values())


def likely_meant(table: Table, heading: str) -> str:
    """The column that an unknown heading is probably a misspelling of, if any."""
    close = get_close_matches(squeezed(heading), _names(table), n=1, cutoff=0.8)
    return _names(table)[close[0]] if close else ""
