"""Reading an Excel workbook as the person who opens it sees it."""

import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Any

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, VALUE_TAG, WorkSheetParser

from sizing.engine.common.words import count, listing
from upstation.catalog.sheets.formats import label_of
from upstation.catalog.sheets.grid import (
    MAX_COLUMNS,
    MAX_ROWS,
    MAX_TITLE_ROWS,
    Cell,
    Figure,
    FileError,
    Grid,
    Unreadable,
    filled_rows,
    quoted,
    too_wide,
)
from upstation.catalog.sheets.package import DAMAGED, unpacked

MAX_SHEETS = 60
NEVER_CALCULATED = Unreadable(
    "Its formula has never been calculated. Recalculate the workbook in a spreadsheet, and save it again"
)


def _is_hidden(attributes: dict[str, str], size: str) -> bool:
    return attributes.get("hidden") in ("1", "true") or float(attributes.get(size, 1)) == 0


class _SheetReader(WorkSheetParser):
    """openpyxl's inner parser. Its public reader can't tell a hidden row, or a formula with no result."""

    def __init__(self, sheet: Any, *, awaits_calculation: bool) -> None:
        book = sheet.parent
        super().__init__(
            sheet._get_source(),
            sheet._shared_strings,
            True,
            book.epoch,
            book._date_formats,
            book._timedelta_formats,
        )
        self.sheet, self.awaits_calculation = sheet, awaits_calculation
        self.hidden_rows: list[int] = []
        self.hidden_columns: set[int] = set()
        self.labels: dict[int, str] = {}

    def _number(self, cell: dict[str, Any], *, by_formula: bool) -> Cell:
        number, style = cell["value"], cell["style_id"]
        # XlsxWriter, and so pandas, stores 0 for every formula's result.
        if by_formula and number == 0 and self.awaits_calculation:
            return NEVER_CALCULATED
        if style not in self.labels:
            self.labels[style] = label_of(ReadOnlyCell(self.sheet, **cell).number_format or "")
        label = self.labels[style]
        return Figure(number, label, by_formula) if label or by_formula else number

    def parse_cell(self, element: Any) -> Any:
        cell: dict[str, Any] = dict(super().parse_cell(element))
        value, by_formula = cell["value"], element.find(FORMULA_TAG) is not None
        if cell["data_type"] == "e":
            value = Unreadable(f"It shows the error {quoted(str(value))}")
        elif isinstance(value, str):
            value = unescape(value)
        elif type(value) in (int, float):
            value = self._number(cell, by_formula=by_formula)
        elif value is None and by_formula and (element.get("t") != "str" or element.find(VALUE_TAG) is None):
            value = NEVER_CALCULATED
        return cell["column"], value

    def _columns_out_of_sight(self) -> set[int]:
        spans = [each for each in self.column_dimensions.values() if _is_hidden(each, "width")]
        return {n for span in spans for n in range(int(span["min"]), min(int(span["max"]), MAX_COLUMNS) + 1)}

    def lines(self) -> Iterator[tuple[int, list[Cell]]]:
        out_of_sight = None
        rows: Any = self.parse()
        for number, cells in rows:
            # The columns' widths come before the first row.
            out_of_sight = self._columns_out_of_sight() if out_of_sight is None else out_of_sight
            values = {column: value for column, value in cells if value not in (None, "")}
            if values and _is_hidden(self.row_dimensions.get(str(number), {}), "ht"):
                self.hidden_rows.append(number)
            elif values:
                if max(values) > MAX_COLUMNS:
                    raise too_wide(number)
                self.hidden_columns |= out_of_sight & values.keys()
                yield (
                    number,
                    [None if n in out_of_sight else values.get(n) for n in range(1, max(values) + 1)],
                )

    def notes(self) -> Iterator[str]:
        where = f"Hidden on sheet {quoted(self.sheet.title)}, and left out"
        if rows := self.hidden_rows:
            yield f"{where}: {count(len(rows), 'row')}, from row {rows[0]:,}."
        if letters := [get_column_letter(column) for column in sorted(self.hidden_columns)]:
            yield f"{where}: {'columns' if letters[1:] else 'column'} {listing(letters)}."


def _grids(data: bytes) -> tuple[list[Grid], list[str]]:
    package = unpacked(data)
    book = load_workbook(package.file, read_only=True, data_only=True, keep_links=False)
    if len(book.worksheets) > MAX_SHEETS:
        raise FileError(f"This workbook has more than {MAX_SHEETS} sheets.")
    grids, notes = [], []
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            notes.append(f"Sheet {quoted(sheet.title)} is hidden, and left out.")
            continue
        reader = _SheetReader(sheet, awaits_calculation=package.awaits_calculation)
        rows = list(islice(filled_rows(reader.lines()), MAX_ROWS + MAX_TITLE_ROWS + 1))
        grids.append(Grid(sheet.title, rows, book.epoch.date()))
        notes += reader.notes()
    return grids, notes


def read_workbook(data: bytes) -> tuple[list[Grid], list[str]]:
    """The sheets that can be seen, and a note on whatever is hidden."""
    try:
        # openpyxl warns of each Excel feature that it leaves out. None of them holds a value.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return _grids(data)
    except FileError:
        raise
    except Exception as error:
        # A damaged file surfaces from openpyxl as almost any built-in exception.
        raise FileError(DAMAGED) from error
