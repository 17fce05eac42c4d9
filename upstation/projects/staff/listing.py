"""The inbox and the project list."""

import re
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import Case, Count, Q, QuerySet, Sum, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from upstation.accounts.access import engineer_required, signed_in_user
from upstation.accounts.models import User
from upstation.projects.forms import whole_number
from upstation.projects.models import Project, Status
from upstation.projects.models.project import IN_INBOX
from upstation.projects.models.stored import dollars_of
from upstation.projects.services.creating import create_project

PAGE_SIZE = 25
# Adding up more projects than this would hold up the page, so their totals follow it.
LISTED_AT_ONCE, FOUND_AT_ONCE = 1000, 100
# Words that are in more projects than this fill a page sooner by reading from the newest.
RARE_PROJECTS = 700
MAX_SEARCH_WORDS = 8
# A number is found wherever it stands, as in "Re: Q-2026-00001 revision 2" or a file's name.
PROJECT_NUMBER = re.compile(r"(?<![a-z\d])q[- ]?\d{4}[- ](\d{1,9})|^(?:project |#)?(\d{1,9})$", re.ASCII)
# "llama70b" is two words, and "h200" is one.
BETWEEN_WORDS = re.compile(r"\s+|(?<=[a-z]{3})(?=\d)")


class FilterForm(forms.Form):
    show = forms.ChoiceField(choices=[("inbox", "Inbox"), ("archived", "Archived")], required=False)
    q = forms.CharField(
        label="Search",
        max_length=200,
        required=False,
        widget=forms.SearchInput({"placeholder": "Project, company, contact or number"}),
    )
    status = forms.ChoiceField(choices=[("", "Any"), *Status.choices, ("expired", "Expired")], required=False)
    owner = forms.ChoiceField(required=False)

    def __init__(self, *args: Any, user: User) -> None:
        super().__init__(*args)
        people = [(str(person.pk), "Me" if person == user else str(person)) for person in User.objects.all()]
        self.fields["owner"].choices = [("", "Anyone"), ("none", "Nobody yet"), *people]  # type: ignore[attr-defined]


def _searched(text: str, wanted: Q) -> QuerySet[Project]:
    text = text.casefold()
    words, number = BETWEEN_WORDS.split(text)[:MAX_SEARCH_WORDS], PROJECT_NUMBER.search(text)
    matches = Q(*(Q(search_text__contains=word) for word in words))
    if number:
        matches |= Q(pk=int(number[1] or number[2]))
    # Inside a CASE the filters tempt SQLite with no index: one pass through the table is quicker.
    scan = Project.objects.filter(matches, Case(When(wanted, then=True), default=False))
    few = list(scan.values_list("pk", flat=True)[: RARE_PROJECTS + 1])
    return Project.objects.filter(Q(pk__in=few) if len(few) <= RARE_PROJECTS else wanted & matches)


def _with_status(status: str) -> Q:
    today = timezone.localdate()
    if status == "expired":
        return Q(status=Status.ISSUED, valid_until__lt=today)
    return Q(status=status, valid_until__gte=today) if status == Status.ISSUED else Q(status=status)


def _filtered(chosen: dict[str, str]) -> QuerySet[Project]:
    show = chosen.get("show")
    wanted = IN_INBOX if show == "inbox" else Q(archived__in=[show == "archived"])
    if status := chosen.get("status"):
        wanted &= _with_status(status)
    if owner := chosen.get("owner"):
        wanted &= Q(owner=None if owner == "none" else int(owner))
    projects = _searched(chosen["q"], wanted) if chosen.get("q") else Project.objects.filter(wanted)
    return projects.order_by("quote_requested_at" if show == "inbox" else "-updated_at")


def _totals(projects: QuerySet[Project], most: int | None = None) -> dict[str, Any]:
    """Of all of them, or of any `most`."""
    found = (
        projects.order_by().values("total_cents")[:most].aggregate(count=Count("*"), cents=Sum("total_cents"))
    )
    return {"count": found["count"], "value": dollars_of(int(found["cents"] or 0))}


@engineer_required
@require_safe
def project_list(request: HttpRequest) -> HttpResponse:
    form = FilterForm(request.GET, user=signed_in_user(request))
    form.is_valid()
    projects, number = _filtered(form.cleaned_data), whole_number(request.GET.get("page")) or 1
    at_once = FOUND_AT_ONCE if form.cleaned_data.get("q") else LISTED_AT_ONCE
    most = None if "totals" in request.GET else max(at_once, number * PAGE_SIZE) + 1
    totals = _totals(projects, most)
    if request.headers.get("HX-Request"):
        return render(request, "projects/staff/list.html#totals", totals)
    paginator = Paginator(projects.select_related("owner"), PAGE_SIZE)
    paginator.count = totals["count"]
    context = {
        "form": form,
        "show": form.cleaned_data.get("show", ""),
        "filtered": any(form.cleaned_data.get(name) for name in ("q", "status", "owner")),
        "page": paginator.get_page(number),
        "more_than": totals["count"] - 1 if totals["count"] == most else None,
        "waiting": Project.objects.filter(IN_INBOX).count(),
    }
    return render(request, "projects/staff/list.html", context | totals)


@engineer_required
@require_POST
def new_project(request: HttpRequest) -> HttpResponse:
    return redirect(create_project(owner=signed_in_user(request)).project.scenario)
