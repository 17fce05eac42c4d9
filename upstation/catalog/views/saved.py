from django.contrib import messages
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from upstation.catalog.check import new_gaps
from upstation.catalog.models import CatalogVersion
from upstation.catalog.versions import catalog_of

MOST_GAPS_SHOWN = 3


def report_saved(request: HttpRequest, version: CatalogVersion) -> None:
    """Says what was saved, where to undo it, and any design that it has made impossible."""
    address = reverse("catalog:version", args=[version.pk])
    messages.success(request, format_html('{}. <a href="{}">Review or undo</a>', version.summary, address))
    previous = CatalogVersion.objects.filter(pk__lt=version.pk).latest("pk")
    for gap in new_gaps(catalog_of(previous.pk), catalog_of(version.pk))[:MOST_GAPS_SHOWN]:
        messages.warning(request, f"This leaves a gap in the catalog. {gap}")
