"""Finding a sheet's header, and which column each heading means."""

from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from sizing.engine.catalog.snapshot import PART_KINDS
from upstation.catalog.changes import Table
from upstation.catalog.columns import columns_of
from upstation.catalog.sheets.grid import MAX_TITLE_ROWS, Row, squeezed, text_of

KEYS: dict[Table, str] = {"part": "sku", "ai_model": "slug", "planning": "convention"}
# An export explains each convention in these columns, and an import has no use for them.
EXPLANATIONS = ("unit", "title", "meaning", "lowest", "highest")
_OTHER_NAMES = {
    "sku": ("part number", "part no", "item number", "product code"),
    "price": ("list price", "unit price", "new price", "price usd", "unit price usd", "usd"),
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


def find_header(rows: Sequence[Row]) -> Header | None:
    """The first row that names a key column and another, or failing that, a key column alone."""
    found = []
    for row in rows[:MAX_TITLE_ROWS]:
        headings = [squeezed(text_of(cell)) for cell in row.cells]
        for table, key in KEYS.items():
            names = [_names(table).get(heading, "") for heading in headings]
            if key in names:
                found.append(Header(table, row, names))
    return min(found, key=lambda header: header.known < 2, default=None)


def likely_meant(table: Table, heading: str) -> str:
    """The column that an unknown heading is probably a misspelling of, if any."""
    close = get_close_matches(squeezed(heading), _names(table), n=1, cutoff=0.8)
    return _names(table)[close[0]] if close else ""
