"""The rules for changing one entry, which forms and imports share."""

import math
import re
from collections.abc import Iterator
from datetime import timedelta

from django.utils import timezone

from sizing.engine.catalog.snapshot import PART_KINDS
from sizing.engine.common.words import count, listing
from sizing.engine.values import FieldError, Frozen, Money, RequestError, parse
from upstation.catalog.changes import Change, Table
from upstation.catalog.columns import SCHEMAS, columns_of
from upstation.catalog.models import Record

# A workbook can't hold these, and nobody means to type one.
CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
MOST_CONVENTIONS_NAMED = 3


class _Cost(Frozen):
    cost: Money | None = None


def table_of(kind: str) -> Table:
    return "ai_model" if kind == "ai_model" else "planning" if kind == "planning" else "part"


def _plain(error: FieldError) -> FieldError:
    message = error["message"].rstrip(".")
    if "character that can't be used" in message:
        message = "Use only letters, digits, dots, dashes and underscores, starting with a letter or digit"
    return {"field": error["field"].partition(".")[0], "message": message}


def validated(kind: str, record: Record) -> Record:
    """The record as it is stored. Raises `RequestError`."""
    public = {name: value for name, value in record.items() if name != "cost"}
    try:
        clean = parse(SCHEMAS[kind], public).model_dump(mode="json")
        if kind in PART_KINDS:
            cost = record.get("cost")
            clean["cost"] = None if cost is None else str(parse(_Cost, {"cost": cost}).cost)
    except RequestError as refusal:
        raise RequestError([_plain(error) for error in refusal.errors]) from None
    return clean


def _faults(kind: str, before: Record, after: Record) -> Iterator[FieldError]:
    columns = columns_of(kind)
    for name, value in after.items():
        if not value or value == before.get(name) or name == "kind":
            continue
        holds = columns[name].holds
        if holds == "text" and CONTROL_CHARACTERS.search(value):
            yield {"field": name, "message": "It holds a control character"}
        # A day's grace, for staff whose today is the server's tomorrow.
        elif holds == "date" and value > str(timezone.now().date() + timedelta(days=1)):
            yield {"field": name, "message": f"{value} is in the future"}
        elif holds == "names" and (unknown := [field for field in value if field not in columns]):
            yield {"field": name, "message": f"“{unknown[0]}” is not one of this part's columns"}


def _date_the_price(before: Record, after: Record) -> None:
    """A new price is today's and no longer an estimate, unless the same edit says otherwise."""
    if after["price"] is None or after["price"] == before.get("price"):
        return
    if after["price_date"] in (None, before.get("price_date")):
        after["price_date"] = timezone.now().date().isoformat()
    if "price" in before.get("estimated", ()):
        after["estimated"] = [name for name in after["estimated"] if name != "price"]


def _is_same_figure(old: object, new: object) -> bool:
    # A spreadsheet saves 4/3 with ten digits, which is no edit.
    return isinstance(old, float) and isinstance(new, float) and math.isclose(old, new, rel_tol=1e-8)


def revise(kind: str, key: str, before: Record | None, values: Record) -> Change:
    """The entry with `values` laid over it. Raises `RequestError`, naming the fields at fault."""
    old = before or {}
    edits = {name: value for name, value in values.items() if not _is_same_figure(old.get(name), value)}
    after = validated(kind, old | edits)
    if faults := list(_faults(kind, old, after)):
        raise RequestError(faults)
    if kind in PART_KINDS:
        if set(after["estimated"]) == set(old.get("estimated", ())):
            after["estimated"] = old.get("estimated", [])
        _date_the_price(old, after)
    return Change(table_of(kind), key, before, after)


def _describe_conventions(change: Change) -> str:
    columns, before = columns_of("planning"), change.before or {}
    first, *others = (columns[name] for name in change.fields)
    if others:
        titles = [f"“{column.title}”" for column in (first, *others)]
        rest = titles[MOST_CONVENTIONS_NAMED:]
        more = [count(len(rest), "other convention")] if rest else []
        return f"Changed {listing(titles[:MOST_CONVENTIONS_NAMED] + more)}"
    unit = "" if first.unit in ("", "fraction") else f" {first.unit}"
    old, new = first.show(before[first.name]), first.show(change.after[first.name])
    return f"Changed “{first.title}” from {old} to {new}{unit}"


def describe(change: Change) -> str:
    if change.table == "planning":
        return _describe_conventions(change)
    verb = "Changed"
    if change.before is None:
        verb = "Added"
    elif change.fields == ["retired"]:
        verb = "Retired" if change.after["retired"] else "Brought back"
    return f"{verb} {change.after['name']} ({change.key})"
