from typing import Any, ClassVar

from django.conf import settings
from django.db import models
from django.utils import timezone

from upstation.projects.models.project import Project
from upstation.projects.models.scenario import Scenario
from upstation.projects.models.stored import State, Totalled


class ProposalManager(models.Manager["Proposal"]):
    def get_queryset(self) -> models.QuerySet["Proposal"]:
        return super().get_queryset().defer("pdf", "docx", "content")


class Proposal(State, Totalled):
    """An issued proposal: a copy of everything that it says, in one row, written once."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="proposals", db_index=False)
    number = models.CharField(max_length=24)
    revision = models.PositiveIntegerField()
    content = models.JSONField(help_text="The design, the prices and the words, as the PDF has them.")
    pdf = models.BinaryField()
    docx = models.BinaryField(default=b"", help_text="The Word file. The first release made none.")
    price = models.CharField(
        max_length=80,
        blank=True,
        help_text="In its own currency, or empty if in the first release's dollars.",
    )
    blocker_reason = models.TextField(blank=True, help_text="Why it went out in spite of a blocker.")
    fingerprint = models.CharField(max_length=64, help_text="Of what it was made from, to spot a repeat.")
    issued_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    issued_at = models.DateTimeField(default=timezone.now)
    valid_until = models.DateField()

    objects: ClassVar[ProposalManager] = ProposalManager()

    class Meta:
        ordering = ["-revision"]
        constraints = [
            models.UniqueConstraint(fields=["project", "revision"], name="one_proposal_a_revision")
        ]

    def __str__(self) -> str:
        return f"{self.number} revision {self.revision}"

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise ValueError("An issued proposal never changes. Issue a new revision.")
        super().save(**options)

    @property
    def past_its_date(self) -> bool:
        return self.valid_until < timezone.localdate()


class KeptPdf(models.Model):
    """The PDF last rendered from a draft, so that a repeat download costs no render."""

    scenario = models.ForeignKey(Scenario, models.CASCADE, related_name="kept_pdfs", db_index=False)
    kind = models.CharField(max_length=20)
    fingerprint = models.CharField(max_length=64)
    content = models.BinaryField()
    warning = models.TextField(blank=True, help_text="Names any characters that no font could print.")
    rendered_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scenario", "kind"], name="one_kept_pdf_a_kind")]

    def __str__(self) -> str:
        return f"The {self.kind} PDF of {self.scenario}"
