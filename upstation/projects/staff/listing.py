"""The inbox and the project list."""

import re
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db.models import Count, Q, QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from upstation.accounts.access import engineer_required, signed_in_user
from upstation.accounts.models import User
from upstation.projects.creating import create_project
from upstation.projects.models import Project, Status
from upstation.projects.models.project import IN_INBOX
from upstation.projects.models.stored import dollars_of

PAGE_SIZE = 25
MAX_SEARCH_WORDS = 8
PROJECT_NUMBER = re.compile(r"(?:q-\d{4}-|project )?(\d{1,9})", re.ASCII)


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


def _matching(text: str) -> Q:
    text = text.casefold()
    words = Q(*(Q(search_text__contains=word) for word in text.split()[:MAX_SEARCH_WORDS]))
    number = PROJECT_NUMBER.fullmatch(text)
    return words | Q(pk=int(number[1])) if number else words


def _with_status(status: str) -> Q:
    today = timezone.localdate()
    if status == "expired":
        return Q(status=Status.ISSUED, valid_until__lt=today)
    return Q(status=status, valid_until__gte=today) if status == Status.ISSUED else Q(status=status)


def _filtered(chosen: dict[str, str]) -> QuerySet[Project]:
    if chosen.get("show") == "inbox":
        projects = Project.objects.filter(IN_INBOX).order_by("quote_requested_at")
    else:
        projects = Project.objects.filter(archived__in=[chosen.get("show") == "archived"])
        projects = projects.order_by("-updated_at")
    if text := chosen.get("q"):
        projects = projects.filter(_matching(text))
    if status := chosen.get("status"):
        projects = projects.filter(_with_status(status))
    if owner := chosen.get("owner"):
        projects = projects.filter(owner=None if owner == "none" else int(owner))
    return projects


@engineer_required
@require_safe
def project_list(request: HttpRequest) -> HttpResponse:
    form = FilterForm(request.GET, user=signed_in_user(request))
    form.is_valid()
    projects = _filtered(form.cleaned_data)
    totals = projects.aggregate(count=Count("*"), cents=Sum("total_cents", default=0))
    paginator = Paginator(projects.select_related("owner"), PAGE_SIZE)
    paginator.count = totals["count"]
    context = {
        "form": form,
        "show": form.cleaned_data.get("show", ""),
        "filtered": any(form.cleaned_data.get(name) for name in ("q", "status", "owner")),
        "page": paginator.get_page(request.GET.get("page")),
        "value": dollars_of(totals["cents"]),
        "waiting": Project.objects.filter(IN_INBOX).count(),
    }
    return render(request, "projects/staff/list.html", context)


@engineer_required
@require_POST
def new_project(request: HttpRequest) -> HttpResponse:
    return redirect(create_project(owner=signed_in_user(request)).project.scenario)
