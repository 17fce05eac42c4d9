"""Changes to a project as a whole."""

from typing import Any

from django.db import transaction
from django.db.models import F
from django.http import Http404
from django.utils import timezone

from upstation.projects.models import Project


def lock(project: Project) -> None:
    """Holds the project's row until the transaction ends.

    A request that read the project before it was erased stops here, or it could store what was erased.
    """
    if not Project.objects.filter(pk=project.pk, erased_at=project.erased_at).update(kept=F("kept")):
        raise Http404


@transaction.atomic
def change(project: Project, **values: Any) -> None:
    """Writes these columns and no others, and moves the stamp that open pages watch."""
    lock(project)
    values["updated_at"] = timezone.now()
    if values.get("owner") or values.get("quote_requested_at"):
        values["kept"] = True
    for name, value in values.items():
        setattr(project, name, value)
    project.save(update_fields=list(values))
