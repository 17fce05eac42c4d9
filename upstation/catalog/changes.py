"""The one way to change the catalog: all or nothing, leaving a version behind."""

import hashlib
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.models import F

from sizing.engine.catalog.snapshot import Catalog
from sizing.starter import starter_catalog
from upstation.accounts.models import User
from upstation.catalog.models import AiModel, CatalogVersion, Part, Planning, Record
from upstation.catalog.snapshots import stored_form

Table = Literal["part", "ai_model", "planning"]
Records = dict[Table, dict[str, Record]]
PLANNING_KEY = "conventions"
MOST_ATTEMPTS = 5


class StaleError(Exception):
    """Somebody else changed an entry between reading and saving it."""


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

    @property
    def kind(self) -> str:
        """A part's kind, or else `ai_model` or `planning`."""
        return str(self.after.get("kind", self.table))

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


def latest_version() -> CatalogVersion | None:
    return CatalogVersion.objects.order_by("pk").last()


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


def digest_of(catalog_json: str) -> str:
    return hashlib.sha256(catalog_json.encode()).hexdigest()


def _upsert(model: type[Part | AiModel], records: list[Record]) -> tuple[str, list[list[Any]]]:
    """The statement and its rows, ready to send. `bulk_create` would spend seconds on them under the lock."""
    database = connections[DEFAULT_DB_ALIAS]
    fields = [field for field in model._meta.local_fields if not field.primary_key]
    names = [database.ops.quote_name(field.name) for field in fields]
    statement = (
        f"INSERT INTO {model._meta.db_table} ({', '.join(names)}) "  # noqa: S608
        f"VALUES ({', '.join(['%s'] * len(names))}) ON CONFLICT ({model.COLUMNS[0]}) "
        f"DO UPDATE SET {', '.join(f'{name} = EXCLUDED.{name}' for name in names)}"
    )
    rows = [
        [field.get_db_prep_save(getattr(entry, field.name), database) for field in fields]
        for entry in map(model.from_record, records)
    ]
    return statement, rows


def _write(changes: Sequence[Change], version: CatalogVersion, previous: CatalogVersion | None) -> bool:
    """False, with nothing written, if another version has followed `previous` meanwhile."""
    upserts = [
        _upsert(Part, [change.after for change in changes if change.table == "part"]),
        _upsert(AiModel, [change.after for change in changes if change.table == "ai_model"]),
    ]
    with transaction.atomic(), connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        Planning.objects.get_or_create(pk=1)
        # An update locks the row on PostgreSQL and the database on SQLite.
        Planning.objects.update(planning_prices=F("planning_prices"))
        if latest_version() != previous:
            return False
        for statement, rows in upserts:
            cursor.executemany(statement, rows)
        for change in changes:
            if change.table == "planning":
                Planning.from_record(change.after).save()
        version.save()
    return True


def save(
    changes: Sequence[Change], author: User | None, summary: str, undoes: CatalogVersion | None = None
) -> CatalogVersion:
    """Writes all the changes as one version. Raises `StaleError` if an entry has moved meanwhile.

    On SQLite the lock stops every save on the site, so the version is worked out before it is taken.
    """
    for _ in range(MOST_ATTEMPTS):
        previous = latest_version()
        records = read_records()
        if any(records[change.table].get(change.key) != change.before for change in changes):
            break
        catalog_json = catalog_after(records, changes).model_dump_json()
        version = CatalogVersion(
            author=author,
            summary=summary[:300],
            undoes=undoes,
            snapshot=stored_form(catalog_json, previous),
            digest=digest_of(catalog_json),
            changes=[change.logged() for change in changes],
        )
        if _write(changes, version, previous):
            return version
    raise StaleError
