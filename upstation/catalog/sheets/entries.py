"""Turning the rows of one sheet into changes."""

from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property

from sizing.engine.catalog.snapshot import PART_KINDS
from sizing.engine.values import RequestError
from upstation.catalog.changes import PLANNING_KEY, Change, Records, Table
from upstation.catalog.columns import Column, columns_of
from upstation.catalog.editing import revise
from upstation.catalog.kinds import in_sentence, name_of, plural_of
from upstation.catalog.models import Record
from upstation.catalog.sheets.cells import CellError, CellReader
from upstation.catalog.sheets.grid import Cell, quoted, squeezed, text_of
from upstation.catalog.sheets.header import KEYS
from upstation.catalog.sheets.plan import Place, Plan

Cells = dict[str, Cell]


@cache
def _kinds_by_spelling() -> dict[str, str]:
    return {squeezed(name): kind for kind in PART_KINDS for name in (kind, name_of(kind), plural_of(kind))}


@cache
def _required(kind: str) -> list[str]:
    return [name for name, column in columns_of(kind).items() if column.required]


@dataclass
class EntryReader:
    """Reads rows against the catalog as it is, and reports what is wrong with them to the plan."""

    records: Records
    plan: Plan
    skip_unknown: bool
    prices_left_empty: int = 0
    later_dates_kept: int = 0

    @cached_property
    def _keys(self) -> dict[str, dict[str, str]]:
        return {table: {key.lower(): key for key in entries} for table, entries in self.records.items()}

    def _value(self, place: Place, reader: CellReader, column: Column, cell: Cell) -> Record | None:
        try:
            value = reader.read(column, cell)
        except CellError as error:
            self.plan.fault(place, error)
            return None
        if column.name in PART_KINDS:
            value = self._keys["part"].get(str(value).lower(), value)
        return {column.name: value}

    def _values(self, place: Place, reader: CellReader, kind: str, cells: Cells) -> Record | None:
        columns = columns_of(kind)
        # In a row that gives a whole entry, as an export does, an empty cell was emptied on purpose.
        whole = all(cells.get(name, "") != "" for name in _required(kind))
        values: Record = {}
        sound = True
        for name, cell in cells.items():
            if cell == "":
                if whole and name in columns and columns[name].may_be_empty:
                    values[name] = columns[name].default
            elif name in columns:
                value = self._value(Place(place.sheet, place.row, name), reader, columns[name], cell)
                values |= value or {}
                sound = sound and value is not None
            elif name != "kind":
                cause = f"{plural_of(kind)} have no such figure. Leave it empty"
                self.plan.fault(place._replace(column=name), cause)
                sound = False
        return values if sound else None

    def _revised(self, place: Place, kind: str, key: str, old: Record | None, new: Record) -> Change | None:
        try:
            return revise(kind, key, old, new)
        except RequestError as refusal:
            for error in refusal.errors:
                self.plan.fault(place._replace(column=place.column or error["field"]), error["message"])
            return None

    def _kind(self, place: Place, sku: str, before: Record | None, cells: Cells) -> str | None:
        said = text_of(cells.get("kind", ""))
        kind = _kinds_by_spelling().get(squeezed(said)) if said else None
        if said and not kind:
            cause = f"{quoted(said)} is not a kind of part. Use one of: {', '.join(PART_KINDS)}"
        elif before and kind not in (None, before["kind"]):
            cause = f"{sku} is among the {in_sentence(plural_of(before['kind']))}, and a kind can't change"
        elif before or kind:
            return before["kind"] if before else kind
        else:
            self.plan.unknown_skus.append(sku)
            if not self.skip_unknown:
                cause = f"{quoted(sku)} is not in the catalog. To add it, give its kind and specification"
                self.plan.fault(place._replace(column="sku"), cause)
            return None
        self.plan.fault(place._replace(column="kind"), cause)
        return None

    def _keep_later_date(self, before: Record, values: Record) -> None:
        """A spreadsheet that is kept and imported again must not age the prices that it set last time."""
        dated, known = values.get("price_date"), before.get("price_date")
        if dated and known and dated < known and values.get("price", "") == before["price"]:
            del values["price_date"]
            if "estimated" in values and "price" not in before["estimated"]:
                values["estimated"] = [name for name in values["estimated"] if name != "price"]
            self.later_dates_kept += 1

    def entry(self, place: Place, reader: CellReader, cells: Cells) -> Change | None:
        """A row that is one part or one AI model."""
        table: Table = "part" if "sku" in cells else "ai_model"
        key_name = KEYS[table]
        key = text_of(cells[key_name])
        key = self._keys[table].get(key.lower(), key)
        before = self.records[table].get(key)
        kind = self._kind(place, key, before, cells) if table == "part" else "ai_model"
        if kind is None:
            return None
        if before and before.get("price") and cells.get("price") == "":
            if not any(cell != "" for name, cell in cells.items() if name not in ("sku", "kind")):
                self.plan.fault(
                    place._replace(column="price"), "It is empty. Give a price, or remove the row"
                )
                return None
            self.prices_left_empty += columns_of(kind)["price"].required
        values = self._values(place, reader, kind, cells)
        if before and values:
            self._keep_later_date(before, values)
        return None if values is None else self._revised(place, kind, key, before, values | {key_name: key})

    def convention(self, place: Place, reader: CellReader, cells: Cells) -> Change | None:
        """A row that is one planning convention."""
        columns, said = columns_of("planning"), text_of(cells["convention"])
        column = next((c for c in columns.values() if squeezed(c.name) == squeezed(said)), None)
        if column is None:
            hint = "".join(f". The nearest is {name}" for name in get_close_matches(said[:64], columns, n=1))
            cause = f"{quoted(said)} is not a convention{hint}"
            self.plan.fault(place._replace(column="convention"), cause)
            return None
        place = place._replace(column="value")
        if cells.get("value", "") == "":
            self.plan.fault(place, "It is empty. Give a value, or remove the row")
            return None
        value = self._value(place, reader, column, cells["value"])
        before = self.records["planning"][PLANNING_KEY]
        return None if value is None else self._revised(place, "planning", PLANNING_KEY, before, value)
