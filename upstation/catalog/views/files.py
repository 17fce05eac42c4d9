"""Import and export."""

from collections.abc import Iterator
from datetime import timedelta

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header

from upstation.accounts.access import administrator_required, engineer_required, signed_in_user
from upstation.catalog.changes import Records, StaleError, catalog_after, read_records, save
from upstation.catalog.check import new_gaps
from upstation.catalog.forms import ExportForm, UploadForm
from upstation.catalog.history import described, large_move, large_moves_first
from upstation.catalog.models import Upload
from upstation.catalog.sheets.export import WRITERS
from upstation.catalog.sheets.grid import MAX_BYTES, TOO_LARGE, FileError
from upstation.catalog.sheets.importing import plan_import
from upstation.catalog.sheets.matching import OFFERED, read_answers, remember_match, title_of
from upstation.catalog.sheets.plan import DATE_ORDERS, DECIMAL_MARKS, Heading, Options, Plan
from upstation.catalog.versions import current_catalog, current_version
from upstation.catalog.views.paging import page_of
from upstation.catalog.views.saved import report_saved
from upstation.core.errors import problem

UPLOADS_KEPT = timedelta(days=1)
CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


@engineer_required
def export(request: HttpRequest) -> HttpResponse:
    form = ExportForm(request.GET)
    if not form.is_valid():
        return problem(request, 400, "There is no such export", "Choose one on the Manage catalog page.")
    current_version()
    only, extension = form.cleaned_data["only"], form.cleaned_data["format"] or "xlsx"
    name = f"{only or 'catalog'}-{timezone.localdate()}.{extension}"
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(WRITERS[extension](read_records(), only), CONTENT_TYPES[extension], headers=headers)


@administrator_required
def upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        file = form.cleaned_data["file"]
        if file.size <= MAX_BYTES:
            Upload.objects.filter(created_at__lt=timezone.now() - UPLOADS_KEPT).delete()
            kept = Upload.objects.create(
                author=signed_in_user(request), name=file.name[-120:], content=file.read()
            )
            return redirect("catalog:preview", kept.pk)
        form.add_error("file", TOO_LARGE)
    return render(request, "catalog/staff/upload.html", {"form": form})


def _options(request: HttpRequest) -> Options:
    decimal, dates = request.GET.get("decimal", ""), request.GET.get("dates", "")
    return Options(
        decimal=decimal if decimal in DECIMAL_MARKS else "",
        dates=dates if dates in DATE_ORDERS else "",
        skip_unknown="skip_unknown" in request.GET,
        columns=read_answers(request.GET.getlist("column")),
    )


def _applied(request: HttpRequest, plan: Plan, kept: Upload) -> bool:
    if plan.doubts and "confirmed" not in request.POST:
        messages.warning(request, "Nothing was imported. Confirm the unlikely figures, or correct the file.")
        return False
    try:
        if not (plan.is_sound and plan.changes and request.POST.get("plan") == plan.fingerprint):
            raise StaleError
        version = save(plan.changes, signed_in_user(request), plan.summary(kept.name))
    except StaleError:
        messages.warning(
            request, "The catalog has changed since that preview. Here is what the file does now."
        )
        return False
    remember_match(plan)
    kept.delete()
    report_saved(request, version)
    return True


def _column_choices(plan: Plan) -> Iterator[tuple[Heading, list[tuple[str, str, bool]]]]:
    """Each heading with its options: the value to send, the label, and whether it is the chosen one."""
    likely_key = max(plan.headings.values(), key=lambda heading: heading.parts, default=None)
    has_key = any(heading.name == "sku" for heading in plan.headings.values())
    for key, heading in plan.headings.items():
        chosen = "sku" if heading is likely_key and heading.parts and not has_key else heading.name
        # An address has little room, so a column that would be left out anyway sends nothing.
        needs_saying = heading.name or key in plan.asked or plan.matches.get(key) is not None
        options = [(f"{key}=" if needs_saying else "", "Leave it out", not chosen)]
        options += [(f"{key}={name}", title_of(name), name == chosen) for name in OFFERED]
        if key in plan.asked:
            options = [("", "Choose…", True), *((value, label, False) for value, label, _ in options)]
        yield heading, options


def _what_it_does(request: HttpRequest, plan: Plan, records: Records) -> dict[str, object]:
    if not (plan.is_sound and plan.changes):
        return {}
    page = page_of(request, large_moves_first(plan.changes))
    return {
        "page": page,
        "entries": [described(change) for change in page],
        "large_moves": sum(bool(large_move(change)) for change in plan.changes),
        "gaps": new_gaps(current_catalog(), catalog_after(records, plan.changes)),
    }


@administrator_required
def preview(request: HttpRequest, pk: int) -> HttpResponse:
    kept = Upload.objects.filter(pk=pk, author=signed_in_user(request)).first()
    if kept is None:
        messages.info(request, "That file has already been imported, or its preview has expired.")
        return redirect("catalog:history")
    current_version()
    records, options = read_records(), _options(request)
    try:
        plan = plan_import(bytes(kept.content), records, options)
    except FileError as error:
        context = {"form": UploadForm(), "file_name": kept.name, "refusal": error}
        return render(request, "catalog/staff/upload.html", context)
    if request.method == "POST":
        return redirect("catalog:manage" if _applied(request, plan, kept) else request.get_full_path())
    page = {"file_name": kept.name, "plan": plan, "options": options, **_what_it_does(request, plan, records)}
    return render(request, "catalog/staff/preview.html", page | {"columns": list(_column_choices(plan))})
