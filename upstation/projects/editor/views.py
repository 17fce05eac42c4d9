"""A pane is one address for the page, and one beside it that the open page saves to and follows."""

from functools import partial
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_http_methods, require_safe

from upstation.accounts.access import engineer_required
from upstation.catalog.versions import catalog_by_digest
from upstation.projects.access import Access, by_staff
from upstation.projects.answers.asked import Questionnaire
from upstation.projects.editor.panes import PANES, Pane
from upstation.projects.editor.reading import field_for, read_posted
from upstation.projects.models import Scenario
from upstation.projects.services.saving import Conflict, SaveRefusedError, save

MAX_VERSION = 2**31 - 1


class Envelope(forms.Form):
    """`base` is the version that the posted fields were showing, and `seen` that of the page's others."""

    base = forms.IntegerField(min_value=0, max_value=MAX_VERSION)
    seen = forms.IntegerField(min_value=0, max_value=MAX_VERSION)
    tab = forms.SlugField(max_length=32)
    turn = forms.IntegerField(min_value=0, max_value=MAX_VERSION, required=False)


def questions_of(scenario: Scenario) -> Questionnaire:
    return Questionnaire(scenario.answers, catalog_by_digest(scenario.catalog_version.digest))


def _shape(questions: Questionnaire) -> list[object]:
    """All that the design's form shows besides the answers themselves."""
    titles = [questions.title(workload) for workload in questions.workloads]
    return [*titles, *((asked.key, asked.default) for asked in questions)]


def _conflict_words(key: str, conflict: Conflict, questions: Questionnaire) -> str:
    theirs = field_for(key, questions).say(conflict.theirs)
    did = "cleared this" if conflict.theirs is None else f"changed this to {theirs}"
    return f"{conflict.who} {did} first. Yours isn’t saved yet."


def _state(access: Access, pane: Pane, questions: Questionnaire, *, whole: bool) -> dict[str, Any]:
    context = pane.context(access, questions)
    parts = ["projects/editor/figures.html", f"{pane.template}#results"]
    if whole:
        parts.append(f"{pane.template}#inputs")
    regions = [render_to_string(part, context) for part in parts]
    return {"version": access.scenario.version, "regions": regions, "whole": whole}


def _save(request: HttpRequest, access: Access, pane: Pane) -> HttpResponse:
    envelope = Envelope(request.POST)
    if not envelope.is_valid():
        return JsonResponse({"refusal": "That save couldn't be read. Reload the page."}, status=400)
    scenario, (base, seen, tab, turn) = access.scenario, envelope.cleaned_data.values()
    write = partial(save, scenario, author=access.user, tab=tab, turn=turn or 0)
    before = questions_of(scenario)
    posted = read_posted(request.POST.dict(), scenario, before)
    conflicts: dict[str, Conflict] = {}
    try:
        conflicts = write(posted.typed, base=base).conflicts
        write(posted.commanded, base=scenario.version)
    except SaveRefusedError as error:
        posted.errors |= dict.fromkeys(posted.typed or ["refused"], str(error))
    after = questions_of(scenario)
    others_wrote = scenario.revisions.filter(number__gt=seen).exclude(tab=tab).exists()
    reply = _state(access, pane, after, whole=pane.always_whole) | {
        "errors": posted.errors,
        "conflicts": {key: _conflict_words(key, conflict, after) for key, conflict in conflicts.items()},
        "behind": others_wrote or bool(posted.commanded) or _shape(before) != _shape(after),
    }
    return JsonResponse(reply)


@require_safe
def page(request: HttpRequest, access: Access, pane: str) -> HttpResponse:
    return render(request, PANES[pane].template, PANES[pane].context(access, questions_of(access.scenario)))


def _is_current(scenario: int, seen: str | None) -> bool:
    versions = Scenario.objects.filter(pk=scenario).order_by().values_list("version", flat=True)
    return any(seen == str(version) for version in versions)


@engineer_required
@require_http_methods(["GET", "POST"])
def live(request: HttpRequest, scenario: int, pane: str) -> HttpResponse:
    # Every open editor asks this each second, so the usual answer reads no more than the version.
    if request.method == "GET" and _is_current(scenario, request.GET.get("seen")):
        return HttpResponse(status=204)
    access = by_staff(request, scenario=scenario)
    if request.method == "POST":
        return _save(request, access, PANES[pane])
    return JsonResponse(_state(access, PANES[pane], questions_of(access.scenario), whole=True))
