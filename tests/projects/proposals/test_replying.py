import hashlib
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from upstation.accounts.models import User
from upstation.projects.models import Acceptance, Link, Project, Proposal, Reply
from upstation.projects.proposals.content import content_of
from upstation.projects.services.issuing import issue
from upstation.projects.services.lifecycle import change

WORDS = {"name": "Zelda Buyer", "text": "<b>Too late</b> for us"}


@pytest.fixture
def revise(edit, scenario, engineer):
    def issue_another():
        edit({"gpus": 32})
        return issue(scenario, engineer).proposal

    return issue_another


@pytest.fixture
def act(engineer_client, project):
    return lambda action: engineer_client.post(reverse("projects:act", args=[project.pk]), {"action": action})


def test_the_customers_page_leads_with_the_proposal(issued, client, edit_link):
    page = client.get(edit_link.get_absolute_url()).text
    assert (
        page.index(content_of(issued).options[0].price) < page.index("accept/") < page.index("estimate.pdf")
    )


def test_an_acceptance_is_stored_mailed_to_both_sides_and_wins(send, accept, issued, mailoutbox, project):
    change(project, contact_email="contact@example.com", archived=True)
    url = send()
    assert accept(url).url == url
    acceptance, project = Acceptance.objects.get(), Project.objects.get()
    assert acceptance.pdf_sha256 == hashlib.sha256(issued.pdf).hexdigest()
    assert (project.status, project.archived, project.total) == ("won", False, issued.total)
    mails = {mail.to[0]: mail.body for mail in mailoutbox[1:]}
    assert set(mails) == {"engineer@example.com", "buyer@example.com", "contact@example.com"}
    for address, body in mails.items():
        for fact in "Zelda Buyer, CFO", "PO-4711", acceptance.pdf_sha256, f"${issued.total:,}":
            assert fact in body
        assert ("/p/" in body) == (address == "buyer@example.com")
    with pytest.raises(ValueError, match="never changes"):
        acceptance.save()


def test_the_chosen_option_is_what_is_won_in_dollars(issued, send, accept, client):
    content = content_of(issued)
    euros = content.quote.model_dump(mode="json") | {"currency": {"code": "EUR", "rate": "0.5"}}
    euros |= {"total": "500.25", "in_dollars": {"net": "1000.50", "total": "1000.50"}}
    other = {"name": "Lean", "design": issued.content["design"], "quote": euros}
    Proposal.objects.update(content=issued.content | {"option_name": "Standard", "other_options": [other]})
    url = send()
    for unchosen in "", "2", "-1":
        assert "There is a problem" in accept(url, option=unchosen).text
    accept(url, option="1")
    acceptance = Acceptance.objects.get()
    assert (acceptance.option, acceptance.option_name, acceptance.price) == (1, "Lean", "€500.25")
    assert Project.objects.get().total_cents == 1000_50


@pytest.mark.parametrize("missing", ["name", "title", "order_number", "agreed"])
def test_nothing_is_accepted_without_all_that_is_asked(send, accept, missing):
    assert "There is a problem" in accept(send(), **{missing: "" if missing == "agreed" else " \x07"}).text
    assert not Acceptance.objects.exists()


def test_it_is_accepted_once(send, accept, client):
    first, second = send(), send("cto@example.com")
    accept(first)
    late = accept(second, order_number="PO-2")
    assert (late.status_code, "accepted already" in late.text, "PO-2" in late.text) == (409, True, True)
    assert client.post(f"{second}decline/", WORDS).status_code == 409
    assert (Acceptance.objects.get().order_number, Project.objects.get().status) == ("PO-4711", "won")


def test_of_several_replies_at_once_one_goes_through(transactional_db, send, mail_waits):
    url = send()

    def post(kind):
        form = WORDS | {"title": "CFO", "order_number": "1", "agreed": "on"}
        try:
            return Client().post(f"{url}{kind}/", form).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(post, ["accept", "accept", "decline", "accept"])) == [302, 409, 409, 409]
    assert Acceptance.objects.count() + Reply.objects.count() == 1


@pytest.mark.parametrize("why", ["superseded", "expired", "closed"])
def test_only_the_current_valid_revision_is_accepted(
    send, accept, client, issued, revise, act, monkeypatch, why
):
    url = send()
    if why == "superseded":
        revise()
    elif why == "expired":
        monkeypatch.setattr(timezone, "localdate", lambda: issued.valid_until + timedelta(days=1))
    else:
        act("lost")
    page = client.get(f"{url}accept/", follow=True).text
    assert (f"<b>{why.capitalize()}.</b>" in page, "accept/" in page) == (True, False)
    assert (accept(url).status_code, Acceptance.objects.exists()) == (409, False)


def test_the_edit_link_accepts_on_the_last_day(issued, edit_link, accept, mailoutbox, monkeypatch):
    monkeypatch.setattr(timezone, "localdate", lambda: issued.valid_until)
    accept(reverse("projects:proposal", args=[edit_link.token, 1]), email="typed@example.com")
    assert (mailoutbox[-1].to, edit_link.token in mailoutbox[-1].body) == (["typed@example.com"], False)


def test_a_read_only_link_neither_replies_nor_sees_what_others_wrote(send, accept, client, view_link):
    url = send()
    client.post(f"{url}question/", WORDS)
    read_only = (
        send("cto@example.com", Link.Kind.VIEW),
        reverse("projects:proposal", args=[view_link.token, 1]),
    )
    assert [accept(each, email="a@example.com").status_code for each in read_only] == [403, 403]
    accept(url)
    for each in read_only:
        page = Client().get(each).text
        assert "Accepted on" in page
        assert not any(words in page for words in ("Zelda", "PO-4711", "Too late", "buyer@"))


def test_a_later_revision_leaves_what_was_won_until_it_is_accepted(send, accept, client, issued, revise):
    first = send()
    accept(first)
    later = revise()
    assert "Accepted on" in client.get(first).text
    assert Project.objects.values_list("status", "total_cents").get() == ("won", issued.total_cents)
    accept(send())
    assert (Acceptance.objects.count(), Project.objects.get().total) == (2, later.total)


def test_a_question_reaches_the_engineer_and_changes_nothing(
    send, client, engineer_client, project, mailoutbox
):
    client.post(f"{send()}question/", WORDS)
    mail = mailoutbox[-1]
    assert (mail.to, mail.message()["Reply-To"]) == (["engineer@example.com"], "buyer@example.com")
    assert WORDS["text"] in mail.body
    assert (
        "&lt;b&gt;Too late"
        in engineer_client.get(reverse("projects:staff_proposal", args=[project.pk, 1])).text
    )
    assert Project.objects.get().status == "issued"
    assert "asked a question" in engineer_client.get(reverse("projects:list")).text


def test_everyone_hears_when_the_engineer_has_left(send, client, engineer, colleague, mailoutbox):
    url = send()
    User.objects.filter(pk=engineer.pk).update(is_active=False)
    client.post(f"{url}question/", WORDS)
    assert [mail.to for mail in mailoutbox[1:]] == [[colleague.email]]


def test_a_decline_loses_the_project_until_staff_reopen_it(send, accept, client, act, mailoutbox):
    url = send()
    assert "There is a problem" in client.post(f"{url}decline/", WORDS | {"text": " "}).text
    client.post(f"{url}decline/", WORDS)
    assert (Project.objects.get().status, mailoutbox[-1].subject[:9]) == ("lost", "Declined:")
    assert "It was declined" in accept(url).text
    act("reopen")
    assert accept(url).status_code == 302
