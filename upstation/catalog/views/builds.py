from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.words import dollars
from sizing.engine.design.bill import GROUP_NAMES
from sizing.engine.design.result import Design
from sizing.engine.request.requirement import Requirement
from sizing.engine.size import size
from sizing.engine.values import RequestError, parse
from upstation.accounts.models import Company
from upstation.catalog.builds import Build, builds_on_offer
from upstation.catalog.public.terms import price_terms
from upstation.catalog.versions import current_catalog


class SizedBuild(NamedTuple):
    slug: str
    build: Build
    design: Design
    total: str
    subtotals: dict[str, str]


@once_per_catalog
def _sized_builds(catalog: Catalog) -> list[SizedBuild]:
    sized = []
    for slug, build in builds_on_offer(catalog).items():
        try:
            design = size(parse(Requirement, build.request), catalog)
        except RequestError:
            continue
        subtotals = {GROUP_NAMES[group]: dollars(usd) for group, usd in design.bom.subtotals.items() if usd}
        sized.append(SizedBuild(slug, build, design, dollars(design.bom.total), subtotals))
    return sized


@require_safe
def builds(request: HttpRequest) -> HttpResponse:
    catalog = current_catalog()
    context = {"builds": _sized_builds(catalog), "terms": price_terms(catalog, Company.current().region)}
    return render(request, "catalog/builds.html", context)
