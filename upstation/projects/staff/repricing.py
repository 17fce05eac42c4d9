"""A draft stays on its catalog version until somebody has seen what today's would change."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from upstation.accounts.access import signed_in_user
from upstation.catalog.versions import current_version
from upstation.projects.access import Access
from upstation.projects.comparison import Column, compare
from upstation.projects.models import Scenario
from upstation.projects.outcome import outcome_of
from upstation.projects.services import saving


def reprice(request: HttpRequest, access: Access) -> HttpResponse:
    scenario, today = access.scenario, current_version()
    shown = f"{scenario.version}-{today.digest}"
    up_to_date = today.digest == scenario.catalog_version.digest
    if request.method == "POST" and not up_to_date:
        if request.POST.get("shown") != shown:
            messages.warning(
                request, "The design or the catalog changed meanwhile. This is the difference now."
            )
            return redirect("projects:reprice", scenario.pk)
        try:
            saving.reprice(scenario, today, signed_in_user(request))
        except saving.SaveRefusedError as error:
            messages.error(request, str(error))
            return redirect("projects:reprice", scenario.pk)
        messages.success(request, "Repriced against today's catalog. History can take it back.")
    if request.method == "POST":
        return redirect(scenario)
    repriced = Scenario(answers=scenario.answers, commercials=scenario.commercials, catalog_version=today)
    old, new = outcome_of(scenario), outcome_of(repriced)
    columns = [
        Column("As it stands", scenario, old.design, old.quote),
        Column("On today’s catalog", repriced, new.design, new.quote),
    ]
    context = {
        "access": access,
        "shown": shown,
        "up_to_date": up_to_date,
        "comparison": compare(columns),
        "errors": new.errors,
    }
    return render(request, "projects/staff/reprice.html", context)
