import pytest
from django.urls import reverse

from upstation.projects.services.lifecycle import change

CONTACT = {"contact_name": "Head of IT", "contact_email": "buyer@example.com", "customer": "Example Labs"}


@pytest.fixture
def ask(client, edit_link):
    return lambda **form: client.post(reverse("projects:ask", args=[edit_link.token]), CONTACT | form)


def test_asking_fills_the_inbox_and_mails_every_engineer(
    ask, engineer_client, colleague, mailoutbox, edit_link
):
    assert ask(message="By March, please").status_code == 302
    assert "Example Labs" in engineer_client.get(reverse("projects:list"), {"show": "inbox"}).text
    (mail,) = mailoutbox
    assert mail.to == ["colleague@example.com", "engineer@example.com"]
    assert "By March, please" in mail.body
    assert edit_link.project.get_absolute_url() in mail.body
    assert edit_link.token not in mail.body


def test_a_double_click_mails_once(ask, engineer, mailoutbox):
    ask()
    ask()
    assert len(mailoutbox) == 1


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


def test_the_request_is_kept_when_mail_is_down(ask, engineer, project, monkeypatch):
    def refuse(*arguments):
        raise ConnectionRefusedError

    monkeypatch.setattr("upstation.projects.customer.quote_request.send_mail", refuse)
    assert ask().status_code == 302
    project.refresh_from_db()
    assert project.quote_requested_at


def test_requests_are_rate_limited(ask, settings):
    settings.RATE_LIMITS = {**settings.RATE_LIMITS, "quotes": (2, 60)}
    responses = [ask(message=f"Try {attempt}") for attempt in range(3)]
    assert [response.status_code for response in responses] == [302, 302, 429]
    assert "Retry-After" in responses[-1]


def test_a_taken_over_project_keeps_the_engineers_details(ask, project, engineer):
    change(project, owner=engineer, customer="As the engineer wrote it")
    ask()
    project.refresh_from_db()
    assert project.customer == "As the engineer wrote it"
