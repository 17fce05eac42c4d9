"""From a file to a plan: every change that it asks for, or everything that is wrong with it."""

from collections.abc import Callable, Iterator
from functools import cache, partial

from openpyxl.utils import get_column_letter

from sizing.engine.common.words import count
from sizing.readers.dates import date_readings
from upstation.catalog.changes import PLANNING_KEY, Change, Records
from upstation.catalog.columns import SCHEMAS, columns_of
from upstation.catalog.models import Record
from upstation.catalog.plausibility import new_faults
from upstation.catalog.sheets.cells import CellReader, shown_style
from upstation.catalog.sheets.currency import other_currencies
from upstation.catalog.sheets.entries import Cells, EntryReader
from upstation.catalog.sheets.grid import quoted, text_of
from upstation.catalog.sheets.header import KEYS
from upstation.catalog.sheets.leftovers import without_leftovers
from upstation.catalog.sheets.matching import match_columns
from upstation.catalog.sheets.numbers import number_readings
from upstation.catalog.sheets.plan import Options, Place, Plan, Problem
from upstation.catalog.sheets.reading import Sheet, read_sheets
from upstation.catalog.sheets.totals import totals_rows

MOST_TOTALS_NAMED = 5
Found = dict[tuple[str, str], tuple[Place, Change]]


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
        epoch=sheet.epoch,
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
        elif cells[KEYS[table]] != "" or cells.get("part_number", "") != "":
            yield place, cells
        elif any(cell != "" for cell in cells.values()):
            plan.fault(place._replace(column=KEYS[table]), "It is empty")


def _without_totals(sheet: Sheet, reader: CellReader, entries: EntryReader) -> Sheet:
    totals = set(totals_rows(sheet, reader, entries.is_a_part))
    for number in sorted(totals)[:MOST_TOTALS_NAMED]:
        entries.plan.notes.append(f"{Place(sheet.name, number)} is a total, and is skipped.")
    if more := max(0, len(totals) - MOST_TOTALS_NAMED):
        entries.plan.notes.append(f"So {'is' if more == 1 else 'are'} {count(more, 'more row')}.")
    return sheet._replace(rows=[row for row in sheet.rows if row.number not in totals])


def _read_sheet(sheet: Sheet, entries: EntryReader, reader: CellReader, found: Found) -> None:
    table = sheet.header.table
    read_row = entries.convention if table == "planning" else entries.entry
    for place, cells in _keyed_rows(_without_totals(sheet, reader, entries), entries.plan):
        if change := read_row(place, reader, cells):
            said = text_of(cells[KEYS[table]]) or change.key
            key = said if table == "planning" else change.key
            first_place, first = found.setdefault((table, key.lower()), (place, change))
            if first != change:
                cause = f"{quoted(said)} is also on row {first_place.row}, with other values"
                entries.plan.fault(place._replace(column=KEYS[table]), cause)


def _check(place_of: Callable[[str], Place], change: Change, parts: dict[str, Record], plan: Plan) -> None:
    for fault in new_faults(change, parts):
        if fault.is_impossible:
            plan.fault(place_of(fault.field), fault.message)
        else:
            plan.doubts.append(Problem(place_of(fault.field), fault.message))


def _collect(found: Found, entries: EntryReader) -> None:
    records, plan = entries.records, entries.plan
    places = [place for place, _ in found.values()]
    changes = without_leftovers([change for _, change in found.values()], entries.added_again)
    parts = records["part"] | {change.key: change.after for change in changes if change.table == "part"}
    conventions: Record = {}
    convention_places: dict[str, Place] = {}
    # A row that failed may be the very part that another refers to.
    all_were_read = plan.is_sound
    for place, change in zip(places, changes, strict=True):
        if change.after == change.before:
            plan.unchanged += 1
        elif change.table == "planning":
            conventions |= {name: change.after[name] for name in change.fields}
            convention_places |= dict.fromkeys(change.fields, place._replace(column="value"))
        else:
            plan.changes.append(change)
            if all_were_read:
                _check(partial(Place, place.sheet, place.row), change, parts, plan)
    if conventions:
        before = records["planning"][PLANNING_KEY]
        plan.changes.append(Change("planning", PLANNING_KEY, before, before | conventions))
        first = next(iter(convention_places.values()))
        _check(lambda name: convention_places.get(name, first), plan.changes[-1], parts, plan)
    if retired := [c.key for c in changes if c.after.get("retired") and c[:2] in entries.named_retired]:
        plan.notes.append(
            f"Retired, and staying so: {count(len(retired), 'row')}, such as {retired[0]}. "
            "To bring one back, give “no” in a column headed “retired”."
        )


def _notes(entries: EntryReader, rounded: list[str]) -> Iterator[str]:
    if rounded:
        yield f"Rounded to the cent: {count(len(rounded), 'amount')}, such as {rounded[0]}."
    if empty := entries.prices_left_empty:
        yield f"The price is empty, and stays as it was, on {count(empty, 'row')}."
    if kept := entries.later_dates_kept:
        yield f"The same price keeps its later date on {count(kept, 'row')}."
    if entries.skip_unknown and (unknown := entries.plan.unknown_skus):
        rows = count(len(unknown), "row")
        yield f"Skipped {rows} whose SKU is not in the catalog, such as {quoted(unknown[0])}."


def plan_import(data: bytes, records: Records, options: Options) -> Plan:
    """Raises `FileError` if the file can't be read at all."""
    sheets, notes = read_sheets(data)
    plan = Plan(notes=notes)
    entries = EntryReader(records, plan, options.skip_unknown)
    found: Found = {}
    rounded: list[str] = []
    for sheet in match_columns(sheets, options.columns, entries.is_a_part, plan):
        for place, cause in other_currencies(sheet):
            plan.fault(place, cause)
        reader = _cell_reader(sheet, options)
        _read_sheet(sheet, entries, reader, found)
        rounded += reader.rounded
    _collect(found, entries)
    plan.notes += _notes(entries, rounded)
    return plan
