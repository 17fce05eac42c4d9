from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from upstation.projects.models.project import Project
from upstation.projects.models.stored import State, Totalled


class Scenario(State):
    """One way to meet a project's need. It holds its latest state; change it only through `services`."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="scenarios")
    name = models.CharField("scenario name", max_length=60)
    version = models.PositiveIntegerField(default=1, help_text="The number of its latest revision.")
    recomputed = models.PositiveIntegerField(
        null=True, help_text="The latest revision in which a newer engine gave it another total."
    )

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("projects:edit_design", args=[self.pk])


class Revision(State, Totalled):
    """A scenario as one save left it."""

    scenario = models.ForeignKey(Scenario, models.CASCADE, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField()
    changed = models.JSONField(default=list, help_text="The keys that differ from the revision before.")
    event = models.CharField(max_length=120, blank=True, help_text="What it was, if not a plain edit.")
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", help_text="Null: the customer."
    )
    automatic = models.BooleanField(default=False, help_text="No person wrote it: its event says why.")
    tab = models.CharField(max_length=32, blank=True, help_text="The open page that sent it.")
    nodes = models.PositiveIntegerField(null=True)
    racks = models.PositiveIntegerField(null=True)
    kw = models.FloatField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scenario", "number"], name="one_revision_a_number")]

    def __str__(self) -> str:
        return f"Version {self.number}"

    @property
    def who(self) -> str:
        return "UpStation" if self.automatic else str(self.author or "The customer")
