"""Who may see or change a project. Every view gets its project from here."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import F
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils import timezone

from upstation.accounts.access import engineer_required, signed_in_user
from upstation.accounts.models import User
from upstation.catalog.models import without_bulk
from upstation.projects.forms import whole_number
from upstation.projects.models import Link, Project, Scenario
from upstation.projects.services.expiry import keep
from upstation.projects.services.recomputing import recompute


def stamp_of(updated_at: datetime) -> str:
    return f"{updated_at:%Y%m%d%H%M%S%f}"


@dataclass(frozen=True)
class Access:
    """A project, opened through a customer's link or by a member of staff."""

    project: Project
    scenario: Scenario
    link: Link | None = None
    user: User | None = None

    @property
    def token(self) -> str:
        return self.link.token if self.link else ""

    @property
    def stamp(self) -> str:
        """Changes whenever anything in the project does."""
        return stamp_of(self.project.updated_at)

    @property
    def here(self) -> str:
        """Added to the address of a project's own page, so that its tabs lead back to this scenario."""
        return "" if self.scenario.pk == self.project.main_id else f"?scenario={self.scenario.pk}"

    @property
    def holds_edit_link(self) -> bool:
        return self.link is not None and self.link.kind == Link.Kind.EDIT

    @property
    def can_edit(self) -> bool:
        return self.user is not None or (self.holds_edit_link and not self.project.taken_over)


def by_link(token: str, *, edit: bool = False) -> Access:
    """A link gives the same rights to everyone, so staff who open it see what the customer sees."""
    links = Link.objects.select_related("project__main__catalog_version")
    link = get_object_or_404(
        links.defer(*without_bulk("project__main__catalog_version")), token=token, revoked_at=None
    )
    project = link.project
    if recompute(project):
        return by_link(token, edit=edit)
    project.scenario.project = project
    access = Access(project, project.scenario, link=link)
    if edit and not access.can_edit:
        raise PermissionDenied
    if project.opened_on != (today := timezone.localdate()):
        Project.objects.filter(pk=project.pk).update(opened_on=today)
    return access


def by_staff(request: HttpRequest, *, project: int | None = None, scenario: int | None = None) -> Access:
    """One scenario. A project's own pages have the one that `here` names, or else the main one.

    All staff may open all projects.
    """
    user = signed_in_user(request)
    scenarios = Scenario.objects.select_related("project__owner", "catalog_version")
    scenarios = scenarios.defer(*without_bulk("catalog_version"))
    if project is None:
        found = get_object_or_404(scenarios, pk=scenario)
    else:
        own, came_from = scenarios.filter(project=project), whole_number(request.GET.get("scenario"))
        named = own.filter(pk=came_from).first() if came_from else None
        found = named or get_object_or_404(own, project__main=F("pk"))
    if recompute(found.project):
        return by_staff(request, project=project, scenario=scenario)
    if request.method == "POST":
        keep(found.project)
    return Access(found.project, found, user=user)


View = Callable[..., HttpResponseBase]


def through_link(view: View) -> View:
    """For a view of (request, access, ...) under /p/<token>/."""

    @wraps(view)
    def opened(request: HttpRequest, token: str, **arguments: Any) -> HttpResponseBase:
        return view(request, by_link(token), **arguments)

    return opened


def for_staff(view: View) -> View:
    """For a view of (request, access, ...) whose address holds a `project` or a `scenario`."""

    @wraps(view)
    def opened(
        request: HttpRequest, project: int | None = None, scenario: int | None = None, **arguments: Any
    ) -> HttpResponseBase:
        return view(request, by_staff(request, project=project, scenario=scenario), **arguments)

    return engineer_required(opened)
