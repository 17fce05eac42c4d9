"""What a change did, in words, and its undoing."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from sizing.engine.values import RequestError
from upstation.accounts.models import User
from upstation.catalog.changes import Change, Records, StaleError, read_records, save
from upstation.catalog.columns import columns_of
from upstation.catalog.editing import validated
from upstation.catalog.kinds import name_of
from upstation.catalog.models import CatalogVersion

LARGE_MOVE = Decimal("0.5")


class UndoError(Exception):
    """Says why nothing was undone."""


class Difference(NamedTuple):
    title: str
    before: str
    after: str


class Described(NamedTuple):
    key: str
    name: str
    kind: str
    added: bool
    warning: str
    differences: list[Difference]


def large_move(change: Change) -> str:
    """A warning if the price moves by more than half, else nothing."""
    old, new = (change.before or {}).get("price"), change.after.get("price")
    if old is None or old == new:
        return ""
    if new is None:
        return "Price removed"
    was, move = Decimal(old), Decimal(new) - Decimal(old)
    if abs(move) <= was * LARGE_MOVE:
        return ""
    return f"Price {'up' if move > 0 else 'down'} {abs(move) / was:,.0%}" if was else "Price up from zero"


def described(change: Change) -> Described:
    before, moved = change.before or {}, set(change.fields) - {"sku", "slug"}
    added = change.before is None
    differences = [
        Difference(column.title, column.show(before.get(name)), column.show(change.after[name]))
        for name, column in columns_of(change.kind).items()
        if name in moved and not (added and (name == "name" or change.after[name] == column.default))
    ]
    if change.table == "planning":
        return Described("", "Planning conventions", "", False, "", differences)
    name = change.after["name"]
    return Described(change.key, name, name_of(change.kind), added, large_move(change), differences)


def large_moves_first(changes: Sequence[Change]) -> list[Change]:
    return sorted(changes, key=lambda change: not large_move(change))


def changes_of(version: CatalogVersion) -> list[Change]:
    return [Change(*logged) for logged in version.changes]


def why_not_undoable(version: CatalogVersion) -> str:
    if not CatalogVersion.objects.filter(pk__lt=version.pk).exists():
        return "This is the first version, so there is nothing to go back to."
    if undo_version := version.undone_by.first():
        return f"Version {undo_version.pk} undid this one."
    return ""


def _reversed(change: Change, records: Records) -> Change:
    now = records[change.table][change.key]
    if change.before is None:
        return Change(change.table, change.key, now, now | {"retired": True})
    columns = columns_of(change.kind)
    earlier = {name: change.before[name] for name in change.fields if name in columns}
    for name, value in earlier.items():
        if now.get(name) not in (change.after[name], value):
            raise UndoError(
                f"“{columns[name].title}” of {change.key} has been changed again since. "
                "Undo that later change first, or edit it by hand."
            )
    try:
        return Change(change.table, change.key, now, validated(change.kind, now | earlier))
    except RequestError as error:
        raise UndoError(f"The old values of {change.key} don't go with its later changes. {error}.") from None


def undo(version: CatalogVersion, author: User | None) -> CatalogVersion:
    """Puts back what the version changed and retires what it added. Later changes to other fields stay."""
    if reason := why_not_undoable(version):
        raise UndoError(reason)
    records = read_records()
    changes = [_reversed(change, records) for change in changes_of(version)]
    changes = [change for change in changes if change.fields]
    if not changes:
        raise UndoError("There is nothing left to put back.")
    try:
        return save(changes, author, f"Undid version {version.pk}: {version.summary}", version)
    except StaleError:
        raise UndoError("Somebody else changed the same entries at the same moment. Try again.") from None
