from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from sizing.documents.sections.view import design_view
from sizing.engine.design.result import Design
from upstation.catalog.versions import catalog_by_digest
from upstation.projects.access import by_link
from upstation.projects.answers.requirement import as_answers
from upstation.projects.models import Scenario
from upstation.projects.outcome import last_complete, outcome_of
from upstation.projects.services.saving import SaveRefusedError, save
from upstation.projects.staleness import retired_parts
from upstation.projects.wizard.estimate import estimate_of
from upstation.projects.wizard.pages.details import BoxPage


def _editing_links(token: str) -> dict[str, str]:
    return {
        "adopt_url": reverse("projects:adopt", args=[token]),
        "ownership_url": reverse("projects:details", args=[token, "ownership"]) + "?next=result",
    }


def _more_platforms(design: Design, scenario: Scenario) -> int:
    shown = {each.server for each in design.alternatives}
    if design.deployment == "cluster" and len(design.pools) == 1:
        shown.add(design.pools[0].server)
    return len(catalog_by_digest(scenario.catalog_version.digest).servers.keys() - shown)


@never_cache
@require_safe
def result(request: HttpRequest, token: str) -> HttpResponse:
    access = by_link(token)
    outcome = last_complete(access.scenario, shortlist=request.GET.get("platforms") != "all")
    context: dict[str, object] = {"access": access, "outdated": bool(outcome.errors)}
    if access.can_edit and not outcome.errors:
        context |= _editing_links(token)
    if design := outcome.design:
        context |= {
            "design": design,
            "estimate": estimate_of(outcome),
            "view": design_view(design, outcome.quote),
            "more_platforms": _more_platforms(design, access.scenario),
            "retired": retired_parts(access.scenario, design),
        }
    return render(request, "projects/result/page.html", context)


@require_POST
def adopt(request: HttpRequest, token: str) -> HttpResponse:
    """Takes another column of the comparison, or the box on offer, as the design."""
    scenario = by_link(token, edit=True).scenario
    design, was_box = outcome_of(scenario).design, BoxPage.applies(scenario.answers)
    columns = design.comparison.columns if design and design.comparison else ()
    column = next((c for c in columns if c.key == request.POST.get("adopt") and c.adopt), None)
    if column is None or column.adopt is None or request.POST.get("version") != str(scenario.version):
        messages.warning(request, "The design has changed since that page was drawn. This is the latest.")
        return redirect("projects:result", token)
    try:
        save(scenario, as_answers(column.adopt, scenario.answers), base=scenario.version)
    except SaveRefusedError as error:
        messages.error(request, str(error))
    else:
        is_new_box = BoxPage.applies(scenario.answers) and not was_box
        more = " Under “Change an answer” you can give its outlet and drives." if is_new_box else ""
        messages.success(request, f"The design is now: {column.name}.{more}")
    return redirect("projects:result", token)
