from datetime import timedelta

import pytest
from django.utils import timezone
from post_office.models import Email

from upstation.core.mail import courier, outbox
from upstation.core.models import Lease

pytestmark = pytest.mark.django_db


def send(recipient="buyer@example.com"):
    return outbox.send("Subject", "A private link", recipient)


def state():
    return outbox.state_of(Email.objects.get())


@pytest.fixture
def pass_time(monkeypatch):
    def forward(**span):
        later = timezone.now() + timedelta(**span)
        monkeypatch.setattr(timezone, "now", lambda: later)

    return forward


@pytest.fixture
def attempts(monkeypatch):
    """The mail server is down. Lists when it was tried."""
    times = []

    def refuse(*_):
        times.append(timezone.now())
        raise ConnectionRefusedError("Connection refused")

    monkeypatch.setattr("django.core.mail.backends.locmem.EmailBackend.send_messages", refuse)
    return times


def test_a_mail_that_has_gone_keeps_no_text(mailoutbox):
    send()
    assert (mailoutbox[0].body, Email.objects.get().message, state().label) == ("A private link", "", "Sent")


def test_a_mail_is_tried_for_three_days_and_its_text_is_kept_for_thirty_more(attempts, pass_time):
    send()
    while state().label == "Delayed":
        pass_time(seconds=(Email.objects.get().scheduled_time - timezone.now()).total_seconds())
        courier.send_waiting()
    assert attempts[1] - attempts[0] < timedelta(minutes=2)
    assert (attempts[-1] - attempts[0]).days == 3
    assert (state().label, "Connection refused" in state().reason) == ("Not sent", True)
    for days, kept in (29, True), (2, False):
        pass_time(days=days)
        outbox.forget_old_text()
        assert state().can_retry == kept


def test_only_the_holder_of_the_lease_sends_until_it_runs_out(mailoutbox, pass_time):
    Lease.objects.create(job="mail", until=timezone.now() + courier.LEASED_FOR)
    send()
    assert (mailoutbox, state().label) == ([], "Waiting")
    pass_time(minutes=5)
    courier.send_waiting()
    assert len(mailoutbox) == 1


def test_a_mail_that_is_withdrawn_while_it_fails_is_not_tried_again(monkeypatch):
    def withdraw_and_fail():
        outbox.withdraw(Email.objects.all(), "Revoked")
        # As django-post-office records a failure, whatever happened to the row meanwhile.
        Email.objects.update(status=outbox.STATUS.requeued, number_of_retries=1)
        Email.objects.get().logs.create(status=1, message="refused", exception_type="OSError")

    monkeypatch.setattr(courier, "send_queued", withdraw_and_fail)
    send()
    assert (state().label, state().can_retry) == ("Not sent", False)


def test_a_printed_mail_is_not_called_sent(settings, capsys):
    settings.EMAIL_BACKEND = "django.core.mail.backends.console.EmailBackend"
    send()
    assert "A private link" in capsys.readouterr().out
    assert (state().label, state().reason, state().can_retry) == ("Not sent", courier.ONLY_PRINTED, True)


@pytest.mark.parametrize("sender", ["upstation@127.0.0.1", "upstation@intranet"])
def test_a_site_whose_host_has_no_domain_can_send(settings, mailoutbox, sender):
    settings.DEFAULT_FROM_EMAIL = sender
    send()
    assert mailoutbox[0].from_email == sender


def test_one_address_never_becomes_several(mailoutbox):
    send('"a,other@example.com,b"@example.com')
    assert (mailoutbox, state().label) == ([], "Not sent")
