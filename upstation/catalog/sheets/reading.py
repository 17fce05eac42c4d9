"""From a file's bytes to its tables."""

from datetime import date
from typing import NamedTuple

from upstation.catalog.sheets.grid import (
    MAX_BYTES,
    MAX_ROWS,
    TOO_LARGE,
    TOO_LONG,
    Cell,
    FileError,
    Grid,
    Row,
    quoted,
)
from upstation.catalog.sheets.header import Header, find_header
from upstation.catalog.sheets.text import NOT_A_TABLE, read_csv
from upstation.catalog.sheets.workbook import read_workbook

NO_HEADER = "No header row was found. Give each column a heading, such as “sku” and “price”."


class Sheet(NamedTuple):
    name: str
    titles: list[Row]
    header: Header
    rows: list[Row]
    epoch: date

    def column(self, index: int) -> list[Cell]:
        """Its cells that aren't empty."""
        return [row.cells[index] for row in self.rows if row.cells[index:] and row.cells[index] != ""]


def _grids(data: bytes) -> tuple[list[Grid], list[str]]:
    if len(data) > MAX_BYTES:
        raise FileError(TOO_LARGE)
    if data.startswith(b"PK\x03\x04"):
        return read_workbook(data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise FileError("This is an old Excel file (.xls), or has a password. Save it as .xlsx or as CSV.")
    if data.startswith(b"%PDF"):
        raise FileError(f"{NOT_A_TABLE} It is a PDF.")
    return [read_csv(data)], []


def left_out(sheet_name: str) -> str:
    return f"Sheet {quoted(sheet_name)} has no header that is known, and is left out."


def _sheet(grid: Grid, header: Header) -> Sheet:
    at = grid.rows.index(header.row)
    # Lists that were printed or joined repeat their header.
    below = [row for row in grid.rows[at:] if row.cells != header.row.cells]
    return Sheet(grid.name, grid.rows[:at], header, below, grid.epoch)


def read_sheets(data: bytes) -> tuple[list[Sheet], list[str]]:
    """The sheets that have a header, and notes on what is left out. Raises `FileError`."""
    grids, hidden = _grids(data)
    sheets, others = [], []
    for grid in grids:
        if header := find_header(grid.rows):
            sheets.append(_sheet(grid, header))
        elif grid.rows:
            others.append(left_out(grid.name))
    rows = sum(len(sheet.rows) for sheet in sheets)
    if rows > MAX_ROWS:
        raise FileError(TOO_LONG)
    if not rows:
        cause = NO_HEADER if others else "The file is empty."
        raise FileError(
            " ".join(["The file has a header, but no rows below it." if sheets else cause, *hidden])
        )
    return sheets, hidden + others
