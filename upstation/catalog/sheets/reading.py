"""From a file's bytes to its tables."""

from typing import NamedTuple

from upstation.catalog.sheets.grid import MAX_BYTES, MAX_ROWS, TOO_LARGE, TOO_LONG, FileError, Grid, Row
from upstation.catalog.sheets.header import Header, find_header
from upstation.catalog.sheets.text import NOT_A_TABLE, read_csv
from upstation.catalog.sheets.workbook import read_workbook

NO_HEADER = (
    "No header row was found. A price list needs the columns “sku” and “price”; "
    "for anything else, start from an export."
)


class Sheet(NamedTuple):
    name: str
    header: Header
    rows: list[Row]


def _grids(data: bytes) -> list[Grid]:
    if len(data) > MAX_BYTES:
        raise FileError(TOO_LARGE)
    if data.startswith(b"PK\x03\x04"):
        return read_workbook(data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise FileError("This is an old Excel file (.xls), or has a password. Save it as .xlsx or as CSV.")
    if data.startswith(b"%PDF"):
        raise FileError(f"{NOT_A_TABLE} It is a PDF.")
    return [read_csv(data)]


def read_sheets(data: bytes) -> tuple[list[Sheet], list[str]]:
    """The sheets that have a header, and the names of those that don't. Raises `FileError`."""
    sheets, others = [], []
    for grid in _grids(data):
        if header := find_header(grid.rows):
            # Lists that were printed or joined repeat their header.
            below = [r for r in grid.rows if r.number > header.row.number and r.cells != header.row.cells]
            sheets.append(Sheet(grid.name, header, below))
        elif grid.rows:
            others.append(grid.name)
    if not sheets:
        raise FileError(NO_HEADER if others else "The file is empty.")
    rows = sum(len(sheet.rows) for sheet in sheets)
    if rows > MAX_ROWS:
        raise FileError(TOO_LONG)
    if not rows:
        raise FileError("The file has a header, but no rows below it.")
    return sheets, others
