"""Reading an Excel workbook, after making sure that it is safe to open."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from openpyxl import load_workbook

from upstation.catalog.sheets.grid import (
    MAX_COLUMNS,
    MAX_ROWS,
    MAX_TITLE_ROWS,
    TOO_LONG,
    FileError,
    Grid,
    filled_rows,
)

MAX_SHEETS = 60
MAX_MEMBERS = 1000
MAX_UNPACKED_BYTES = 100 * 2**20
# Real workbooks unpack to between 5 and 30 times their size.
MAX_UNPACKED_RATIO = 100
ALWAYS_SMALL_BYTES = 2 * 2**20
DAMAGED = "This workbook is damaged, or isn't an Excel one. Save it again as .xlsx or as CSV."
_ROW_END = re.compile(rb"</(?:\w+:)?row>")
_VALUE_END = re.compile(rb"[/:](?:v|is)>")


def _rows_with_values(xml: bytes) -> int:
    count = start = 0
    for row_end in _ROW_END.finditer(xml):
        count += bool(_VALUE_END.search(xml, start, row_end.start()))
        start = row_end.end()
    return count


def _check_package(data: bytes) -> None:
    """Everything that can be refused without parsing XML, which is the slow part."""
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        members = package.infolist()
        allowed_bytes = min(MAX_UNPACKED_BYTES, max(ALWAYS_SMALL_BYTES, MAX_UNPACKED_RATIO * len(data)))
        if len(members) > MAX_MEMBERS or sum(member.file_size for member in members) > allowed_bytes:
            raise FileError("This workbook unpacks to far more than its size. Save the rows as CSV instead.")
        rows = 0
        for member in members:
            with package.open(member) as stream:
                xml = stream.read(member.file_size)
            if b"<!ENTITY" in xml:
                raise FileError(DAMAGED)
            rows += max(0, _rows_with_values(xml) - MAX_TITLE_ROWS)
            if rows > MAX_ROWS:
                raise FileError(TOO_LONG)


def _lines(sheet: Any) -> Iterator[tuple[object, ...]]:
    # The size that a sheet declares is often wrong, and rows beyond it would be dropped.
    sheet.reset_dimensions()
    cells = 0
    for line in sheet.iter_rows(values_only=True):
        cells += len(line)
        if cells > MAX_ROWS * MAX_COLUMNS * 2:
            raise FileError("This workbook has too many cells. Copy the table alone into a new one.")
        yield line


def _grids(data: bytes) -> list[Grid]:
    book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    try:
        if len(book.worksheets) > MAX_SHEETS:
            raise FileError(f"This workbook has more than {MAX_SHEETS} sheets.")
        most = MAX_ROWS + MAX_TITLE_ROWS + 1
        return [
            Grid(sheet.title, list(islice(filled_rows(_lines(sheet)), most))) for sheet in book.worksheets
        ]
    finally:
        book.close()


def read_workbook(data: bytes) -> list[Grid]:
    try:
        _check_package(data)
        # openpyxl warns of each Excel feature that it leaves out. None of them holds a value.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return _grids(data)
    except FileError:
        raise
    except Exception as error:
        # A damaged file surfaces from openpyxl as almost any built-in exception.
        raise FileError(DAMAGED) from error
