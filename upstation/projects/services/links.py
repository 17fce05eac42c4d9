"""A project has at most one live edit link and one read-only link to pass around."""

from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone

from upstation.projects.models import Link, Project


def addresses(request: HttpRequest, project: Project) -> dict[str, str]:
    """The full address of each live link, by its kind."""
    live = project.links.filter(recipient="", revoked_at=None)
    return {link.kind: request.build_absolute_uri(link.get_absolute_url()) for link in live}


def ensure_link(project: Project, kind: str) -> Link:
    return Link.objects.get_or_create(project=project, kind=kind, recipient="", revoked_at=None)[0]


def revoke_link(project: Project, kind: str) -> None:
    project.links.filter(kind=kind, recipient="", revoked_at=None).update(revoked_at=timezone.now())


@transaction.atomic
def replace_link(project: Project, kind: str) -> Link:
    revoke_link(project, kind)
    return ensure_link(project, kind)
