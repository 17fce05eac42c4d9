"""Parts of the editor that are drawn only once they are unfolded."""

from decimal import Decimal

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from sizing.documents.buying.builds import shown_builds
from sizing.documents.buying.offers import TOLD_ELSEWHERE, ways_to_spend_less
from sizing.documents.sections.view import design_view
from sizing.quote.adjustments import line_key
from sizing.quote.margin import margins
from sizing.quote.pricing import CUSTOM_GROUP, Quote
from upstation.catalog.versions import costs
from upstation.projects.access import Access
from upstation.projects.commercials import CUSTOM, items_under
from upstation.projects.editor.controls import control
from upstation.projects.models import Scenario
from upstation.projects.outcome import last_complete


@require_safe
def full_design(request: HttpRequest, access: Access) -> HttpResponse:
    outcome = last_complete(access.scenario)
    view = design_view(outcome.design, outcome.quote) if outcome.design else None
    context = {"view": view, "adopt_url": not outcome.errors}
    return render(request, "projects/editor/full_design.html", context)


@require_safe
def choices(request: HttpRequest, access: Access) -> HttpResponse:
    """The builds, remedies and savings, which a live edit doesn't wait for."""
    outcome = last_complete(access.scenario, shortlist=True)
    context: dict[str, object] = {"adopt_url": not outcome.errors}
    if design := outcome.design:
        context |= {
            "builds": shown_builds(design),
            "remedied": [
                each for each in design.findings if each.changes and each.code not in TOLD_ELSEWHERE
            ],
            "savings": ways_to_spend_less(design),
        }
    return render(request, "projects/editor/choices.html", context)


def margin_context(scenario: Scenario, quote: Quote | None) -> dict[str, object]:
    """Costs are in no other response, so a shared screen never holds them until they are asked for."""
    if quote is None:
        return {}
    said = scenario.commercials
    unit_costs, controls = costs(), {}
    for line_id, row in items_under(CUSTOM, said).items():
        key = line_key(CUSTOM_GROUP, line_id)
        controls[key] = control(f"{CUSTOM}{line_id}.cost", said)
        if "cost" in row:
            unit_costs[key] = Decimal(row["cost"])
    found = margins(quote, unit_costs)
    rows = [
        (line, unit_costs.get(line.sku), controls.get(line.key), found.lines.get(line.key))
        for line in (*quote.lines, *quote.optional_lines)
    ]
    return {"margins": found, "margin_rows": rows}
