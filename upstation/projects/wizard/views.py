from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from upstation.catalog.builds import BUILDS, builds_on_offer
from upstation.core.limits import refusal
from upstation.core.middleware import takes_model_files
from upstation.projects.access import by_link
from upstation.projects.answers.asked import Questionnaire
from upstation.projects.answers.requirement import answers_from
from upstation.projects.wizard.asking import Visit, start_afresh
from upstation.projects.wizard.draft import Draft
from upstation.projects.wizard.estimate import estimate_of
from upstation.projects.wizard.pages.details import DetailsPage
from upstation.projects.wizard.review import Review
from upstation.projects.wizard.steps import (
    CHECK,
    ORDER,
    STEPS,
    after,
    back_to_check,
    before,
    by_way_of,
    progress,
    raised,
    step_url,
)

form_methods = require_http_methods(["GET", "HEAD", "POST"])


def _sent(request: HttpRequest) -> tuple[QueryDict | None, Mapping[str, Any] | None]:
    return (request.POST, request.FILES) if request.method == "POST" else (None, None)


def _on_draft(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Gives the view the draft that an edit link opens, in place of its token."""

    @never_cache
    @wraps(view)
    def opened(request: HttpRequest, token: str, **path: str) -> HttpResponse:
        access = by_link(token)
        # A page that was open before a takeover is answered as it stands, so that what was typed stays.
        if not (access.can_edit or (access.holds_edit_link and request.method == "POST")):
            return render(request, "projects/wizard/closed.html", {"access": access}, status=403)
        draft = Draft.of(access, _sent(request)[0])
        return view(request, draft, **path) if draft.is_known else start_afresh(request, draft)

    return opened


def _ask_step(request: HttpRequest, draft: Draft, name: str) -> HttpResponse:
    page = STEPS[name](draft.seen, draft.catalog, *_sent(request))
    returns = request.GET.get("next") == CHECK

    def onward(action: str) -> str:
        token, answers = draft.token, draft.answers
        owed = {*request.GET.getlist("ask"), *raised(draft.seen, answers)}
        if page.stays:
            return f"{step_url(token, name)}{by_way_of(owed) if returns else ''}#{page.anchor}"
        if action.startswith("go:evidence:") and action[12:] in STEPS["load"].subjects(answers):
            return reverse("projects:evidence", args=[token, action[12:]]) + by_way_of(owed) * returns
        if action.startswith("go:") and action[3:] in ORDER:
            return step_url(token, action[3:])
        if returns:
            owed |= {"split"} if action == "no-model" else set()
            return back_to_check(token, name, answers, set() if action == "back" else owed)
        if action == "back":
            return step_url(token, before(name, answers) or name)
        return step_url(token, "split" if action == "no-model" else after(name, answers))

    return Visit(request, draft, page, onward, returns).respond()


def _offer_build(request: HttpRequest, slug: str) -> HttpResponse:
    if slug not in BUILDS:
        raise Http404
    draft = Draft.new()
    if slug not in builds_on_offer(draft.catalog):
        messages.info(request, f"“{BUILDS[slug].title}” is no longer offered. These are.")
        return redirect("catalog:builds")
    draft.seen = answers_from(BUILDS[slug].request)
    outcome = draft.outcome()
    if request.method != "POST":
        review = Review(Questionnaire(draft.answers, draft.catalog))
        context = {"build": BUILDS[slug], "review": review, "estimate": estimate_of(outcome)}
        return render(request, "projects/wizard/build.html", context)
    if refused := refusal(request, "projects"):
        return refused
    draft.save({})
    wants_design = request.POST.get("action") == "design" and outcome.design
    return redirect("projects:result" if wants_design else "projects:check", draft.token)


@takes_model_files
@never_cache
@form_methods
def start(request: HttpRequest) -> HttpResponse:
    """The first question. There is no project until something is answered."""
    if "build" in request.GET:
        return _offer_build(request, request.GET["build"])
    return _ask_step(request, Draft.new(), "models")


@takes_model_files
@form_methods
@_on_draft
def step(request: HttpRequest, draft: Draft, name: str) -> HttpResponse:
    token = draft.token
    if name not in STEPS:
        raise Http404
    # The split stays open to someone who gave only a count, and now wants to say what it is for.
    if name != "split" and not STEPS[name].applies(draft.seen):
        return redirect(step_url(token, after(name, draft.answers)))
    return _ask_step(request, draft, name)


@form_methods
@_on_draft
def details(request: HttpRequest, draft: Draft, section: str) -> HttpResponse:
    token = draft.token
    try:
        page = DetailsPage(section, draft.seen, draft.catalog, *_sent(request))
    except KeyError:
        raise Http404 from None
    if not page.fields:
        return redirect("projects:check", token)

    def onward(action: str) -> str:
        owed = raised(draft.seen, draft.answers)
        if request.GET.get("next") == "result" and not owed:
            if section == "ownership":
                return reverse("projects:design_part", args=[token, section])
            return reverse("projects:result", args=[token])
        return back_to_check(token, section, draft.answers, owed)

    return Visit(request, draft, page, onward, returns=True).respond()


@require_safe
@_on_draft
def check(request: HttpRequest, draft: Draft) -> HttpResponse:
    token = draft.token
    review, outcome = Review(Questionnaire(draft.answers, draft.catalog), token), draft.outcome()
    context = {
        "draft": draft,
        "review": review,
        "estimate": estimate_of(outcome),
        "faults": review.faults(outcome.errors),
        "progress": progress(CHECK, token, draft.answers),
    }
    return render(request, "projects/wizard/check.html", context)
