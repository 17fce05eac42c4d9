"""The lists from which a part is pinned, each choice with what it does to the total."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from sizing.engine.catalog.pinnable import on_offer
from sizing.engine.choice.pin_choices import pin_choices, pin_patch
from sizing.engine.request.overrides import PIN_NAMES
from sizing.engine.values import RequestError
from upstation.catalog.versions import catalog_by_digest
from upstation.projects.access import Access
from upstation.projects.answers.asked import AnswerError, Questionnaire
from upstation.projects.answers.overrides import PIN_LABELS
from upstation.projects.answers.requirement import as_answers, requirement_from
from upstation.projects.models import Fields


@require_safe
def choices(request: HttpRequest, access: Access, pin: str) -> HttpResponse:
    if pin not in PIN_NAMES:
        raise Http404
    answers, catalog = access.scenario.answers, catalog_by_digest(access.scenario.catalog_version.digest)
    try:
        requirement = requirement_from(answers, catalog)
        found = pin_choices(requirement, catalog, pin)
    except RequestError:
        return render(request, "projects/editor/pins.html")
    pinned = getattr(requirement.pins, pin)
    now = next(choice.total for choice in found if choice.sku == pinned)
    rows = [
        (each, each.sku == pinned, None if now is None or each.total is None else each.total - now)
        for each in found
    ]
    context = {"pin": pin, "label": PIN_LABELS[pin], "rows": rows}
    return render(request, "projects/editor/pins.html", context)


def pinning(pin: str, sku: str, questions: Questionnaire) -> Fields:
    """The answers that a row's button sets."""
    answers, catalog = questions.answers, questions.catalog
    if pin not in PIN_NAMES or (sku and sku not in on_offer(catalog, pin)):
        raise AnswerError("That choice is no longer on offer.")
    try:
        return as_answers(pin_patch(requirement_from(answers, catalog), catalog, pin, sku or None), answers)
    except RequestError:
        raise AnswerError("Mend the answers that are marked, and choose again.") from None
