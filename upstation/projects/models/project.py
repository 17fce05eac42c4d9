from typing import TYPE_CHECKING, Any, cast

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from upstation.projects.models.stored import Totalled

if TYPE_CHECKING:
    from upstation.projects.models.scenario import Scenario


# `archived=False` would be written as NOT archived, for which SQLite uses no index.
IN_INBOX = models.Q(owner=None, archived__in=[False], quote_requested_at__isnull=False)

EXPIRING_DAYS = 7


class Status(models.TextChoices):
    DRAFT = "draft"
    ISSUED = "issued"
    WON = "won"
    LOST = "lost"


class Project(Totalled):
    """One customer's enquiry.

    Its totals copy what was last accepted, or else the latest proposal's, or else the main scenario's, so
    that the list reads one table.
    """

    DETAILS = ("name", "customer", "contact_name", "contact_email", "contact_phone", "message")

    name = models.CharField("project name", max_length=120, blank=True)
    customer = models.CharField("company", max_length=120, blank=True)
    contact_name = models.CharField(max_length=120, blank=True)
    contact_email = models.EmailField("contact e-mail", blank=True)
    contact_phone = models.CharField(max_length=40, blank=True)
    message = models.TextField(max_length=2000, blank=True)
    # Folded in Python, because SQLite ignores case only in ASCII.
    search_text = models.TextField(blank=True, editable=False)

    main = models.OneToOneField("Scenario", models.SET_NULL, null=True, related_name="+")
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False
    )
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    valid_until = models.DateField(null=True, help_text="Of the latest proposal.")
    archived = models.BooleanField(default=False)

    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)
    opened_on = models.DateField(default=timezone.localdate, help_text="The last day that a link was used.")
    quote_requested_at = models.DateTimeField(null=True)
    erased_at = models.DateTimeField(null=True, help_text="When the customer's details were last erased.")
    kept = models.BooleanField(default=False, help_text="Staff have touched it, or a quote was asked for.")
    engine = models.CharField(max_length=16, blank=True, help_text="The engine that gave its drafts' totals.")
    spent_revision = models.PositiveIntegerField(
        default=0, help_text="Proposals up to this revision may have gone out before a restore."
    )
    lost_revision = models.PositiveIntegerField(
        default=0,
        help_text="This revision did go out, and a restore lost it. It still supersedes the others.",
    )

    class Meta:
        indexes = [
            models.Index(fields=["archived", "-updated_at"], name="project_recent"),
            models.Index(fields=["owner", "archived", "-updated_at", "total_cents"], name="project_by_owner"),
            models.Index(fields=["status", "archived", "-updated_at"], name="project_by_status"),
            # Holds all that the list's totals read, so that they never touch the table.
            models.Index(
                fields=["archived", "status", "owner", "valid_until", "total_cents"], name="project_totals"
            ),
            models.Index(fields=["owner", "archived", "quote_requested_at"], name="project_inbox"),
        ]

    def __str__(self) -> str:
        return self.name or self.customer or f"Project {self.pk}"

    def save(self, **options: Any) -> None:
        words = (self.name, self.customer, self.contact_name, self.contact_email)
        self.search_text = " ".join(filter(None, words)).casefold()
        if set(options.get("update_fields") or ()) & set(self.DETAILS):
            options["update_fields"] = [*options["update_fields"], "search_text"]
        super().save(**options)

    def get_absolute_url(self) -> str:
        return reverse("projects:open", args=[self.pk])

    @property
    def scenario(self) -> "Scenario":
        """The main scenario. `main` is null only inside the transaction that creates the project."""
        return cast("Scenario", self.main)

    @property
    def number(self) -> str:
        """What all its proposals are called, whatever their revision."""
        return f"Q-{self.created_at.year}-{self.pk:05d}"

    @property
    def taken_over(self) -> bool:
        return self.owner_id is not None

    @property
    def hand_back(self) -> "Change | None":
        """Who gave it back to the customer, and when; None unless that is how it stands."""
        may_have_been = self.kept and not self.taken_over
        return self.changes.filter(column="owner").last() if may_have_been else None

    @property
    def expires(self) -> bool:
        """Whether it is an anonymous draft, which is deleted if nobody returns to it."""
        return not self.kept

    @property
    def standing(self) -> str:
        """The status, or "expired" once an issued proposal is past its date."""
        lapsed = self.valid_until is not None and self.valid_until < timezone.localdate()
        return "expired" if self.status == Status.ISSUED and lapsed else self.status

    @property
    def expiring(self) -> str:
        """When an open proposal lapses, if that is soon."""
        if self.standing != Status.ISSUED or self.valid_until is None:
            return ""
        days = (self.valid_until - timezone.localdate()).days
        return "" if days > EXPIRING_DAYS else {0: "today", 1: "tomorrow"}.get(days, f"in {days} days")


class DeletedProject(models.Model):
    """The number of a project that was erased whole, so that restoring a backup doesn't bring it back."""

    id = models.BigIntegerField(primary_key=True)

    def __str__(self) -> str:
        return f"Project {self.pk}"


class Note(models.Model):
    """For staff only. Notes are added, never edited, so two writers can't overwrite each other."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="notes")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    text = models.TextField("note", max_length=4000)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.text


class Change(models.Model):
    """A project's own history: its details, owner, status and main design. Each scenario has its own."""

    COLUMNS = {
        "name": "Project name",
        "customer": "Company",
        "contact_name": "Contact name",
        "contact_email": "Contact e-mail",
        "contact_phone": "Contact phone",
        "message": "Message",
        "owner": "Owner",
        "status": "Status",
        "archived": "Archived",
        "main": "Main design",
    }

    project = models.ForeignKey(Project, models.CASCADE, related_name="changes")
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", help_text="Null: the customer."
    )
    column = models.CharField(max_length=20)
    before = models.TextField(blank=True)
    after = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.COLUMNS[self.column]

    @property
    def who(self) -> str:
        return str(self.author or "The customer")
