"""How the rest of the site reads the catalog."""

from decimal import Decimal
from functools import lru_cache

from sizing.engine.catalog.snapshot import Catalog
from upstation.catalog import starter
from upstation.catalog.changes import (
    StaleError,
    catalog_after,
    digest_of,
    latest_version,
    read_records,
    save,
)
from upstation.catalog.models import CatalogVersion, Part
from upstation.catalog.offer import is_offered
from upstation.catalog.snapshots import read_snapshot


def _load_starter() -> CatalogVersion:
    latest = latest_version()
    records = read_records()
    # Two versions, so that either can be undone without the other.
    if additions := starter.new_entries(records):
        latest = save(additions, None, starter.ADDED if latest else starter.LOADED)
    if details := starter.new_details(records):
        latest = save(details, None, starter.FILLED)
    # A new release may also bring new conventions.
    if not latest or digest_of(catalog_after(read_records(), []).model_dump_json()) != latest.digest:
        latest = save([], None, starter.ADDED)
    return latest


def load_starter() -> CatalogVersion:
    """Adds what is new in the starter catalog, never over the site's own. Returns the current version."""
    try:
        return _load_starter()
    except StaleError:
        # Another process did the same at the same moment.
        return _load_starter()


def current_version() -> CatalogVersion:
    return latest_version() or load_starter()


# Keyed by content, because a restored database gives old ids to other catalogs.
@lru_cache(maxsize=16)
def catalog_by_digest(digest: str) -> Catalog:
    version = CatalogVersion.objects.filter(digest=digest).earliest("pk")
    return Catalog.model_validate(read_snapshot(version.pk))


def catalog_of(version_id: int) -> Catalog:
    return catalog_by_digest(CatalogVersion.objects.values_list("digest", flat=True).get(pk=version_id))


def current_catalog() -> Catalog:
    return catalog_by_digest(current_version().digest)


def costs() -> dict[str, Decimal]:
    """Today's cost of each part that has one, by SKU. For staff only."""
    known = Part.objects.filter(cost__isnull=False).values_list("sku", "cost")
    return {sku: cost for sku, cost in known if cost is not None}


def retired_since(version_id: int) -> set[str]:
    """The SKUs that were on sale in that version and no longer are."""
    then, now = catalog_of(version_id), current_catalog()
    gone = (part.sku for part in now.parts if not is_offered(part, now))
    return {sku for sku in gone if sku in then.by_sku and is_offered(then.by_sku[sku], then)}
