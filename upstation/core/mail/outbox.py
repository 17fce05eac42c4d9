"""Storing mail, and saying how it stands. Its text can hold a private link, so no page ever shows it."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone
from post_office import mail
from post_office.models import STATUS, Email

from upstation.core.mail import courier

WAITING = (STATUS.queued, STATUS.requeued)
FAILED_TEXT_KEPT_FOR = timedelta(days=30)


@dataclass(frozen=True)
class State:
    label: str
    tone: str
    reason: str = ""
    can_retry: bool = False


QUEUED = State("Waiting", "badge-note")


def send(subject: str, body: str, recipient: str, *, reply_to: str = "") -> Email:
    """Call it in the transaction that writes what the mail tells of, so that there is both or neither.

    Each mail has one recipient: a server that refuses one of several reports no failure.
    """
    email = mail.create(
        settings.DEFAULT_FROM_EMAIL,
        [recipient],
        subject=" ".join(subject.split()),
        message=body,
        headers={"Reply-To": reply_to} if reply_to else None,
        commit=False,
    )
    # Saving would refuse a sender whose host has no dot, which a mail server may well take.
    Email.objects.bulk_create([email])
    if "," in recipient:
        withdraw(
            Email.objects.filter(pk=email.pk), "The address holds a comma, and would be read as several."
        )
    courier.call()
    return email


def unsent() -> QuerySet[Email]:
    """All that is waiting, or could be tried again."""
    return Email.objects.filter(status__in=[*WAITING, STATUS.failed]).exclude(message="")  # type: ignore[no-any-return]


def in_trouble() -> QuerySet[Email]:
    return unsent().exclude(status=STATUS.queued)


def state_of(email: Email) -> State:
    if email.status == STATUS.sent:
        return State("Sent", "badge-success")
    if email.status == STATUS.queued:
        return QUEUED
    last = max(email.logs.all(), key=lambda log: log.pk, default=None)
    label, tone = (
        ("Not sent", "badge-blocker") if email.status == STATUS.failed else ("Delayed", "badge-warning")
    )
    return State(label, tone, last.message if last else "", can_retry=bool(email.message))


def retry(emails: QuerySet[Email]) -> int:
    """Starts afresh on those that were delayed or given up, and says how many they were."""
    afresh = {"status": STATUS.queued, "scheduled_time": None, "number_of_retries": 0}
    count: int = (in_trouble() & emails).update(**afresh, last_updated=timezone.now())
    courier.call()
    return count


def withdraw(emails: QuerySet[Email], reason: str) -> None:
    """Those that haven't gone never will."""
    for email in unsent() & emails:
        courier.give_up(email, reason)
        Email.objects.filter(pk=email.pk).update(message="")


def forget_old_text() -> None:
    old = unsent().filter(status=STATUS.failed, last_updated__lt=timezone.now() - FAILED_TEXT_KEPT_FOR)
    old.update(message="")
