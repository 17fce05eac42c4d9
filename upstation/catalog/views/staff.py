"""The state of the catalog, and its history."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from upstation.accounts.access import administrator_required, engineer_required, signed_in_user
from upstation.catalog import history
from upstation.catalog.changes import read_records
from upstation.catalog.check import gaps, untried_servers
from upstation.catalog.forms import ExportForm
from upstation.catalog.models import CatalogVersion, Part
from upstation.catalog.plausibility import standing_faults
from upstation.catalog.staleness import STALE_AFTER_DAYS, stale_parts
from upstation.catalog.versions import catalog_of, current_version
from upstation.catalog.views.paging import page_of
from upstation.catalog.views.saved import report_saved

STALE_PRICES_SHOWN = 10


@engineer_required
def manage(request: HttpRequest) -> HttpResponse:
    current = current_version()
    catalog = catalog_of(current.pk)
    context = {
        "version": current,
        "catalog": catalog,
        "on_sale": Part.objects.filter(retired=False).count(),
        "gaps": gaps(catalog),
        "untried": untried_servers(catalog),
        "faults": standing_faults(read_records()),
        "stale_count": stale_parts().count(),
        "stale": stale_parts().order_by("price_date", "sku")[:STALE_PRICES_SHOWN],
        "stale_after_days": STALE_AFTER_DAYS,
        "export_form": ExportForm(),
    }
    return render(request, "catalog/staff/manage.html", context)


@engineer_required
def versions(request: HttpRequest) -> HttpResponse:
    current_version()
    newest_first = CatalogVersion.objects.select_related("author").order_by("-pk")
    return render(request, "catalog/staff/history.html", {"page": page_of(request, newest_first)})


@engineer_required
def version(request: HttpRequest, pk: int) -> HttpResponse:
    shown = get_object_or_404(CatalogVersion, pk=pk)
    page = page_of(request, history.large_moves_first(history.changes_of(shown)))
    context = {
        "version": shown,
        "page": page,
        "entries": [history.described(change) for change in page],
        "why_not": history.why_not_undoable(shown),
    }
    return render(request, "catalog/staff/version.html", context)


@administrator_required
@require_POST
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        report_saved(request, history.undo(get_object_or_404(CatalogVersion, pk=pk), signed_in_user(request)))
    except history.UndoError as error:
        messages.error(request, f"Nothing was undone. {error}")
        return redirect("catalog:version", pk)
    return redirect("catalog:history")
