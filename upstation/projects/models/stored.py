"""What the tables that hold JSON have in common."""

from decimal import Decimal
from typing import Any

from django.db import models

# The layout of stored answers, commercials and proposals. A release that changes it reads the old ones too.
FORMAT = 1

# Only what was said, keyed by dotted path: {"site.rack_kw": 40, "workloads.a1.precision": "fp8"}.
Fields = dict[str, Any]


def dollars_of(cents: int) -> Decimal:
    return Decimal(cents).scaleb(-2)


class Totalled(models.Model):
    """Headline figures, null until there is a design. Whole cents, since SQLite adds decimals as floats."""

    gpus = models.PositiveIntegerField(null=True)
    total_cents = models.BigIntegerField(null=True)

    class Meta:
        abstract = True

    @property
    def total(self) -> Decimal | None:
        return None if self.total_cents is None else dollars_of(self.total_cents)


class State(models.Model):
    """Everything that a design and its price are computed from."""

    format = models.PositiveSmallIntegerField(default=FORMAT)
    answers = models.JSONField(default=dict)
    commercials = models.JSONField(default=dict)
    catalog_version = models.ForeignKey("catalog.CatalogVersion", models.PROTECT, related_name="+")

    class Meta:
        abstract = True

    @property
    def fields(self) -> Fields:
        return {**self.answers, **self.commercials}
