"""Changes to a project as a whole, from taking it over to erasing it."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from upstation.core.operations import forget_replies
from upstation.projects.commercials import SUMMARY
from upstation.projects.models import KeptPdf, Project, Revision

DELETED_AT_ONCE = 200


def change(project: Project, **values: Any) -> None:
    """Writes these columns and no others, and moves the stamp that open pages watch."""
    values["updated_at"] = timezone.now()
    for name, value in values.items():
        setattr(project, name, value)
    project.save(update_fields=list(values))


@transaction.atomic
def erase_details(project: Project) -> None:
    """Leaves the designs, and the issued proposals, which are business records."""
    change(project, quote_requested_at=None, **dict.fromkeys(Project.DETAILS, ""))
    forget_replies()
    project.notes.all().delete()
    project.changes.all().delete()
    project.links.all().delete()
    KeptPdf.objects.filter(scenario__project=project).delete()
    for states in (project.scenarios.all(), Revision.objects.filter(scenario__project=project)):
        for state in states.filter(commercials__has_key=SUMMARY).only("commercials"):
            del state.commercials[SUMMARY]
            state.save(update_fields=["commercials"])


@transaction.atomic
def delete_project(project: Project) -> None:
    project.proposals.all().delete()
    project.delete()
    forget_replies()


def _abandoned() -> QuerySet[Project]:
    cutoff = timezone.now() - timedelta(days=settings.DRAFT_EXPIRY_DAYS)
    anonymous = Project.objects.filter(owner=None, quote_requested_at=None, valid_until=None)
    return anonymous.filter(updated_at__lt=cutoff, opened_on__lt=cutoff.date())


def expire_drafts() -> int:
    """Deletes the anonymous drafts that nobody has returned to, a few at a time so that saves never wait."""
    deleted = 0
    while batch := list(_abandoned().values_list("pk", flat=True)[:DELETED_AT_ONCE]):
        deleted += _abandoned().filter(pk__in=batch).delete()[1].get(Project._meta.label, 0)
    return deleted
