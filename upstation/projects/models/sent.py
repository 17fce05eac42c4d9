"""What went out about a project, and who opened it."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from upstation.projects.models.link import Link
from upstation.projects.models.project import Project
from upstation.projects.models.proposal import Proposal


class Mail(models.Model):
    """Ties a stored mail to its project, so that staff see its state and an erasure finds it."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="mails")
    email = models.OneToOneField("post_office.Email", models.CASCADE, related_name="+")
    link = models.ForeignKey(
        Link, models.SET_NULL, null=True, related_name="mails", help_text="That it holds."
    )
    proposal = models.ForeignKey(
        Proposal, models.PROTECT, null=True, related_name="mails", help_text="That it offers."
    )
    sent_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Mail {self.email_id}"


class Opening(models.Model):
    """When a proposal's page or files were fetched through one link, by anyone but signed-in staff."""

    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="openings", db_index=False)
    link = models.ForeignKey(Link, models.CASCADE, related_name="+")
    first_at = models.DateTimeField(default=timezone.now)
    last_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["proposal", "link"], name="one_opening_a_link")]

    def __str__(self) -> str:
        return f"Opened {self.first_at}"
