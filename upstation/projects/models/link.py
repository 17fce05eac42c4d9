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
        SIGN = "sign", "Link to accept"

    # A project has one of each of these to pass around. Any other was mailed to one person.
    SHARED = (Kind.EDIT, Kind.VIEW)

    project = models.ForeignKey(Project, models.CASCADE, related_name="links")
    kind = models.CharField(max_length=4, choices=Kind)
    recipient = models.EmailField(blank=True, default="")
    token = models.CharField(max_length=32, unique=True, default=new_token)
    created_at = models.DateTimeField(default=timezone.now)
    revoked_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "kind", "recipient"],
                condition=models.Q(revoked_at=None),
                name="one_live_link_each",
            )
        ]

    def __str__(self) -> str:
        return self.recipient or self.get_kind_display()

    def get_absolute_url(self) -> str:
        return reverse("projects:result", args=[self.token])

    @property
    def can_reply(self) -> bool:
        """Whether its holder may accept a proposal, decline it or ask about it."""
        return self.kind != self.Kind.VIEW
