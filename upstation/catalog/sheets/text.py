"""Reading a CSV file, whatever its encoding and separator."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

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
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}


def _encodings(data: bytes) -> list[str]:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return [encoding]
    start = data[:400]
    if start.count(0) > len(start) / 4:
        return ["utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"]
    return ["utf-8", "cp1252"]


def _decoded(data: bytes) -> str:
    for encoding in _encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeError:
            continue
        if "\0" in text:
            raise FileError(f"{NOT_A_TABLE} It holds a NUL character.")
        return text
    raise FileError(f"{NOT_A_TABLE} If it is text, save it as “CSV UTF-8”.")


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and FORMULA_START.match(cell) else cell


def _lines(text: str, separator: str, *, strict: bool) -> Iterator[list[str]]:
    source = io.StringIO(text, newline="")
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=strict)
    guarded, read = "'" in text, 0
    try:
        for line in reader:
            read += 1
            yield [_unguarded(cell) for cell in line] if guarded else line
    except csv.Error:
        raise FileError(f"Row {read + 1:,} has a stray or unclosed quotation mark, or a vast cell.") from None


def _headings_found(text: str, separator: str) -> int:
    lines = _lines(text[:SAMPLE_CHARACTERS], separator, strict=False)
    header = find_header(list(islice(filled_rows(lines), MAX_TITLE_ROWS)))
    return header.known * 1000 + len(header.names) if header else 0


def read_csv(data: bytes) -> Grid:
    text = _decoded(data)
    # The header tells the separator: numbers such as 1,5 would mislead any count of the rows below.
    separator = max(SEPARATORS, key=lambda candidate: _headings_found(text, candidate))
    most = MAX_ROWS + MAX_TITLE_ROWS
    rows = list(islice(filled_rows(_lines(text, separator, strict=True)), most + 1))
    if len(rows) > most:
        raise FileError(TOO_LONG)
    return Grid("", rows)
