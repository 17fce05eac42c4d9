"""The catalog's tables. Write to them through `changes.save`, which also records the version."""

from decimal import Decimal
from typing import Any, Self

from django.conf import settings
from django.db import models

from sizing.engine.catalog.conventions import Conventions
from upstation.catalog.columns import defaults_of

# One entry as plain JSON values: the fields of its schema in the engine and, for a part, its cost.
Record = dict[str, Any]


def _text(value: object) -> str | None:
    return None if value is None else str(value)


class Part(models.Model):
    """Anything that can be on a bill. `spec` holds the fields that only its kind has."""

    COLUMNS = ("sku", "kind", "name", "price", "cost", "price_date", "lead_time_weeks", "retired")

    sku = models.CharField("SKU", max_length=64, unique=True)
    kind = models.CharField(max_length=32, db_index=True)
    name = models.CharField(max_length=120)
    price = models.DecimalField("list price (USD)", max_digits=15, decimal_places=2, null=True, blank=True)
    cost = models.DecimalField("cost (USD)", max_digits=15, decimal_places=2, null=True, blank=True)
    price_date = models.DateField(null=True, blank=True)
    lead_time_weeks = models.PositiveSmallIntegerField("lead time (weeks)", null=True, blank=True)
    retired = models.BooleanField(default=False)
    spec = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"{self.name} ({self.sku})"

    @classmethod
    def from_record(cls, record: Record) -> Self:
        columns = {name: record.get(name) for name in cls.COLUMNS}
        columns |= {name: Decimal(record[name]) for name in ("price", "cost") if record.get(name)}
        return cls(**columns, spec={name: value for name, value in record.items() if name not in columns})

    def record(self) -> Record:
        columns = {name: getattr(self, name) for name in self.COLUMNS}
        columns |= {name: _text(columns[name]) for name in ("price", "cost", "price_date")}
        return {**defaults_of(self.kind), **columns, **self.spec}


class AiModel(models.Model):
    COLUMNS = ("slug", "name", "retired")

    slug = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=120)
    retired = models.BooleanField(default=False)
    spec = models.JSONField(default=dict)

    class Meta:
        verbose_name = "AI model"

    def __str__(self) -> str:
        return self.name

    @classmethod
    def from_record(cls, record: Record) -> Self:
        columns = {name: record[name] for name in cls.COLUMNS}
        return cls(**columns, spec={name: value for name, value in record.items() if name not in columns})

    def record(self) -> Record:
        columns = {name: getattr(self, name) for name in self.COLUMNS}
        return {**defaults_of("ai_model"), **columns, **self.spec}


class Planning(models.Model):
    """One row. Every writer locks it first, so that versions follow one another."""

    # Only the figures that differ from the engine's, so that a release can add or improve the others.
    conventions = models.JSONField(default=dict)
    planning_prices = models.BooleanField(default=True)

    class Meta:
        verbose_name = verbose_name_plural = "planning conventions"

    def __str__(self) -> str:
        return "Planning conventions"

    @classmethod
    def from_record(cls, record: Record) -> Self:
        usual = Conventions().model_dump(mode="json")
        edited = {name: record[name] for name, value in usual.items() if record[name] != value}
        return cls(pk=1, conventions=edited, planning_prices=record["planning_prices"])

    def record(self) -> Record:
        usual = Conventions().model_dump(mode="json")
        figures = {name: self.conventions.get(name, value) for name, value in usual.items()}
        return {"planning_prices": self.planning_prices, **figures}


_BULK = ("snapshot", "changes")


def without_bulk(path: str) -> list[str]:
    """For `defer`, wherever a query joins a version in: either field can hold megabytes."""
    return [f"{path}__{name}" for name in _BULK]


class VersionManager(models.Manager["CatalogVersion"]):
    def get_queryset(self) -> models.QuerySet["CatalogVersion"]:
        return super().get_queryset().defer(*_BULK)


class CatalogVersion(models.Model):
    """The catalog after one change. It is never edited: an undo is a further version."""

    created_at = models.DateTimeField(auto_now_add=True)
    # Empty for the starter catalog and for imports from the command line.
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    summary = models.CharField(max_length=300)
    undoes = models.ForeignKey("self", models.PROTECT, null=True, related_name="undone_by")
    # The engine's `Catalog`, as `snapshots` stores it. It is public, so it never holds a cost.
    snapshot = models.TextField()
    # Of the whole catalog's JSON, however it is stored.
    digest = models.CharField(max_length=64, db_index=True)
    # For staff only: the values before and after, costs among them.
    changes = models.JSONField(default=list)

    objects = VersionManager()

    class Meta:
        # Following a project's link to its version must not read the snapshot either.
        base_manager_name = "objects"

    def __str__(self) -> str:
        return f"Catalog version {self.pk}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("A catalog version never changes")
        super().save(*args, **kwargs)


class Upload(models.Model):
    """A file between its preview and its import. It is kept here so that any instance can finish the job."""

    created_at = models.DateTimeField(auto_now_add=True)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=120)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.name


class ColumnMatch(models.Model):
    """What a supplier's headings were said to mean, for the next file that has the same ones."""

    headings_digest = models.CharField(max_length=64, unique=True)
    # A column's name by heading, or "" for one that is left out.
    columns = models.JSONField()
    updated_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return ", ".join(self.columns)
