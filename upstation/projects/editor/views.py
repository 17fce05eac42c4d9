"""A pane is one address for the page, and one beside it that the open page saves to and follows."""

from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_http_methods, require_safe

from upstation.accounts.access import engineer_required
from upstation.catalog.versions import catalog_by_digest
from upstation.projects.access import Access, by_staff, stamp_of
from upstation.projects.answers.asked import Questionnaire
from upstation.projects.editor.folded import margin_context
from upstation.projects.editor.panes import PANES, Pane
from upstation.projects.editor.reading import is_command, names_in, read_posted
from upstation.projects.editor.refusals import conflict_words, error_words
from upstation.projects.forms import whole_number
from upstation.projects.models import Project, Scenario
from upstation.projects.services.saving import Saved, SaveRefusedError, earlier_reply, save, written_by_others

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
    return [*titles, *((asked.key, asked.default, asked.unused) for asked in questions)]


def _state(
    request: HttpRequest, access: Access, pane: Pane, *, shape: list[object] | None = None
) -> dict[str, Any]:
    """All that the open page needs. The design's form is left out if the page has it in this `shape`."""
    scenario, questions, sent = access.scenario, questions_of(access.scenario), request.POST or request.GET
    theirs = written_by_others(scenario, whole_number(sent.get("seen")), sent.get("tab", ""))
    context = pane.context(access, questions)
    context["csrf_token"] = get_token(request)
    if "margin" in request.GET:
        context |= margin_context(scenario, context["quote"])
    parts = ["projects/editor/figures.html", f"{pane.template}#results", "projects/staff/heading.html"]
    if whole := pane.always_whole or bool(theirs) or shape != _shape(questions):
        parts.append(f"{pane.template}#inputs")
    return {
        "version": scenario.version,
        "stamp": access.stamp,
        "theirs": list(theirs),
        "regions": [render_to_string(part, context) for part in parts],
        "whole": whole,
    }


def _write(access: Access, data: dict[str, Any], questions: Questionnaire, **page: Any) -> Saved:
    posted, names = read_posted(data, access.scenario, questions), names_in(data)
    together, errors = any(map(is_command, names)), posted.errors
    # Past a limit, the fields go back to what they were. Failing that, the refusal alone is recorded.
    for changes in (posted.changes, posted.earlier, {}):
        try:
            return save(
                access.scenario, changes, author=access.user, together=together, errors=errors, **page
            )
        except SaveRefusedError as error:
            errors = dict.fromkeys(names, str(error)) | errors
    raise Http404


def _save(request: HttpRequest, access: Access, pane: Pane) -> HttpResponse:
    envelope, data = Envelope(request.POST), request.POST.dict()
    if not envelope.is_valid():
        return JsonResponse({"refusal": "That save couldn't be read. Reload the page."}, status=400)
    base, seen, tab, turn = envelope.cleaned_data.values()
    before, names = questions_of(access.scenario), names_in(data)
    # The page has the form as it stands here only if nothing has been saved since it last heard.
    shape = _shape(before) if seen == access.scenario.version and not any(map(is_command, names)) else None
    saved = earlier_reply(access.scenario, tab, turn or 0) or _write(
        access, data, before, base=base, tab=tab, turn=turn or 0
    )
    # Read again in one query, so that the stamp tells of exactly what is drawn.
    access = by_staff(request, scenario=access.scenario.pk)
    fields, after = access.scenario.fields, questions_of(access.scenario)
    reply = {
        "judged": saved.version,
        "errors": error_words(saved, fields, after),
        "conflicts": conflict_words(saved, names, fields, after),
    }
    return JsonResponse(reply | _state(request, access, pane, shape=shape))


@require_safe
def page(request: HttpRequest, access: Access, pane: str) -> HttpResponse:
    return render(request, PANES[pane].template, PANES[pane].context(access, questions_of(access.scenario)))


@engineer_required
@require_http_methods(["GET", "POST"])
def live(request: HttpRequest, scenario: int, pane: str) -> HttpResponse:
    if request.method == "POST":
        return _save(request, by_staff(request, scenario=scenario), PANES[pane])
    # Every open editor asks this each second, so the usual answer reads one column.
    changed_at = Project.objects.filter(scenarios=scenario).values_list("updated_at", flat=True)
    if request.GET.get("stamp", "") in map(stamp_of, changed_at):
        return HttpResponse(status=204)
    return JsonResponse(_state(request, by_staff(request, scenario=scenario), PANES[pane]))
