"""Erasing a customer, for good."""

from django.db import transaction
from django.utils import timezone

from upstation.core.operations import forget_replies
from upstation.core.scrubbing import scrub
from upstation.projects.commercials import without_customer
from upstation.projects.models import DeletedProject, KeptPdf, Project, Revision
from upstation.projects.services.lifecycle import change
from upstation.projects.services.mailing import emails_of


def _forget_copies() -> None:
    forget_replies()
    transaction.on_commit(scrub)


@transaction.atomic
def erase_details(project: Project) -> None:
    """Leaves the designs, and the issued proposals with their acceptances, which are business records."""
    blank = dict.fromkeys(Project.DETAILS, "")
    change(project, quote_requested_at=None, erased_at=timezone.now(), kept=True, **blank)
    project.notes.all().delete()
    project.changes.all().delete()
    emails_of(project.mails.all()).delete()
    # Questions, declines and openings go with the links that they came through.
    project.links.all().delete()
    KeptPdf.objects.filter(scenario__project=project).delete()
    for states in (project.scenarios.all(), Revision.objects.filter(scenario__project=project)):
        for state in states.only("commercials"):
            if (kept := without_customer(state.commercials)) != state.commercials:
                state.commercials = kept
                state.save(update_fields=["commercials"])
    _forget_copies()


@transaction.atomic
def delete_project(project: Project) -> None:
    change(project)
    DeletedProject.objects.get_or_create(pk=project.pk)
    emails_of(project.mails.all()).delete()
    project.proposals.all().delete()
    project.delete()
    _forget_copies()
