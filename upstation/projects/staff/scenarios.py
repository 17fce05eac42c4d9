"""A project's scenarios side by side."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from upstation.accounts.access import signed_in_user
from upstation.catalog.models import without_bulk
from upstation.projects.access import Access
from upstation.projects.comparison import Column, compare
from upstation.projects.forms import one_line
from upstation.projects.models import Scenario
from upstation.projects.outcome import outcome_of
from upstation.projects.services.creating import copy_scenario
from upstation.projects.services.scenarios import delete_scenario, make_main

MAX_SCENARIOS = 8


class NameForm(forms.Form):
    name = forms.CharField(max_length=60)


@require_safe
def side_by_side(request: HttpRequest, access: Access) -> HttpResponse:
    project = access.project
    found = project.scenarios.select_related("catalog_version").defer(*without_bulk("catalog_version"))
    scenarios = sorted(found, key=lambda scenario: scenario.pk != project.main_id)
    outcomes = [outcome_of(scenario) for scenario in scenarios]
    columns = [Column(s.name, s, o.design, o.quote) for s, o in zip(scenarios, outcomes, strict=True)]
    comparison = compare(columns)
    context = {
        "access": access,
        "tab": "scenarios",
        "comparison": comparison,
        "cards": list(zip(scenarios, outcomes, comparison.totals, strict=True)),
        "has_room": len(scenarios) < MAX_SCENARIOS,
    }
    return render(request, "projects/staff/scenarios.html", context)


def _copy(request: HttpRequest, source: Scenario, name: str) -> HttpResponse:
    existing = source.project.scenarios.count()
    if existing >= MAX_SCENARIOS:
        messages.error(request, f"A project holds {MAX_SCENARIOS} scenarios at most. Delete one first.")
        return redirect("projects:scenarios", source.pk)
    return redirect(copy_scenario(source, name or f"Scenario {existing + 1}", signed_in_user(request)))


@require_POST
def act(request: HttpRequest, access: Access) -> HttpResponse:
    scenario, form = access.scenario, NameForm(request.POST)
    name = one_line(form.cleaned_data["name"]) if form.is_valid() else ""
    match request.POST.get("action"):
        case "copy":
            return _copy(request, scenario, name)
        case "rename" if name:
            Scenario.objects.filter(pk=scenario.pk).update(name=name)
        case "rename":
            messages.error(request, "A scenario needs a name of 1 to 60 characters.")
        case "make-main":
            make_main(scenario)
            messages.success(request, f"{scenario.name} is now the main design, which the customer sees.")
        case "delete":
            if delete_scenario(scenario):
                messages.success(request, f"{scenario.name} is deleted.")
            else:
                messages.error(request, "The main design can't be deleted. Make another one main first.")
        case _:
            raise Http404
    return redirect("projects:scenarios", access.project.main_id)
