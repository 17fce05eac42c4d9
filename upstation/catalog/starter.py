"""What this release's starter catalog has that a site's own lacks."""

from collections.abc import Iterator

from sizing.engine.values import RequestError
from sizing.starter import starter_catalog
from upstation.catalog.changes import Change, Records
from upstation.catalog.columns import defaults_of
from upstation.catalog.editing import validated
from upstation.catalog.models import Record
from upstation.catalog.past import Key, Past, past_of

# These summaries tell the starter's versions from the site's own, so they must never be reworded.
LOADED = "Loaded the starter catalog"
ADDED = "Added what is new in this release's starter catalog"
FILLED = "Filled in new details from this release's starter catalog"
# The site's own business, even where it has left them empty.
NEVER_FILLED = {"price", "cost", "price_date", "estimated", "retired"}


def _entries() -> Iterator[tuple[Key, Record]]:
    starter = starter_catalog()
    for part in starter.parts:
        record = part.model_dump(mode="json") | {"cost": None}
        if part.price is not None and part.price_date is None:
            record["price_date"] = starter.price_date.isoformat()
        yield ("part", part.sku), record
    for model in starter.ai_models:
        yield ("ai_model", model.slug), model.model_dump(mode="json")


def new_entries(records: Records) -> list[Change]:
    known = {(table, key.lower()) for table, entries in records.items() for key in entries}
    return [Change(t, key, None, record) for (t, key), record in _entries() if (t, key.lower()) not in known]


def _unset(own: Record, shipped: Record) -> Record:
    """The starter's values for the fields that the site's entry still has at their defaults."""
    kind = own.get("kind", "ai_model")
    if kind != shipped.get("kind", "ai_model"):
        return {}
    # A GPU that was kept only for checking predictions goes on sale with the servers that now hold it.
    released = {"for_sale": True} if shipped.get("for_sale") and not own["for_sale"] else {}
    return released | {
        name: shipped[name]
        for name, default in defaults_of(kind).items()
        if name not in NEVER_FILLED and own[name] == default != shipped[name]
    }


def _edited_fields(past: Past) -> set[str]:
    """Adding an entry counts as naming it, and an undo counts as an edit."""
    own = [change for version, change in past if version.summary not in (LOADED, ADDED, FILLED)]
    return {name for change in own for name in change.fields}


def _filled(own: Record, shipped: Record, edited: set[str]) -> Record:
    # Under the site's own name it may be another maker's product, of which the starter knows nothing.
    if "name" in edited:
        return own
    values = {name: value for name, value in _unset(own, shipped).items() if name not in edited}
    if marks := [name for name in shipped.get("estimated", ()) if name in values.keys() - own["estimated"]]:
        values["estimated"] = own["estimated"] + marks
    try:
        return validated(own.get("kind", "ai_model"), own | values) if values else own
    except RequestError:
        # They don't go with the figures that the site has edited.
        return own


def new_details(records: Records) -> list[Change]:
    """Fills the fields that the site has never set, on the entries that it got from a starter catalog."""
    wanting = {
        (table, key): (own, shipped)
        for (table, key), shipped in _entries()
        if (own := records[table].get(key)) and _unset(own, shipped)
    }
    past = past_of(wanting)
    changes = [
        Change(*key, own, _filled(own, shipped, _edited_fields(past[key])))
        for key, (own, shipped) in wanting.items()
    ]
    return [change for change in changes if change.fields]
