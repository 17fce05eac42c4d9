"""Turning the rows of one sheet into changes."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cache, cached_property

from sizing.engine.catalog.snapshot import PART_KINDS
from sizing.engine.common.words import listing
from sizing.engine.values import RequestError
from upstation.catalog.changes import PLANNING_KEY, Change, Records, Table
from upstation.catalog.columns import Column, columns_of
from upstation.catalog.editing import revise
from upstation.catalog.kinds import in_sentence, name_of, plural_of
from upstation.catalog.models import Record
from upstation.catalog.sheets.cells import CellError, CellReader
from upstation.catalog.sheets.grid import Cell, Unreadable, quoted, squeezed, text_of
from upstation.catalog.sheets.header import KEYS
from upstation.catalog.sheets.leftovers import keep_later_date
from upstation.catalog.sheets.plan import Place, Plan

Cells = dict[str, Cell]


@cache
def _kinds_by_spelling() -> dict[str, str]:
    return {squeezed(name): kind for kind in PART_KINDS for name in (kind, name_of(kind), plural_of(kind))}


@cache
def _required(kind: str) -> list[str]:
    return [name for name, column in columns_of(kind).items() if column.required]


def _is_whole(kind: str, cells: Cells) -> bool:
    """Whether the row gives a whole entry, as an export's does."""
    return all(cells.get(name, "") != "" for name in _required(kind))


def _plain_number(part_number: str) -> str:
    """Lists differ in case, spaces and dashes. A plus or an equals sign can mean another product."""
    return re.sub(r"[\s-]", "", part_number[:200].casefold())


@dataclass
class EntryReader:
    """Reads rows against the catalog as it is, and reports what is wrong with them to the plan."""

    records: Records
    plan: Plan
    skip_unknown: bool
    prices_left_empty: int = 0
    later_dates_kept: int = 0
    added_again: set[tuple[str, str]] = field(default_factory=set)
    named_retired: set[tuple[str, str]] = field(default_factory=set)

    @cached_property
    def _keys(self) -> dict[str, dict[str, str]]:
        return {table: {key.lower(): key for key in entries} for table, entries in self.records.items()}

    @cached_property
    def _by_part_number(self) -> dict[str, list[Record]]:
        parts = defaultdict(list)
        for part in self.records["part"].values():
            if number := _plain_number(part["part_number"] or ""):
                parts[number].append(part)
        return dict(parts)

    def is_a_part(self, text: str) -> bool:
        return text.lower() in self._keys["part"] or _plain_number(text) in self._by_part_number

    def _skus_meant(self, cells: Cells) -> list[str]:
        """Our SKU comes first. A row with another SKU and a kind is a new part, whatever its number."""
        said = text_of(cells["sku"])
        if sku := self._keys["part"].get(said.lower()):
            return [sku]
        number = text_of(cells.get("part_number", ""))
        for text in [said] if said and cells.get("kind") else [number, said]:
            if parts := self._by_part_number.get(_plain_number(text)):
                # It named the part, and isn't a new spelling for the catalog's own.
                cells.pop("part_number", None)
                return [part["sku"] for part in [p for p in parts if not p["retired"]] or parts]
        return [said or number]

    def _key(self, place: Place, table: Table, cells: Cells) -> str | None:
        place = place._replace(column=KEYS[table])
        if isinstance(cell := cells[KEYS[table]], Unreadable):
            self.plan.fault(place, cell.cause)
            return None
        if table != "part":
            return self._keys[table].get(text_of(cell).lower(), text_of(cell))
        sku, *others = self._skus_meant(cells)
        if others:
            self.plan.fault(place, f"{listing([sku, *others[:3]])} have the same part number. Give our SKU")
        return None if others else sku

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
        # In a row that gives a whole entry, an empty cell was emptied on purpose.
        whole = _is_whole(kind, cells)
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

    def entry(self, place: Place, reader: CellReader, cells: Cells) -> Change | None:
        """A row that is one part or one AI model."""
        table: Table = "part" if "sku" in cells else "ai_model"
        key = self._key(place, table, cells)
        if key is None:
            return None
        before = self.records[table].get(key)
        kind = self._kind(place, key, before, cells) if table == "part" else "ai_model"
        if kind is None:
            return None
        if before and before.get("price") and cells.get("price") == "":
            if not any(
                cell != "" for name, cell in cells.items() if name not in ("sku", "kind", "part_number")
            ):
                self.plan.fault(
                    place._replace(column="price"), "It is empty. Give a price, or remove the row"
                )
                return None
            self.prices_left_empty += columns_of(kind)["price"].required
        values = self._values(place, reader, kind, cells)
        if values is None:
            return None
        if before:
            self.later_dates_kept += keep_later_date(before, values)
            if before["retired"] and "retired" not in values:
                self.named_retired.add((table, key))
                if _is_whole(kind, cells):
                    self.added_again.add((table, key))
        return self._revised(place, kind, key, before, values | {KEYS[table]: key})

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
