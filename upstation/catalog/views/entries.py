"""The administrator's pages for parts, AI models and conventions. Nothing is deleted: it is retired."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from sizing.engine.catalog.snapshot import PART_KINDS
from upstation.accounts.access import administrator_required, signed_in_user
from upstation.catalog.changes import PLANNING_KEY, StaleError, read_records, save
from upstation.catalog.editing import describe, table_of
from upstation.catalog.forms import EntryForm
from upstation.catalog.history import large_move
from upstation.catalog.kinds import in_sentence, kind_choices, name_of
from upstation.catalog.models import AiModel, Part
from upstation.catalog.staleness import oldest_fresh_date, stale_parts
from upstation.catalog.versions import current_version
from upstation.catalog.views.paging import page_of
from upstation.catalog.views.saved import report_saved

_LISTS = {"part": "catalog:parts", "ai_model": "catalog:ai_models", "planning": "catalog:conventions"}


@administrator_required
def index(request: HttpRequest) -> HttpResponse:
    return redirect("catalog:manage")


def _search(request: HttpRequest, key_name: str) -> Q:
    found = Q()
    for word in request.GET.get("q", "")[:200].split()[:10]:
        found &= Q(name__icontains=word) | Q(**{f"{key_name}__icontains": word})
    return found


@administrator_required
def parts(request: HttpRequest) -> HttpResponse:
    current_version()
    views = {"stale": stale_parts(), "retired": Part.objects.filter(retired=True)}
    rows = views.get(request.GET.get("show", ""), Part.objects.all()).filter(_search(request, "sku"))
    if request.GET.get("kind") in PART_KINDS:
        rows = rows.filter(kind=request.GET["kind"])
    page = page_of(request, rows.order_by("pk"))
    context = {
        "page": page,
        "rows": [(part, name_of(part.kind)) for part in page],
        "kinds": kind_choices(),
        "fresh_from": oldest_fresh_date(),
    }
    return render(request, "catalog/staff/parts.html", context)


@administrator_required
def ai_models(request: HttpRequest) -> HttpResponse:
    current_version()
    rows = AiModel.objects.filter(_search(request, "slug")).order_by("slug")
    return render(request, "catalog/staff/ai_models.html", {"page": page_of(request, rows)})


def _saved(request: HttpRequest, form: EntryForm) -> bool:
    if not (form.is_valid() and form.change):
        return False
    if not form.change.fields:
        messages.info(request, "Nothing had changed, so nothing was saved.")
        return True
    try:
        report_saved(request, save([form.change], signed_in_user(request), describe(form.change)))
    except StaleError:
        form.add_error(None, "Somebody else saved this at the same moment. Save again.")
        return False
    if warning := large_move(form.change):
        messages.warning(request, f"{warning}. If that was a slip, undo it.")
    return True


def _edit(request: HttpRequest, kind: str, key: str | None, title: str) -> HttpResponse:
    current_version()
    form = EntryForm(request.POST if request.method == "POST" else None, kind, key, read_records())
    back = _LISTS[table_of(kind)]
    if _saved(request, form):
        return redirect(back)
    context = {"form": form, "title": title, "back": back, "kind": name_of(kind)}
    return render(request, "catalog/staff/entry.html", context)


@administrator_required
def add_part(request: HttpRequest) -> HttpResponse:
    kind = request.GET.get("kind", "")
    if kind not in PART_KINDS:
        kinds = [(kind, name_of(kind)) for kind in PART_KINDS]
        return render(request, "catalog/staff/choose_kind.html", {"kinds": kinds})
    return _edit(request, kind, None, f"New {in_sentence(name_of(kind))}")


@administrator_required
def change_part(request: HttpRequest, pk: int) -> HttpResponse:
    part = get_object_or_404(Part, pk=pk)
    return _edit(request, part.kind, part.sku, part.name)


@administrator_required
def add_ai_model(request: HttpRequest) -> HttpResponse:
    return _edit(request, "ai_model", None, "New AI model")


@administrator_required
def change_ai_model(request: HttpRequest, pk: int) -> HttpResponse:
    model = get_object_or_404(AiModel, pk=pk)
    return _edit(request, "ai_model", model.slug, model.name)


@administrator_required
def conventions(request: HttpRequest) -> HttpResponse:
    return _edit(request, "planning", PLANNING_KEY, "Planning conventions")
