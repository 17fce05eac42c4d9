import pytest
from django.urls import reverse

from tests.forms import buttons
from upstation.projects.services.details import edit_project
from upstation.projects.services.lifecycle import change

CONTACT = {"contact_name": "Head of IT", "contact_email": "buyer@example.com", "customer": "Example Labs"}


@pytest.fixture
def ask(client, edit_link):
    """Opens the form afresh, and sends it."""
    url = reverse("projects:ask", args=[edit_link.token])
    return lambda **typed: buttons(client.get(url))[0].press(client, CONTACT | typed)


def test_asking_fills_the_inbox_and_mails_every_engineer(
    ask, engineer_client, colleague, mailoutbox, edit_link
):
    assert ask(message="By March, please").status_code == 302
    assert "Example Labs" in engineer_client.get(reverse("projects:list"), {"show": "inbox"}).text
    mail = mailoutbox[0]
    assert [each.to for each in mailoutbox[:2]] == [["colleague@example.com"], ["engineer@example.com"]]
    assert mail.message()["Reply-To"] == CONTACT["contact_email"]
    assert "By March, please" in mail.body
    assert edit_link.project.get_absolute_url() in mail.body
    assert edit_link.token not in mail.body


def test_asking_again_with_no_change_mails_nobody(ask, engineer, mailoutbox):
    ask()
    ask()
    assert len(mailoutbox) == 2


def test_a_bad_address_is_named_and_the_rest_is_kept(ask, project):
    text = ask(contact_email="nobody", message="Keep these words").text
    assert "Enter a valid email address" in text
    assert "Keep these words" in text
    project.refresh_from_db()
    assert project.quote_requested_at is None


def test_markup_stays_text_in_mail_headers_and_pages(ask, engineer_client, mailoutbox, project):
    ask(customer="<b>A&B</b>\r\nBcc: other@example.com", message="<script>alert(1)</script>")
    sent = mailoutbox[0].message()
    assert mailoutbox[0].subject.endswith("from <b>A&B</b> Bcc: other@example.com")
    assert (sent["Bcc"], sent.get_content_type()) == (None, "text/plain")
    page = engineer_client.get(reverse("projects:about", args=[project.pk])).text
    assert "<script>alert" not in page
    assert "&lt;b&gt;A&amp;B" in page


def test_requests_are_rate_limited(ask, settings):
    settings.RATE_LIMITS = {**settings.RATE_LIMITS, "quotes": (2, 60)}
    responses = [ask(message=f"Try {attempt}") for attempt in range(3)]
    assert [response.status_code for response in responses] == [302, 302, 429]
    assert "Retry-After" in responses[-1]


def test_a_takeover_keeps_the_engineers_details_and_what_was_typed(client, edit_link, project, engineer):
    send = buttons(client.get(reverse("projects:ask", args=[edit_link.token])))[0]
    change(project, owner=engineer, customer="As the engineer wrote it")
    text = send.press(client, CONTACT | {"message": "Keep these words"}).text
    assert "Sales Engineer has taken this project over" in text
    assert "Keep these words" in text
    project.refresh_from_db()
    assert project.customer == "As the engineer wrote it"


def test_a_mistyped_address_is_shown_and_corrected(ask, client, edit_link, view_link, engineer, mailoutbox):
    ask(contact_email="byuer@example.com", message="Two\r\nlines")
    page = client.get(edit_link.get_absolute_url()).text
    assert "<b>byuer@example.com</b>" in page
    assert "Correct your details" in page
    assert "byuer" not in client.get(view_link.get_absolute_url()).text
    assert ask(message="Three\r\nmore\r\nlines").status_code == 302
    assert "<b>buyer@example.com</b>" in client.get(edit_link.get_absolute_url()).text
    recipients = [engineer.email, "byuer@example.com", engineer.email, "buyer@example.com"]
    assert [mail.to for mail in mailoutbox] == [[each] for each in recipients]
    assert mailoutbox[2].subject.startswith("Corrected quote request")


def test_a_confirmation_gives_a_stranger_nothing(ask, engineer, project, mailoutbox):
    ask(message="Buy now")
    confirmation = mailoutbox[1]
    assert project.number in confirmation.subject
    assert not any(words in confirmation.body for words in ("/p/", "Buy now", *CONTACT.values()))


def test_a_correction_leaves_what_staff_have_changed(ask, client, edit_link, project, engineer):
    ask()
    send = buttons(client.get(reverse("projects:ask", args=[edit_link.token])))[0]
    edit_project(project, {"customer": "Example Labs Ltd"}, engineer)
    send.press(client, {"contact_phone": "555 0100"})
    project.refresh_from_db()
    assert (project.customer, project.contact_phone) == ("Example Labs Ltd", "555 0100")
