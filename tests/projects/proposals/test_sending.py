from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils import timezone

from tests.forms import button
from tests.mailbox import link_in
from upstation.projects.models import Link, Opening
from upstation.projects.proposals.sending import AddressesField
from upstation.projects.services.issuing import issue
from upstation.projects.services.lifecycle import change


@pytest.fixture
def read(engineer_client, issued):
    return lambda revision=1: engineer_client.get(
        reverse("projects:staff_proposal", args=[issued.project_id, revision])
    )


def test_each_recipient_gets_the_message_and_a_link_of_their_own(
    read, engineer_client, mailoutbox, client, project
):
    change(project, contact_email="buyer@example.com")
    typed = {"copies": "cto@example.com, Buyer@example.com", "message": "As agreed: <b>{{ 5 }}% & more"}
    button(read(), "Send the proposal").press(engineer_client, typed)
    mails = {mail.to[0]: mail for mail in mailoutbox}
    assert (len(mailoutbox), set(mails)) == (2, {"buyer@example.com", "cto@example.com"})
    for address, mail in mails.items():
        assert mail.body.startswith(typed["message"])
        assert (mail.message()["Reply-To"], mail.attachments) == ("engineer@example.com", [])
        assert ("accept/" in client.get(link_in(mail.body)).text) == (address == "buyer@example.com")
    assert read().text.count(">Sent<") == 2


@pytest.mark.parametrize(
    "typed",
    [
        "a@example.com,b@example.com",
        " A@Example.com ;\r\nb@example.com; a@example.com,",
        "a@example.com b@example.com",
        "Doe, Ann <a@example.com>; Bo Øst <b@example.com>",
        'a@example.com, "Øst, Bo (b@example.com)" <b@example.com>',
        "mailto:a@example.com, Bo <b@example.com>",
    ],
)
def test_addresses_are_read_as_people_type_and_paste_them(typed):
    assert AddressesField().clean(typed) == ["a@example.com", "b@example.com"]


@pytest.mark.parametrize(
    "typed", ["ann", "a@example", "a@example.com, Bo <b@>", "a@@example.com <b@example.com>"]
)
def test_what_is_no_address_is_named(typed):
    with pytest.raises(ValidationError, match="isn’t an e-mail address"):
        AddressesField().clean(typed)


@pytest.mark.parametrize("to", ["", "a@example.com, b", " ".join(f"{n}@example.com" for n in range(21))])
def test_a_refusal_sends_nothing_and_keeps_the_message(read, engineer_client, mailoutbox, to):
    page = button(read(), "Send the proposal").press(engineer_client, {"to": to, "message": "My own words"})
    assert ("There is a problem" in page.text, "My own words" in page.text, mailoutbox) == (True, True, [])


def test_a_superseded_revision_is_not_sent_and_the_next_goes_to_the_same_people(
    read, send, edit, scenario, engineer, engineer_client, mailoutbox
):
    first = send()
    stale = button(read(), "Send the proposal")
    edit({"gpus": 24})
    issue(scenario, engineer)
    assert "A later revision replaces it" in stale.press(engineer_client, {"to": "a@example.com"}).text
    button(read(2), "Send the proposal").press(engineer_client)
    assert [link_in(mail.body) for mail in mailoutbox[1:]] == [f"http://testserver{first[:-2]}2/"]


def test_revoking_a_link_stops_its_mail_and_no_other(
    read, send, engineer_client, client, mail_waits, mailoutbox
):
    wrong, right = send("byuer@example.com"), send()
    assert read().text.count(">Waiting<") == 2
    button(read(), "Revoke the link mailed to byuer@example.com").press(engineer_client)
    mail_waits()
    assert [mail.to for mail in mailoutbox] == [["buyer@example.com"]]
    assert [client.get(url).status_code for url in (wrong, right)] == [404, 200]


def test_someone_who_is_now_only_copied_can_no_longer_accept(send, accept):
    before, now = send(), send(kind=Link.Kind.VIEW)
    assert [accept(url).status_code for url in (before, now)] == [404, 403]


def test_the_customers_sharing_leaves_mailed_links_alone_and_unseen(send, client, edit_link):
    url, share = send(kind=Link.Kind.VIEW), reverse("projects:share", args=[edit_link.token])
    assert url.split("/")[2] not in client.post(share, {"action": "revoke-view"}, follow=True).text
    assert client.get(url).status_code == 200


def test_an_opening_is_the_customers_own(read, send, client, engineer_client, monkeypatch):
    url, listing = send(), reverse("projects:list")
    engineer_client.get(url)
    client.head(url)
    assert "Not opened yet" in read().text
    assert "No opening seen" in engineer_client.get(listing).text
    client.get(url)
    later = timezone.now() + timedelta(hours=1)
    monkeypatch.setattr(timezone, "now", lambda: later)
    client.get(f"{url}proposal.pdf")
    opening = Opening.objects.get()
    assert opening.first_at < opening.last_at == later
    assert f"and last on {later:%b %-d, %H:%M}" in read().text
    assert f"Opened {later:%b %-d}" in engineer_client.get(listing).text
