"""The one way to change the catalog: under a lock, all or nothing, leaving a version behind."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple

from django.db import transaction
from django.db.models import F

from sizing.engine.catalog.snapshot import Catalog
from sizing.starter import starter_catalog
from upstation.accounts.models import User
from upstation.catalog.models import AiModel, CatalogVersion, Part, Planning, Record

Table = Literal["part", "ai_model", "planning"]
Records = dict[Table, dict[str, Record]]
PLANNING_KEY = "conventions"


class Change(NamedTuple):
    """One entry, whole, before and after. `before` is None for an addition."""

    table: Table
    key: str
    before: Record | None
    after: Record

    @property
    def fields(self) -> list[str]:
        before = self.before or {}
        return [name for name, value in self.after.items() if before.get(name) != value]

    def logged(self) -> "Change":
        """Only what moved, and enough to name the entry."""
        kept = {"kind", "name", "price", "cost"} if self.before is None else {"kind", "name", *self.fields}
        after = {name: value for name, value in self.after.items() if name in kept}
        before = self.before and {name: self.before.get(name) for name in after}
        return Change(self.table, self.key, before, after)


def read_records() -> Records:
    return {
        "part": {part.sku: part.record() for part in Part.objects.order_by("pk")},
        "ai_model": {model.slug: model.record() for model in AiModel.objects.order_by("pk")},
        "planning": {PLANNING_KEY: (Planning.objects.first() or Planning()).record()},
    }


@contextmanager
def locked() -> Iterator[Records]:
    """The catalog's entries, which nobody else can change until the block ends."""
    with transaction.atomic():
        Planning.objects.get_or_create(pk=1)
        # An update locks the row on PostgreSQL and the database on SQLite.
        Planning.objects.update(planning_prices=F("planning_prices"))
        yield read_records()


def catalog_after(records: Records, changes: Sequence[Change]) -> Catalog:
    merged = {table: dict(entries) for table, entries in records.items()}
    for change in changes:
        merged[change.table][change.key] = change.after
    parts = [{k: v for k, v in part.items() if k != "cost"} for part in merged["part"].values()]
    conventions = dict(merged["planning"][PLANNING_KEY])
    dates = [part["price_date"] for part in parts if part["price_date"] and not part["retired"]]
    return Catalog.model_validate(
        {
            "price_date": max(dates, default=starter_catalog().price_date),
            "planning_prices": conventions.pop("planning_prices"),
            "parts": parts,
            "ai_models": list(merged["ai_model"].values()),
            "sizing": conventions,
        }
    )


def _write(changes: Sequence[Change]) -> None:
    Part.objects.bulk_create(
        [Part.from_record(change.after) for change in changes if change.table == "part"],
        batch_size=2000,
        update_conflicts=True,
        unique_fields=["sku"],
        update_fields=[*Part.COLUMNS[1:], "spec"],
    )
    AiModel.objects.bulk_create(
        [AiModel.from_record(change.after) for change in changes if change.table == "ai_model"],
        batch_size=2000,
        update_conflicts=True,
        unique_fields=["slug"],
        update_fields=[*AiModel.COLUMNS[1:], "spec"],
    )
    for change in changes:
        if change.table == "planning":
            Planning.from_record(change.after).save()


def snapshot_after(records: Records, changes: Sequence[Change]) -> tuple[str, str]:
    """The catalog's JSON and its digest."""
    snapshot = catalog_after(records, changes).model_dump_json()
    return snapshot, hashlib.sha256(snapshot.encode()).hexdigest()


def commit(
    records: Records,
    changes: Sequence[Change],
    author: User | None,
    summary: str,
    undoes: CatalogVersion | None = None,
) -> CatalogVersion:
    """Call it inside `locked`, with the records that it gave."""
    snapshot, digest = snapshot_after(records, changes)
    _write(changes)
    return CatalogVersion.objects.create(
        author=author,
        summary=summary[:300],
        undoes=undoes,
        snapshot=snapshot,
        digest=digest,
        changes=[change.logged() for change in changes],
    )
