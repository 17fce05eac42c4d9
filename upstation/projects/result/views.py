from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from sizing.documents.buying.builds import shown_builds
from sizing.documents.buying.offers import ways_to_spend_less
from sizing.documents.buying.steps import steps_view
from sizing.documents.sections.view import design_view
from sizing.engine.choice.alternatives import SHORTLIST
from sizing.engine.design.result import Design
from sizing.engine.size import price_against_load
from upstation.catalog.versions import catalog_by_digest
from upstation.projects.access import Access, by_link
from upstation.projects.answers.asked import Questionnaire
from upstation.projects.answers.forms import AnswersForm
from upstation.projects.answers.keys import split_key
from upstation.projects.answers.requirement import requirement_from
from upstation.projects.forms import whole_number
from upstation.projects.outcome import Outcome, last_complete
from upstation.projects.result.decision import (
    against_budget,
    obstacles,
    open_questions,
    passed_over,
    ways_into_budget,
)
from upstation.projects.result.movers import movers_of
from upstation.projects.result.parts import PART_NAMES, parts_of
from upstation.projects.services.saving import own_last_change
from upstation.projects.staleness import retired_parts
from upstation.projects.wizard.estimate import estimate_of

Context = dict[str, Any]


def _shared(access: Access, outcome: Outcome) -> Context:
    context: Context = {"access": access, "outdated": bool(outcome.errors)}
    if access.can_edit and not outcome.errors:
        context["adopt_url"] = reverse("projects:adopt", args=[access.token])
    if design := outcome.design:
        view = design_view(design, outcome.quote)
        context |= {"design": design, "quote": outcome.quote, "view": view, "parts": parts_of(view)}
        context["estimate"] = estimate_of(outcome)
    return context


def _answer_fields(access: Access, design: Design, keep: list[str], sent: AnswersForm | None) -> list[Any]:
    """Each with its label and what it would do to the price."""
    scenario = access.scenario
    questions = Questionnaire(scenario.answers, catalog_by_digest(scenario.catalog_version.digest))
    movers = movers_of(scenario, design, keep)
    form = AnswersForm(questions, keys=[each.key for each in movers])
    fields = []
    for mover in movers:
        workload_id = split_key(mover.key)[0]
        subject = questions.title(workload_id) if workload_id and len(questions.workloads) > 1 else ""
        field = (sent if sent and mover.key in sent.fields else form)[mover.key]
        fields.append((field, subject, mover.hints))
    return fields


def decision_page(request: HttpRequest, access: Access, refused: AnswersForm | None = None) -> HttpResponse:
    scenario = access.scenario
    outcome = last_complete(scenario, shortlist=True)
    context = _shared(access, outcome)
    if (design := outcome.design) and outcome.quote:
        context |= {
            "builds": shown_builds(design),
            "obstacles": obstacles(design),
            "unsure": open_questions(design),
            "over_budget": ways_into_budget(design),
            "passed_over": (cheaper := passed_over(design)),
            "savings": [
                way for way in ways_to_spend_less(design) if not cheaper or way[0] not in cheaper.changes
            ],
            "retired": retired_parts(scenario, design),
        }
    if design and outcome.quote and not outcome.errors:
        catalog = catalog_by_digest(scenario.catalog_version.digest)
        asked = requirement_from(scenario.answers, catalog)
        context["budget"] = against_budget(outcome.quote, asked.budget_usd) if design.pools else None
        context["budget_usd"] = asked.budget_usd
        if design.buildable and design.deployment == "cluster":
            context["steps"] = steps_view(price_against_load(asked, catalog), asked)
        if access.can_edit:
            is_fresh = whole_number(request.GET.get("changed")) == scenario.version
            before, changed = own_last_change(scenario) if is_fresh else (None, [])
            keep = list(refused.errors) if refused else changed
            context["fields"] = _answer_fields(access, design, keep, refused)
            context |= {"before": before, "on_the_spot": request.GET.get("by") == "answer"}
    return render(request, "projects/result/page.html", context, status=422 if refused else 200)


@never_cache
@require_safe
def result(request: HttpRequest, token: str) -> HttpResponse:
    return decision_page(request, by_link(token))


@never_cache
@require_safe
def design_part(request: HttpRequest, token: str, part: str) -> HttpResponse:
    access, whole = by_link(token), request.GET.get("platforms") == "all"
    outcome = last_complete(access.scenario, shortlist=not whole)
    context = _shared(access, outcome)
    # A part that this design lacks may be back with the next change, so its page stays.
    if part not in (*context.get("parts", ()), *PART_NAMES):
        raise Http404
    if "adopt_url" in context:
        context["ownership_url"] = reverse("projects:details", args=[token, "ownership"]) + "?next=result"
    if (
        part == "alternatives"
        and outcome.design
        and not whole
        and len(outcome.design.alternatives) == SHORTLIST
    ):
        every = last_complete(access.scenario).design
        context["more_platforms"] = len(every.alternatives) - SHORTLIST if every else 0
    return render(request, "projects/result/part.html", context | {"only": part})
