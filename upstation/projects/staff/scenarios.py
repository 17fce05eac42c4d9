"""A project's scenarios side by side."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from upstation.accounts.access import signed_in_user
from upstation.catalog.models import without_bulk
from upstation.projects.access import Access, by_staff
from upstation.projects.comparison import Column, compare
from upstation.projects.forms import one_line, whole_number
from upstation.projects.models import Scenario
from upstation.projects.outcome import outcome_of
from upstation.projects.services import scenarios
from upstation.projects.services.saving import SaveRefusedError


class NameForm(forms.Form):
    name = forms.CharField(max_length=60)


@require_safe
def side_by_side(request: HttpRequest, access: Access) -> HttpResponse:
    project = access.project
    found = project.scenarios.select_related("catalog_version").defer(*without_bulk("catalog_version"))
    shown = sorted(found, key=lambda scenario: scenario.pk != project.main_id)
    outcomes = [outcome_of(scenario) for scenario in shown]
    columns = [Column(s.name, s, o.design, o.quote) for s, o in zip(shown, outcomes, strict=True)]
    comparison = compare(columns)
    context = {
        "access": access,
        "tab": "scenarios",
        "comparison": comparison,
        "cards": list(zip(shown, outcomes, comparison.totals, strict=True)),
        "has_room": len(shown) < scenarios.MAX_SCENARIOS,
    }
    return render(request, "projects/staff/scenarios.html", context)


def _carry_out(request: HttpRequest, scenario: Scenario) -> Scenario | None:
    """Gives the new scenario, if it made one."""
    sent, user, form = request.POST, signed_in_user(request), NameForm(request.POST)
    name = one_line(form.cleaned_data["name"]) if form.is_valid() else ""
    match sent.get("action"):
        case "copy":
            return scenarios.copy_scenario(scenario, name, user)
        case "rename" if name:
            scenarios.rename_scenario(scenario, name, seen=sent.get("seen-name", ""))
        case "rename":
            messages.error(request, "A scenario needs a name of 1 to 60 characters.")
        case "make-main":
            scenarios.make_main(scenario, user, seen=sent.get("seen-main", ""))
            messages.success(request, f"{scenario.name} is now the main design, which the customer sees.")
        case "delete":
            scenarios.delete_scenario(scenario, base=whole_number(sent.get("version")))
            messages.success(request, f"{scenario.name} is deleted.")
        case _:
            raise Http404
    return None


@require_POST
def act(request: HttpRequest, access: Access) -> HttpResponse:
    try:
        if added := _carry_out(request, access.scenario):
            return redirect(added)
    except SaveRefusedError as error:
        messages.error(request, str(error))
    return redirect("projects:scenarios", by_staff(request, project=access.project.pk).scenario.pk)
