"""Reading a CSV file, whatever its encoding and separator."""

import csv
import io
import math
import re
from collections.abc import Iterator
from itertools import islice

from charset_normalizer import from_bytes

from upstation.catalog.sheets.grid import (
    MAX_ROWS,
    MAX_TITLE_ROWS,
    TOO_LONG,
    FileError,
    Grid,
    filled_rows,
)
from upstation.catalog.sheets.header import find_header

SEPARATORS = ",;\t|"
SAMPLE_CHARACTERS = 2**16
NOT_A_TABLE = "This is neither a CSV file nor an Excel workbook (.xlsx)."
# An export puts an apostrophe before text that a spreadsheet would run as a formula.
FORMULA_START = re.compile(r"'*[=+\-@\t\r]")
# Left to choose among all that it knows, charset-normalizer garbles short Western files.
ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]


def _decoded(data: bytes) -> str:
    # No reading is too odd to keep, since a price list is more signs and digits than words.
    readings = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    best = readings.best()
    if best is None:
        raise FileError(f"{NOT_A_TABLE} If it is text, save it as “CSV UTF-8”.")
    # It ranks by looks, and in a short file can prefer Windows-1252's "Ã±" to the "ñ" that UTF-8 reads.
    text = str(
        next((each for each in readings if (best.encoding, each.encoding) == ("cp1252", "utf_8")), best)
    )
    if "\0" in text:
        raise FileError(f"{NOT_A_TABLE} It holds a NUL character.")
    return text


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and FORMULA_START.match(cell) else cell


def _lines(text: str, separator: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    source = io.StringIO(text, newline="")
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=strict)
    guarded, read = "'" in text, 0
    try:
        for line in reader:
            read += 1
            yield read, [_unguarded(cell) for cell in line] if guarded else line
    except csv.Error:
        raise FileError(f"Row {read + 1:,} has a stray or unclosed quotation mark, or a vast cell.") from None


def _fit(text: str, separator: str) -> tuple[int, ...]:
    """How well the separator makes a table: headings that we know, rows as wide as the header, its width."""
    rows = list(
        islice(filled_rows(_lines(text[:SAMPLE_CHARACTERS], separator, strict=False)), MAX_TITLE_ROWS)
    )
    if not (header := find_header(rows)):
        return ()
    width = len(header.names)
    return header.known, width > 1, sum(len(row.cells) == width for row in rows), width


def read_csv(data: bytes) -> Grid:
    text = _decoded(data)
    # The header tells the separator: numbers such as 1,5 would mislead any count of the rows below.
    separator = max(SEPARATORS, key=lambda candidate: _fit(text, candidate))
    most = MAX_ROWS + MAX_TITLE_ROWS
    rows = list(islice(filled_rows(_lines(text, separator, strict=True)), most + 1))
    if len(rows) > most:
        raise FileError(TOO_LONG)
    return Grid("", rows)
