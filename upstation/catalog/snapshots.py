"""How a version's catalog is stored: whole, or as its difference from the version before."""

import json
from typing import Any

from upstation.catalog.models import CatalogVersion

# The engine's `Catalog` as plain JSON values.
Document = dict[str, Any]
# The lists that can be long, and the field that names an entry of each.
_LISTS = {"parts": "sku", "ai_models": "slug"}
_DIFFERENCE = "changed"
_STARTS_A_DIFFERENCE = f'{{"{_DIFFERENCE}":'


def _text(document: Document) -> str:
    return json.dumps(document, ensure_ascii=False, separators=(",", ":"))


def _difference(before: Document, after: Document) -> Document:
    changed = {name: value for name, value in after.items() if value != before.get(name)}
    for name in changed.keys() & _LISTS:
        key = _LISTS[name]
        known = {entry[key]: entry for entry in before[name]}
        changed[name] = [entry for entry in after[name] if entry != known.get(entry[key])]
    return changed


def _applied(whole: Document, differences: list[Document]) -> Document:
    document = dict(whole)
    for difference in differences:
        document |= difference
    for name, key in _LISTS.items():
        steps = whole, *differences
        document[name] = list({e[key]: e for step in steps for e in step.get(name, ())}.values())
    return document


def read_snapshot(version_id: int) -> Document:
    """The last whole catalog up to that version, with the differences since laid over it."""
    versions = CatalogVersion.objects.filter(pk__lte=version_id)
    whole_id = versions.exclude(snapshot__startswith=_STARTS_A_DIFFERENCE).latest("pk").pk
    stored = versions.filter(pk__gte=whole_id).order_by("pk").values_list("snapshot", flat=True)
    whole, *later = map(json.loads, stored)
    return _applied(whole, [each[_DIFFERENCE] for each in later])


def stored_form(catalog_json: str, previous: CatalogVersion | None) -> str:
    """The difference from `previous`, unless that saves little or can't say it, as when a field has gone."""
    if previous is None:
        return catalog_json
    before, after = read_snapshot(previous.pk), json.loads(catalog_json)
    difference = _difference(before, after)
    text = _text({_DIFFERENCE: difference})
    is_worth_it = len(text) < len(catalog_json) / 2 and _applied(before, [difference]) == after
    return text if is_worth_it else catalog_json
