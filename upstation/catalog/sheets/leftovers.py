"""A spreadsheet is kept and imported again, and some of its cells then speak of a past that has moved on."""

from collections.abc import Collection

from django.utils import timezone

from upstation.catalog.changes import Change
from upstation.catalog.models import Record
from upstation.catalog.past import Past, past_of


def _without_price_mark(record: Record) -> list[str]:
    return [name for name in record["estimated"] if name != "price"]


def keep_later_date(before: Record, values: Record) -> bool:
    """The same price again must not be aged or marked by the cells that came with the price before it."""
    known = before.get("price_date")
    if not (known and "price_date" in values and values.get("price", "") == before["price"]):
        return False
    if (values["price_date"] or "") >= known:
        return False
    del values["price_date"]
    if "estimated" in values and "price" not in before["estimated"]:
        values["estimated"] = _without_price_mark(values)
    return True


def _may_be_left_over(change: Change) -> bool:
    before, after = change.before, change.after
    if change.table != "part" or before is None or after["price"] in (None, before["price"]):
        return False
    return after["price_date"] < (before["price_date"] or "") or "price" in after["estimated"]


def _redated(before: Record, after: Record, past: Past) -> Record:
    """A date or an estimate mark that the part has had before belongs to the price that it had then."""
    states = [before]
    for _, change in past:
        states.append(states[-1] | (change.before or {}))
    if any((each["price"], each["price_date"]) == (after["price"], after["price_date"]) for each in states):
        return after
    if any(each["price_date"] == after["price_date"] for each in states):
        after = after | {"price_date": timezone.now().date().isoformat()}
    if any("price" in each["estimated"] for each in states):
        after = after | {"estimated": _without_price_mark(after)}
    return after


def _was_retired_by_an_undo(past: Past) -> bool:
    last = next((version for version, change in past if "retired" in change.fields), None)
    return bool(last and last.undoes_id)


def without_leftovers(changes: list[Change], added_again: Collection[tuple[str, str]]) -> list[Change]:
    """`added_again` names the retired entries that a row gives in full. Those that an undo retired return."""
    past = past_of({(c.table, c.key) for c in changes if _may_be_left_over(c) or c[:2] in added_again})
    corrected = []
    for change in changes:
        after = change.after
        if change.before and _may_be_left_over(change):
            after = _redated(change.before, after, past[change.table, change.key])
        if change[:2] in added_again and _was_retired_by_an_undo(past[change.table, change.key]):
            after = after | {"retired": False}
        corrected.append(change._replace(after=after))
    return corrected
