"""The catalog as files that an import reads back unchanged."""

import csv
import io
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from sizing.engine.catalog.snapshot import PART_KINDS
from upstation.catalog.changes import PLANNING_KEY, Records
from upstation.catalog.columns import Column, columns_of
from upstation.catalog.kinds import kind_choices
from upstation.catalog.models import Record
from upstation.catalog.sheets.header import EXPLANATIONS
from upstation.catalog.sheets.text import FORMULA_START

SELECTIONS = {
    "parts": "All parts",
    "prices": "Prices and costs only",
    "ai_models": "AI models",
    "conventions": "Planning conventions",
    **dict(kind_choices()),
}
PRICE_COLUMNS = ("sku", "name", "price", "cost", "price_date", "lead_time_weeks")
_WIDTHS = {"sku": 26, "slug": 28, "name": 44, "convention": 32, "title": 40, "meaning": 70, "notes": 50}
Lines = list[list[object]]


def _cell(column: Column, value: Any) -> object:
    if value is None:
        return None
    if column.holds == "money":
        return Decimal(value)
    if column.holds == "date":
        return date.fromisoformat(value)
    if column.holds == "flag":
        return "yes" if value else "no"
    if column.holds == "names":
        return " ".join(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _lines(records: Iterable[Record], columns: Sequence[Column]) -> Lines:
    rows = [[_cell(column, record.get(column.name)) for column in columns] for record in records]
    return [[column.name for column in columns], *rows]


def _part_lines(records: Records, kinds: Sequence[str]) -> Lines:
    columns = {name: column for kind in kinds for name, column in columns_of(kind).items()}
    sku, *others = columns.values()
    parts = (part for part in records["part"].values() if part["kind"] in kinds)
    return _lines(parts, [sku, Column("kind", "Kind", "text"), *others])


def _convention_lines(records: Records) -> Lines:
    values = records["planning"][PLANNING_KEY]
    rows: Lines = [
        [name, _cell(c, values[name]), c.unit, c.title, c.meaning, c.low, c.high]
        for name, c in columns_of("planning").items()
    ]
    return [["convention", "value", *EXPLANATIONS], *rows]


def _selected(records: Records, selection: str) -> Lines:
    if selection == "conventions":
        return _convention_lines(records)
    if selection == "ai_models":
        return _lines(records["ai_model"].values(), list(columns_of("ai_model").values()))
    if selection == "prices":
        priced = (p for p in records["part"].values() if p["price"] is not None and not p["retired"])
        return _lines(priced, [columns_of("switch")[name] for name in PRICE_COLUMNS])
    return _part_lines(records, list(PART_KINDS) if selection == "parts" else [selection])


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and FORMULA_START.match(cell) else cell


def export_csv(records: Records, selection: str = "") -> bytes:
    """One table, of all parts unless told otherwise. The byte order mark makes Excel read it as UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_guarded, line) for line in _selected(records, selection or "parts"))
    return text.getvalue().encode("utf-8-sig")


def _worksheet_cell(sheet: Any, value: Any) -> object:
    if isinstance(value, Decimal):
        cell = WriteOnlyCell(sheet, float(value))
        cell.number_format = "#,##0.00"
        return cell
    if isinstance(value, str) and value.startswith(("=", "#")):
        cell = WriteOnlyCell(sheet, value)
        cell.data_type = "s"  # Text stays text, however much it looks like a formula or an error.
        return cell
    return value


def _add_sheet(book: Workbook, title: str, lines: Lines) -> None:
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "B2"
    headings = [WriteOnlyCell(sheet, str(name)) for name in lines[0]]
    for index, heading in enumerate(headings, 1):
        heading.font = Font(bold=True)
        name = str(heading.value)
        sheet.column_dimensions[get_column_letter(index)].width = _WIDTHS.get(name, max(13, len(name) + 3))
    sheet.append(headings)
    for line in lines[1:]:
        sheet.append([_worksheet_cell(sheet, value) for value in line])


def export_workbook(records: Records, selection: str = "") -> bytes:
    """A sheet for each kind. With no selection it holds the whole catalog."""
    groups = {"": [*PART_KINDS, "ai_models", "conventions"], "parts": list(PART_KINDS)}
    book = Workbook(write_only=True)
    for name in groups.get(selection, [selection]):
        _add_sheet(book, SELECTIONS[name], _selected(records, name))
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


WRITERS = {"xlsx": export_workbook, "csv": export_csv}
