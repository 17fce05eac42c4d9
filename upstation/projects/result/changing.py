"""Changes made on the result page itself: adopting an offer, changing an answer, and undoing either."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from sizing.documents.buying.offers import offers_of
from upstation.catalog.versions import catalog_by_digest
from upstation.projects.access import Access, by_link
from upstation.projects.answers.asked import Questionnaire
from upstation.projects.answers.forms import AnswersForm
from upstation.projects.answers.keys import merged
from upstation.projects.answers.requirement import as_answers
from upstation.projects.forms import whole_number
from upstation.projects.models import Revision
from upstation.projects.outcome import outcome_of
from upstation.projects.result.movers import may_move
from upstation.projects.result.views import decision_page
from upstation.projects.services.saving import SaveRefusedError, own_last_change, save

_STALE = "The design has changed since that page was drawn. This is the latest."


def _save(
    request: HttpRequest, access: Access, changes: dict[str, Any] | None, base: int, *, on_the_spot: bool
) -> HttpResponse:
    """`changes` are None where what was pressed no longer holds."""
    page = reverse("projects:result", args=[access.token])
    try:
        saved = None if changes is None else save(access.scenario, changes, base=base, together=True)
    except SaveRefusedError as error:
        messages.error(request, str(error))
        return redirect(page)
    if saved is None or saved.conflicts:
        messages.warning(request, _STALE)
        return redirect(page)
    changed = f"?changed={saved.version}{'&by=answer' * on_the_spot}" if saved.changed else ""
    return redirect(page + changed + "#answers" * on_the_spot)


def _is_current(request: HttpRequest, access: Access) -> bool:
    return request.POST.get("version") == str(access.scenario.version)


@require_POST
def adopt(request: HttpRequest, token: str) -> HttpResponse:
    """Takes a build, a remedy, a saving, another platform or the box on offer as the design."""
    access = by_link(token, edit=True)
    scenario, design = access.scenario, outcome_of(access.scenario).design
    offer = offers_of(design).get(request.POST.get("adopt", "")) if design else None
    changes = as_answers(offer.patch, scenario.answers) if offer and _is_current(request, access) else None
    return _save(request, access, changes, scenario.version, on_the_spot=False)


@require_POST
def undo(request: HttpRequest, token: str) -> HttpResponse:
    access = by_link(token, edit=True)
    before, keys = own_last_change(access.scenario)
    changes = (
        {key: before.answers.get(key) for key in keys} if before and _is_current(request, access) else None
    )
    return _save(request, access, changes, access.scenario.version, on_the_spot="on_the_spot" in request.POST)


@require_POST
def answer(request: HttpRequest, token: str) -> HttpResponse:
    access = by_link(token, edit=True)
    scenario = access.scenario
    # Only what differs from the page that was drawn has been edited.
    seen = get_object_or_404(scenario.revisions, number=whole_number(request.POST.get("version")))
    questions = Questionnaire(seen.answers, catalog_by_digest(scenario.catalog_version.digest))
    keys = [asked.key for asked in questions if may_move(asked.key) and asked.key in request.POST]
    form = AnswersForm(questions, request.POST, keys)
    changes = form.changes()
    if changes and form.is_valid():
        trial = Revision(answers=merged(scenario.answers, changes), catalog_version=scenario.catalog_version)
        for error in outcome_of(trial, explain=False).errors[:1]:
            form.add_error(
                error["field"] if error["field"] in changes else next(iter(changes)), error["message"]
            )
    if not form.is_valid():
        return decision_page(request, access, form)
    return _save(request, access, changes, seen.number, on_the_spot=True)
