"""The inbox and the project list."""

import re
from datetime import timedelta
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import Case, Q, QuerySet, When
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from sizing.documents.files import XLSX_TYPE
from upstation.accounts.access import engineer_required, signed_in_user
from upstation.accounts.models import User
from upstation.core.errors import problem
from upstation.core.mail import courier, outbox
from upstation.projects.downloads import attachment
from upstation.projects.forms import whole_number
from upstation.projects.models import Project, Status
from upstation.projects.models.project import EXPIRING_DAYS, IN_INBOX
from upstation.projects.services.creating import create_project
from upstation.projects.staff import pipeline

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
    show = forms.ChoiceField(
        choices=[("inbox", "Inbox"), ("expiring", "About to expire"), ("archived", "Archived")],
        required=False,
    )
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


def _expiring() -> Q:
    today = timezone.localdate()
    soon = (today, today + timedelta(days=EXPIRING_DAYS))
    return Q(archived__in=[False], status=Status.ISSUED, valid_until__range=soon)


def _filtered(chosen: dict[str, str]) -> QuerySet[Project]:
    show = chosen.get("show", "")
    wanted, order = {
        "inbox": (IN_INBOX, "quote_requested_at"),
        "expiring": (_expiring(), "valid_until"),
    }.get(show, (Q(archived__in=[show == "archived"]), "-updated_at"))
    if status := chosen.get("status"):
        wanted &= _with_status(status)
    if owner := chosen.get("owner"):
        wanted &= Q(owner=None if owner == "none" else int(owner))
    projects = _searched(chosen["q"], wanted) if chosen.get("q") else Project.objects.filter(wanted)
    return projects.order_by(order)


def _totals(projects: QuerySet[Project], most: int | None = None) -> dict[str, Any]:
    """Past `most` projects, only that there are so many."""
    if most and projects.order_by().values("pk")[:most].count() == most:
        return {"count": most, "more_than": most - 1}
    stages = pipeline.stages(projects)
    count, value = sum(each.count for each in stages), sum(each.value for each in stages)
    return {"count": count, "value": value, "stages": stages}


def _chosen(request: HttpRequest) -> tuple[FilterForm, QuerySet[Project]]:
    form = FilterForm(request.GET, user=signed_in_user(request))
    form.is_valid()
    return form, _filtered(form.cleaned_data)


@engineer_required
@require_safe
def project_list(request: HttpRequest) -> HttpResponse:
    form, projects = _chosen(request)
    number = whole_number(request.GET.get("page")) or 1
    at_once = FOUND_AT_ONCE if form.cleaned_data.get("q") else LISTED_AT_ONCE
    most = None if "totals" in request.GET else max(at_once, number * PAGE_SIZE) + 1
    totals = _totals(projects, most) | {
        "show": form.cleaned_data.get("show", ""),
        "filtered": any(form.cleaned_data.get(name) for name in ("q", "status", "owner")),
    }
    if request.headers.get("HX-Request"):
        return render(request, "projects/staff/list.html#totals", totals)
    paginator = Paginator(projects.select_related("owner"), PAGE_SIZE)
    paginator.count = totals["count"]
    page = paginator.get_page(number)
    opened, asked = pipeline.last_opened(list(page)), pipeline.last_asked(list(page))
    context = {
        "form": form,
        "page": page,
        "rows": [(project, opened.get(project.pk), asked.get(project.pk)) for project in page],
        "waiting": Project.objects.filter(IN_INBOX).count(),
        "expiring": Project.objects.filter(_expiring()).count(),
        "mail_in_trouble": outbox.in_trouble().count() if courier.has_server() else 0,
    }
    return render(request, "projects/staff/list.html", context | totals)


@engineer_required
@require_safe
def export(request: HttpRequest) -> HttpResponseBase:
    """The list as it is filtered, with all its pages."""
    form, projects = _chosen(request)
    if form.errors:
        return redirect(f"{reverse('projects:list')}?{request.GET.urlencode()}")
    if "more_than" in _totals(projects, pipeline.MAX_EXPORTED + 1):
        advice = (
            f"A spreadsheet holds up to {pipeline.MAX_EXPORTED:,}. Filter the list by status or owner first."
        )
        return problem(request, 400, "That is too many projects", advice)
    workbook = pipeline.pipeline_workbook(list(projects.select_related("owner")))
    return attachment(workbook, f"pipeline-{timezone.localdate()}.xlsx", XLSX_TYPE)


@engineer_required
@require_POST
def new_project(request: HttpRequest) -> HttpResponse:
    return redirect(create_project(owner=signed_in_user(request)).project.scenario)
