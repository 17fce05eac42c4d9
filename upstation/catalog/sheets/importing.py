"""From a file to a plan: every change that it asks for, or everything that is wrong with it."""

from collections.abc import Iterator
from functools import cache

from openpyxl.utils import get_column_letter

from sizing.engine.common.words import count, listing
from upstation.catalog.changes import PLANNING_KEY, Change, Records
from upstation.catalog.columns import SCHEMAS, columns_of
from upstation.catalog.editing import broken_references
from upstation.catalog.models import Record
from upstation.catalog.sheets.cells import CellReader, shown_style
from upstation.catalog.sheets.dates import date_readings
from upstation.catalog.sheets.entries import Cells, EntryReader
from upstation.catalog.sheets.grid import quoted, text_of
from upstation.catalog.sheets.header import KEYS, likely_meant
from upstation.catalog.sheets.numbers import number_readings
from upstation.catalog.sheets.plan import Options, Place, Plan
from upstation.catalog.sheets.reading import Sheet, read_sheets

Found = dict[tuple[str, str], tuple[Place, Change]]


def _headings_are_sound(sheet: Sheet, plan: Plan) -> bool:
    table, row, names = sheet.header
    problems_before, unused = len(plan.problems), []
    for index, (cell, name) in enumerate(zip(row.cells, names, strict=True)):
        place, heading = Place(sheet.name, row.number, get_column_letter(index + 1)), text_of(cell)
        if name and name in names[:index]:
            plan.fault(place, f"{quoted(heading)} is a second column for {name}. Remove one")
        elif heading and not name:
            meant = likely_meant(table, heading)
            if meant and meant not in names:
                plan.fault(place, f"{quoted(heading)} is not a column. Rename it to {meant}, or remove it")
            unused.append(quoted(heading))
    if sheet.header.known < 2 and len(plan.problems) == problems_before:
        wanted = "value" if table == "planning" else "price" if table == "part" else "name"
        cause = f"Only the {KEYS[table]} column is known. Add one such as {wanted}"
        plan.fault(Place(sheet.name, row.number), f"{cause}, or rename {unused[0]}" if unused else cause)
    elif unused:
        where = f" of sheet “{sheet.name}”" if sheet.name else ""
        plan.notes.append(f"Columns{where} that are not imported: {listing(unused)}.")
    return len(plan.problems) == problems_before


@cache
def _names_holding(*holds: str) -> set[str]:
    return {name for kind in SCHEMAS for name, column in columns_of(kind).items() if column.holds in holds}


def _texts(sheet: Sheet, names: set[str]) -> set[str]:
    wanted = [index for index, name in enumerate(sheet.header.names) if name in names]
    cells = (row.cells[index] for row in sheet.rows for index in wanted if index < len(row.cells))
    return {cell for cell in cells if isinstance(cell, str)}


def _cell_reader(sheet: Sheet, options: Options) -> CellReader:
    numbers = _texts(sheet, _names_holding("whole", "real", "money") | {"value"})
    return CellReader(
        decimal=options.decimal or shown_style(map(number_readings, numbers)),
        dates=options.dates or shown_style(map(date_readings, _texts(sheet, _names_holding("date")))),
    )


def _keyed_rows(sheet: Sheet, plan: Plan) -> Iterator[tuple[Place, Cells]]:
    table, heading_row, names = sheet.header
    for number, row in sheet.rows:
        if plan.is_hopeless:
            return
        place = Place(sheet.name, number)
        padded = row + [""] * (len(names) - len(row))
        cells = {name: cell for name, cell in zip(names, padded, strict=False) if name}
        if len(row) > len(heading_row.cells):
            cause = f"{quoted(text_of(row[-1]))} has no heading. If a number holds a comma, put it in quotes"
            plan.fault(place._replace(column=get_column_letter(len(row))), cause)
        elif cells[KEYS[table]] != "":
            yield place, cells
        elif any(cell != "" for cell in cells.values()):
            plan.fault(place._replace(column=KEYS[table]), "It is empty")


def _read_sheet(sheet: Sheet, entries: EntryReader, reader: CellReader, found: Found) -> None:
    table = sheet.header.table
    read_row = entries.convention if table == "planning" else entries.entry
    for place, cells in _keyed_rows(sheet, entries.plan):
        if change := read_row(place, reader, cells):
            key = text_of(cells[KEYS[table]])
            first_place, first = found.setdefault((table, key.lower()), (place, change))
            if first != change:
                cause = f"{quoted(key)} is also on row {first_place.row}, with other values"
                entries.plan.fault(place._replace(column=KEYS[table]), cause)


def _collect(found: Found, records: Records, plan: Plan) -> None:
    parts = records["part"] | {c.key: c.after for _, c in found.values() if c.table == "part"}
    conventions: Record = {}
    # A row that failed may be the very part that another refers to.
    check_references = plan.is_sound
    for place, change in found.values():
        if change.after == change.before:
            plan.unchanged += 1
        elif change.table == "planning":
            conventions |= {name: change.after[name] for name in change.fields}
        else:
            plan.changes.append(change)
            for error in broken_references(change.after, parts) if check_references else ():
                plan.fault(place._replace(column=error["field"]), error["message"])
    if conventions:
        before = records["planning"][PLANNING_KEY]
        plan.changes.append(Change("planning", PLANNING_KEY, before, before | conventions))


def plan_import(data: bytes, records: Records, options: Options) -> Plan:
    """Raises `FileError` if the file can't be read at all."""
    sheets, unread = read_sheets(data)
    plan = Plan(
        notes=[f"Sheet {quoted(name)} has no header that is known, and is left out." for name in unread]
    )
    entries = EntryReader(records, plan, options.skip_unknown)
    found: Found = {}
    rounded: list[str] = []
    for sheet in sheets:
        if _headings_are_sound(sheet, plan):
            reader = _cell_reader(sheet, options)
            _read_sheet(sheet, entries, reader, found)
            rounded += reader.rounded
    _collect(found, records, plan)
    if rounded:
        plan.notes.append(f"Rounded to the cent: {count(len(rounded), 'amount')}, such as {rounded[0]}.")
    if empty := entries.prices_left_empty:
        plan.notes.append(f"The price is empty, and stays as it was, on {count(empty, 'row')}.")
    if kept := entries.later_dates_kept:
        plan.notes.append(f"The same price keeps its later date on {count(kept, 'row')}.")
    if options.skip_unknown and (unknown := plan.unknown_skus):
        rows = count(len(unknown), "row")
        plan.notes.append(f"Skipped {rows} whose SKU is not in the catalog, such as {quoted(unknown[0])}.")
    return plan
