"""How the rest of the site reads the catalog."""

from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

from sizing.engine.catalog.snapshot import Catalog
from sizing.starter import starter_catalog
from upstation.catalog.changes import Change, Records, commit, locked, snapshot_after
from upstation.catalog.models import CatalogVersion, Part


def _missing_starter_entries(records: Records) -> Iterator[Change]:
    starter = starter_catalog()
    skus = {sku.lower() for sku in records["part"]}
    for part in starter.parts:
        if part.sku.lower() not in skus:
            record = part.model_dump(mode="json") | {"cost": None}
            if part.price is not None and part.price_date is None:
                record["price_date"] = starter.price_date.isoformat()
            yield Change("part", part.sku, None, record)
    slugs = {slug.lower() for slug in records["ai_model"]}
    for model in starter.ai_models:
        if model.slug.lower() not in slugs:
            yield Change("ai_model", model.slug, None, model.model_dump(mode="json"))


def _latest() -> CatalogVersion | None:
    return CatalogVersion.objects.order_by("pk").last()


def load_starter() -> CatalogVersion:
    """Adds the starter entries that are missing and touches no others. Returns the current version."""
    with locked() as records:
        additions = list(_missing_starter_entries(records))
        latest = _latest()
        if latest is None:
            return commit(records, additions, None, "Loaded the starter catalog")
        # A new release may also bring new conventions.
        if additions or snapshot_after(records, [])[1] != latest.digest:
            return commit(records, additions, None, "Added what is new in this release's starter catalog")
        return latest


def current_version() -> CatalogVersion:
    return _latest() or load_starter()


# Keyed by content, because a restored database gives old ids to other catalogs.
@lru_cache(maxsize=16)
def catalog_by_digest(digest: str) -> Catalog:
    snapshots = CatalogVersion.objects.filter(digest=digest).values_list("snapshot", flat=True)
    return Catalog.model_validate_json(snapshots[0])


def catalog_of(version_id: int) -> Catalog:
    return catalog_by_digest(CatalogVersion.objects.values_list("digest", flat=True).get(pk=version_id))


def current_catalog() -> Catalog:
    return catalog_by_digest(current_version().digest)


def costs() -> dict[str, Decimal]:
    """Today's cost of each part that has one, by SKU. For staff only."""
    known = Part.objects.filter(cost__isnull=False).values_list("sku", "cost")
    return {sku: cost for sku, cost in known if cost is not None}


def retired_since(version_id: int) -> set[str]:
    """The SKUs that were on sale in that version and are retired now."""
    then = catalog_of(version_id).by_sku
    retired = Part.objects.filter(retired=True).values_list("sku", flat=True)
    return {sku for sku in retired if sku in then and not then[sku].retired}
