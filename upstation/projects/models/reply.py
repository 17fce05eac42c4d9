"""What a customer says to a proposal."""

from decimal import Decimal
from typing import Any

from django.db import models
from django.utils import timezone

from upstation.projects.models.link import Link
from upstation.projects.models.proposal import Proposal
from upstation.projects.models.stored import dollars_of


class Reply(models.Model):
    class Kind(models.TextChoices):
        QUESTION = "question", "asked"
        DECLINE = "decline", "declined"

    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="replies")
    link = models.ForeignKey(Link, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=8, choices=Kind)
    name = models.CharField(max_length=120)
    email = models.EmailField()
    text = models.TextField(max_length=2000)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.name} {self.get_kind_display()}"


class Acceptance(models.Model):
    """Who accepted what, and when. Written once, and kept for as long as its proposal."""

    proposal = models.OneToOneField(Proposal, models.CASCADE, related_name="acceptance")
    option = models.PositiveSmallIntegerField(help_text="Its place among the proposal's options, from 0.")
    option_name = models.TextField(blank=True, help_text="Empty where there was only one.")
    price = models.CharField(max_length=40, help_text="As the proposal prints it, in its currency.")
    gpus = models.PositiveIntegerField()
    total_cents = models.BigIntegerField(help_text="In US dollars.")
    name = models.CharField(max_length=120)
    title = models.CharField(max_length=120)
    order_number = models.CharField(max_length=60)
    pdf_sha256 = models.CharField(max_length=64)
    accepted_at = models.DateTimeField(default=timezone.now)
    # The address that a link was mailed to is on the link, so that an erasure takes it.
    link = models.ForeignKey(Link, models.SET_NULL, null=True, related_name="+")
    entered_by = models.TextField(blank=True, help_text="The member of staff who was signed in, if any.")

    def __str__(self) -> str:
        return f"The acceptance of {self.proposal}"

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise ValueError("An acceptance never changes.")
        super().save(**options)

    @property
    def total(self) -> Decimal:
        return dollars_of(self.total_cents)
