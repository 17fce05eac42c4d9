"""The public pages. They read the snapshot alone, which holds no costs."""

import hashlib

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import etag, require_safe
from pydantic_core import to_json

from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.prediction.shipped import FITTED
from upstation.accounts.models import Company
from upstation.catalog.public import markdown, method, tables
from upstation.catalog.public.terms import ESTIMATE_MARK, price_terms
from upstation.catalog.versions import current_catalog
from upstation.catalog.views.paging import page_of

MARKDOWN = "text/markdown; charset=utf-8"


def _terms(catalog: Catalog) -> str:
    return f"{price_terms(catalog, Company.current().region)} {ESTIMATE_MARK}"


@once_per_catalog
def _short_tables(catalog: Catalog) -> str:
    return render_to_string("catalog/short_tables.html", {"tables": tables.short_tables(catalog)})


@once_per_catalog
def _json(catalog: Catalog) -> bytes:
    return to_json({**catalog.model_dump(mode="json"), "prediction": FITTED})


@once_per_catalog
def _json_digest(catalog: Catalog) -> str:
    return hashlib.sha256(_json(catalog)).hexdigest()


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    catalog = current_catalog()
    return render(request, "catalog/index.html", {"terms": _terms(catalog), "tables": _short_tables(catalog)})


@require_safe
def one_kind(request: HttpRequest, kind: str) -> HttpResponse:
    catalog = current_catalog()
    entries = tables.on_offer(catalog).get(kind)
    if entries is None:
        raise Http404
    page = page_of(request, entries)
    table = tables.table(kind, list(page), len(entries), full=True)
    return render(request, "catalog/kind.html", {"terms": _terms(catalog), "table": table, "page": page})


@require_safe
def sizing(request: HttpRequest) -> HttpResponse:
    conventions = current_catalog().sizing
    context = {
        "introduction": method.INTRODUCTION,
        "stages": method.stages(conventions),
        "sections": method.conventions_in_force(conventions),
    }
    return render(request, "catalog/sizing.html", context)


@require_safe
@etag(lambda request: _json_digest(current_catalog()))
def catalog_json(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_json(current_catalog()), "application/json", headers={"Cache-Control": "no-cache"})


@require_safe
def index_md(request: HttpRequest) -> HttpResponse:
    return HttpResponse(markdown.catalog_page(current_catalog(), Company.current()), MARKDOWN)


@require_safe
def sizing_md(request: HttpRequest) -> HttpResponse:
    return HttpResponse(markdown.sizing_page(current_catalog()), MARKDOWN)


@require_safe
def llms(request: HttpRequest) -> HttpResponse:
    text = markdown.llms_txt(
        current_catalog(), Company.current(), lambda route: request.build_absolute_uri(reverse(route))
    )
    return HttpResponse(text, "text/plain; charset=utf-8")
