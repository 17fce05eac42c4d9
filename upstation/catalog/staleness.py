"""Prices that are too old to trust."""

from datetime import date, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from upstation.catalog.models import Part

STALE_AFTER_DAYS = 90


def oldest_fresh_date() -> date:
    return timezone.localdate() - timedelta(days=STALE_AFTER_DAYS)


def stale_parts() -> QuerySet[Part]:
    """The priced parts on sale whose price is old or undated."""
    priced = Part.objects.filter(retired=False, price__isnull=False)
    return priced.exclude(price_date__gte=oldest_fresh_date())
