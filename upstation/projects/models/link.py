import secrets

from django.db import models
from django.urls import reverse
from django.utils import timezone

from upstation.projects.models.project import Project


def new_token() -> str:
    return secrets.token_urlsafe(24)


class Link(models.Model):
    """A customer's way into a project: whoever holds the token gets in."""

    class Kind(models.TextChoices):
        EDIT = "edit", "Edit link"
        VIEW = "view", "Read-only link"

    project = models.ForeignKey(Project, models.CASCADE, related_name="links")
    kind = models.CharField(max_length=4, choices=Kind)
    token = models.CharField(max_length=32, unique=True, default=new_token)
    created_at = models.DateTimeField(default=timezone.now)
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "kind"], condition=models.Q(revoked_at=None), name="one_live_link_a_kind"
            )
        ]

    def __str__(self) -> str:
        return self.get_kind_display()

    def get_absolute_url(self) -> str:
        return reverse("projects:result", args=[self.token])
