"""Sends stored mail from a thread of each worker, so that no page waits and no cron job is needed.

django-post-office's own lock is a file, which other machines can't see. Here, whoever holds the lease in
the database sends, one mail at a time. A crash between a server's taking a mail and our recording that
sends it again, under the same Message-ID.
"""

import logging
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.db import Error, connection, transaction
from django.db.models import Q
from django.utils import timezone
from post_office.mail import get_queued, send_queued
from post_office.models import STATUS, Email, Log

from upstation.core.models import Lease

logger = logging.getLogger(__name__)

LOOK_EVERY_S, STOP_WITHIN_S = 10, 5
# Longer than django-post-office lets one delivery take.
LEASED_FOR = timedelta(minutes=5)
LONGEST_PAUSE_MINUTES = 30
# How smtplib words a permanent (5xx) refusal of the recipient, and of the message. Any other failure is
# the server's or the settings', and may pass.
FOR_GOOD = {"SMTPRecipientsRefused": r"\{.*?: \(5\d\d,", "SMTPDataError": r"\(5\d\d,"}
SERVERS_REPLY = re.compile(r"\((\d{3}), b?['\"](.*?)['\"][,)]")
ONLY_PRINTED = "No mail server is set, so it was only printed where the site runs."

_called, _stopping, _starting = threading.Event(), threading.Event(), threading.Lock()
_threads: list[threading.Thread] = []


def has_server() -> bool:
    return "console" not in settings.EMAIL_BACKEND


@contextmanager
def _lease() -> Iterator[bool]:
    now = timezone.now()
    Lease.objects.bulk_create([Lease("mail", now)], ignore_conflicts=True)
    held = Lease.objects.filter(pk="mail", until__lte=now).update(until=now + LEASED_FOR)
    try:
        yield bool(held)
    finally:
        if held:
            Lease.objects.filter(pk="mail", until=now + LEASED_FOR).update(until=now)


def _explain(email: Email, reason: str) -> None:
    email.logs.all().delete()
    email.logs.create(status=STATUS.failed, message=reason)


def give_up(email: Email, reason: str) -> None:
    Email.objects.filter(pk=email.pk).update(status=STATUS.failed, last_updated=timezone.now())
    _explain(email, reason)


def _note_failure(email: Email) -> None:
    failure = email.logs.latest("pk")
    reply = SERVERS_REPLY.search(failure.message)
    # The server's own words can hold the address, which an erasure couldn't reach in a log.
    cause = f"{failure.exception_type} {reply[1] if reply else failure.message}"
    logger.error("Mail %d could not be sent (%s). Check UPSTATION_EMAIL_URL.", email.pk, cause)
    reason = (
        f"The mail server answered: {reply[1]} {reply[2]}".replace("\\n", " ")
        if reply
        else f"The mail server couldn’t be used: {failure.message or 'it took too long'}"
    )
    pattern = FOR_GOOD.get(failure.exception_type)
    # One with no text was withdrawn while it was being tried.
    if email.status == STATUS.failed or not email.message or (pattern and re.match(pattern, failure.message)):
        give_up(email, reason)
        return
    _explain(email, reason)
    pause = timedelta(minutes=min(2 ** (email.number_of_retries - 1), LONGEST_PAUSE_MINUTES))
    Email.objects.filter(pk=email.pk).update(scheduled_time=timezone.now() + pause)


def _follow_up() -> None:
    """django-post-office logs each attempt. Only the last failure is kept, in our words."""
    fresh = Log.objects.filter(Q(status=STATUS.sent) | ~Q(exception_type=""))
    for email in Email.objects.filter(pk__in=fresh.values("email")):
        if email.status != STATUS.sent:
            _note_failure(email)
        elif has_server():
            Email.objects.filter(pk=email.pk).update(message="")
            email.logs.all().delete()
        else:
            give_up(email, ONLY_PRINTED)


def send_waiting() -> None:
    """Tries each mail that is due, unless another worker is doing so."""
    while not _stopping.is_set() and get_queued().exists():
        with _lease() as held:
            if not held:
                return
            send_queued()
            with transaction.atomic():
                _follow_up()


def _keep_sending() -> None:
    while not _stopping.is_set():
        _called.clear()
        try:
            send_waiting()
        except Error as error:
            logger.error("Mail is waiting for the database (%s).", type(error).__name__)
        except Exception:
            logger.exception("Sending mail failed, and will be tried again")
        finally:
            connection.close()
        _called.wait(LOOK_EVERY_S)


def start() -> None:
    """Starts this process's thread, or wakes it."""
    with _starting:
        if not _threads:
            _threads.append(threading.Thread(target=_keep_sending, name="mail", daemon=True))
            _threads[0].start()
    _called.set()


def call() -> None:
    transaction.on_commit(start)


def stop() -> None:
    """Lets a mail that is on its way be recorded, or the next start would send it again."""
    # gunicorn may also call this in its arbiter, which has no thread, and whose state new workers inherit.
    for thread in _threads:
        _stopping.set()
        _called.set()
        thread.join(STOP_WITHIN_S)
