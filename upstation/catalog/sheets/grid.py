"""What a CSV file and a worksheet have in common, and the limits on both."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from sizing.readers.dates import USUAL_EPOCH

MAX_BYTES = 10 * 2**20
MAX_ROWS = 50_000
MAX_COLUMNS = 200
# Room for a title, notes and the header above the rows themselves.
MAX_TITLE_ROWS = 50
# A spreadsheet can't have more, even empty ones.
LAST_ROW = 2**20
TOO_LARGE = f"The file is larger than {MAX_BYTES // 2**20} MB. Split it, and import each piece."
TOO_LONG = f"The file has more than {MAX_ROWS:,} rows. Split it, and import each piece."

# Text, or from a workbook also a number, a date, a truth value, a `Figure` or `Unreadable`.
# An empty cell is "".
Cell = object
_INVISIBLE = "\u200b\ufeff\u200e\u200f\x1a \t\r\n\u00a0"


class FileError(ValueError):
    """The file as a whole can't be read. The message says why, and what to do."""


@dataclass(frozen=True)
class Figure:
    """A workbook's number with more to it: what its format shows beside it, or that a formula gave it."""

    number: float
    label: str
    by_formula: bool

    def __str__(self) -> str:
        return f"{text_of(self.number)} {self.label}".strip()


@dataclass(frozen=True)
class Unreadable:
    """A workbook's cell that isn't empty, yet has no value."""

    cause: str

    def __str__(self) -> str:
        return "(no value)"


class Row(NamedTuple):
    number: int
    cells: list[Cell]


class Grid(NamedTuple):
    """`name` is the worksheet's, and empty for a CSV file. Empty rows are left out."""

    name: str
    rows: list[Row]
    epoch: date = USUAL_EPOCH


def _tidied(cell: object) -> Cell:
    if isinstance(cell, str):
        return cell.strip(_INVISIBLE).replace("\r\n", "\n").replace("\r", "\n")
    return "" if cell is None else cell


def too_wide(row_number: int) -> FileError:
    return FileError(f"Row {row_number:,} has more than {MAX_COLUMNS} columns.")


def filled_rows(lines: Iterable[tuple[int, Sequence[object]]]) -> Iterable[Row]:
    """The rows that hold something. Each line comes with its number, as a spreadsheet shows it."""
    for number, line in lines:
        if number > LAST_ROW:
            raise FileError(TOO_LONG)
        if line.count(None) + line.count("") == len(line):
            continue
        if len(line) > MAX_COLUMNS and any(line[MAX_COLUMNS:]):
            raise too_wide(number)
        cells = [_tidied(cell) for cell in line[:MAX_COLUMNS]]
        while cells and cells[-1] == "":
            cells.pop()
        if cells:
            yield Row(number, cells)


def text_of(cell: Cell) -> str:
    # Spreadsheets show fifteen digits; beyond them a formula's result is noise.
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def squeezed(text: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", text[:200].casefold())


def quoted(text: str) -> str:
    shown = "".join(char if char.isprintable() else " " for char in text[:64])
    return f"“{shown}{'…' if len(text) > 64 else ''}”"
