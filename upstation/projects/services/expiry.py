"""Only a customer's draft that staff never touched, with no quote asked for, may expire."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from upstation.projects.models import Project

DELETED_AT_ONCE = 200


def keep(project: Project) -> None:
    if not project.kept:
        project.kept = True
        project.save(update_fields=["kept"])


def _abandoned() -> QuerySet[Project]:
    cutoff = timezone.now() - timedelta(days=settings.DRAFT_EXPIRY_DAYS)
    return Project.objects.filter(kept=False, updated_at__lt=cutoff, opened_on__lt=cutoff.date())


def expire_drafts() -> int:
    """Deletes those that nobody has returned to, a few at a time so that saves never wait."""
    deleted = 0
    while True:
        with transaction.atomic():
            batch = list(_abandoned().select_for_update().values_list("pk", flat=True)[:DELETED_AT_ONCE])
            Project.objects.filter(pk__in=batch).delete()
        if not batch:
            return deleted
        deleted += len(batch)
