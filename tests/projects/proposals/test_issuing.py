from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from sizing.documents.pdf import Pdf, RenderError
from tests.catalog.edits import edit_part
from tests.forms import button
from upstation.accounts.models import Company
from upstation.projects.models import Project, Proposal, Scenario
from upstation.projects.proposals.content import content_of
from upstation.projects.services.issuing import IssueRefusedError, issue
from upstation.projects.services.lifecycle import change
from upstation.projects.services.saving import save
from upstation.projects.services.scenarios import copy_scenario

RENDERER = "upstation.projects.proposals.content.proposal_pdf"


@pytest.fixture
def issue_button(engineer_client, scenario, renders):
    def find(of=scenario):
        return button(
            engineer_client.get(reverse("projects:edit_proposal", args=[of.pk])), "Issue the proposal"
        )

    return find


@pytest.fixture
def press_issue(engineer_client, issue_button):
    return lambda **form: issue_button().press(engineer_client, form)


@pytest.fixture
def read(client, view_link):
    return lambda path: client.get(f"{view_link.get_absolute_url()}proposals/{path}")


def test_issuing_takes_the_project_over_and_dates_the_proposal(press_issue, engineer):
    Company.objects.create(pk=1, validity_days=45, terms="Net 30.")
    press_issue()
    project, proposal = Project.objects.get(), Proposal.objects.get()
    assert (project.status, project.owner, proposal.number) == ("issued", engineer, project.number)
    assert proposal.valid_until == timezone.localdate() + timedelta(days=45)
    assert content_of(proposal).quote.terms == "Net 30."


def test_later_edits_change_nothing_in_an_issued_proposal(issued, read, edit, project):
    files = ["1/proposal.pdf", "1/bill.csv", "1/cables.csv"]
    before = [read(name).getvalue() for name in files], read("1/").context["content"]
    edit({"gpus": 64, "quote.discount_pct": "20.00", "quote.terms": "Other terms"})
    edit_part("hgx-h200", None, price="1.00", retired=True)
    change(project, customer="Renamed")
    Company.objects.create(pk=1, terms="New standard terms")
    assert ([read(name).getvalue() for name in files], read("1/").context["content"]) == before
    assert Project.objects.get().total == issued.total
    with pytest.raises(ValueError, match="never changes"):
        issued.save()


def test_pressing_twice_issues_one(press_issue, renders):
    assert press_issue().url == press_issue().url
    assert (Proposal.objects.count(), len(renders)) == (1, 1)


def test_two_presses_that_render_at_once_issue_one(transactional_db, scenario, engineer, monkeypatch):
    both_rendering = Barrier(2, timeout=60)

    def render(*arguments):
        both_rendering.wait()
        return Pdf(content=b"%PDF", pages=1)

    def press(_):
        try:
            return issue(Scenario.objects.get(), engineer).is_new
        finally:
            connection.close()

    monkeypatch.setattr(RENDERER, render)
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(press, range(2))) == [False, True]
    assert Proposal.objects.count() == 1


def test_a_revision_number_taken_during_the_render_is_not_printed_twice(
    scenario, engineer, edit, monkeypatch
):
    def overtaken(*arguments):
        monkeypatch.setattr(RENDERER, lambda *arguments: Pdf(content=b"%PDF other", pages=1))
        edit({"gpus": 32})
        issue(scenario, engineer)
        return Pdf(content=b"%PDF", pages=1)

    monkeypatch.setattr(RENDERER, overtaken)
    with pytest.raises(IssueRefusedError, match="has just issued"):
        issue(Scenario.objects.get(), engineer)
    assert Proposal.objects.get().gpus == 32


@pytest.mark.parametrize(
    "unseen", ["design", "terms", "name", "contact", "standard terms", "validity", "issue"]
)
def test_what_its_authors_page_did_not_show_is_not_issued(
    issue_button, engineer_client, edit, scenario, engineer, unseen
):
    def issue_another():
        other = copy_scenario(scenario, "Other", engineer)
        save(other, {"gpus": 32}, base=1, author=engineer)
        issue(other, engineer)

    shown = issue_button()
    {
        "design": lambda: edit({"gpus": 32}),
        "terms": lambda: edit({"quote.terms": "Net 180."}),
        "name": lambda: change(scenario.project, name="Another title"),
        "contact": lambda: change(scenario.project, contact_name="Another buyer"),
        "standard terms": lambda: Company.objects.create(pk=1, terms="No warranty."),
        "validity": lambda: Company.objects.create(pk=1, validity_days=300),
        "issue": issue_another,
    }[unseen]()
    before = Proposal.objects.count()
    refusal = shown.press(engineer_client)
    assert (refusal.status_code, Proposal.objects.count()) == (409, before)
    assert button(refusal, "Issue the proposal").press(engineer_client).status_code == 302


def test_the_card_shows_the_title_that_is_printed(engineer_client, at, project):
    assert ">GPU cluster</a>" in engineer_client.get(at("edit_proposal")).text
    change(project, name="Pilot")
    assert ">Pilot</a>" in engineer_client.get(at("edit_proposal")).text


def test_an_unchanged_copy_becomes_the_main_design(issued, issue_button, engineer_client, scenario, engineer):
    copy = copy_scenario(scenario, "Copy", engineer)
    page = issue_button(copy).press(engineer_client, follow=True)
    assert (Project.objects.get().main, Proposal.objects.count()) == (copy, 1)
    assert "Copy is now the main design" in page.text


@pytest.mark.parametrize(
    "unprinted", [{"quote.custom.1.cost": "7500.00"}, {"quote.validity_days": 30}, {"unsure.growth": False}]
)
def test_a_change_that_is_not_printed_supersedes_nothing(press_issue, edit, unprinted):
    edit({"quote.custom.1.kind": "support"})
    press_issue()
    edit(unprinted)
    assert press_issue().status_code == 302
    assert Proposal.objects.count() == 1


def test_two_revisions_are_never_said_not_to_differ(issued, press_issue, project, read):
    change(project, name="Pilot")
    press_issue()
    assert "1 row differs" in read("compare/").text
    change(project, contact_name="Buyer")
    press_issue()
    assert "Only other details of the PDF differ" in read("compare/").text


def test_a_won_proposal_does_not_expire(issued, project, client, view_link, read, monkeypatch):
    change(project, status="won")
    monkeypatch.setattr(timezone, "localdate", lambda: issued.valid_until + timedelta(days=1))
    for page in (client.get(view_link.get_absolute_url()), read("1/")):
        assert "expired" not in page.text.lower()


def test_a_failed_render_issues_nothing(press_issue, monkeypatch):
    def crash(*arguments):
        raise RenderError("The PDF took too long.")

    monkeypatch.setattr(RENDERER, crash)
    assert "took too long" in press_issue().text
    assert (Proposal.objects.count(), Project.objects.get().status) == (0, "draft")


def test_a_blocker_needs_a_recorded_reason(press_issue, edit, renders, read):
    edit({"site.rack_kw": 5})
    assert press_issue(blocker_reason="  ").status_code == 422
    press_issue(blocker_reason="The hall is being rewired")
    (option,), _, letter = renders[0]
    assert (option.design.buildable, letter.blocker_reason) == (False, "The hall is being rewired")
    assert "The hall is being rewired" in read("1/").text


def test_earlier_revisions_stay_readable_and_any_two_compare(issued, press_issue, edit, read):
    for changes in ({"gpus": 32}, {"quote.terms": "Net 60."}):
        edit(changes)
        press_issue()
    assert {proposal.number for proposal in Proposal.objects.all()} == {issued.number}
    assert "<b>Superseded.</b>" in read("1/").text
    assert "<b>Superseded.</b>" not in read("3/").text
    differing = lambda query: {  # noqa: E731
        row.label: row.values
        for rows in read(f"compare/{query}").context["comparison"].sections.values()
        for row in rows
        if row.differs
    }
    assert differing("?from=1&to=3")["Nodes"] == ["2", "4"]
    assert differing("").keys() == {"Terms"}
    assert read("compare/?from=9").status_code == 404


def test_expired_follows_from_the_date(issued, read, monkeypatch):
    monkeypatch.setattr(timezone, "localdate", lambda: issued.valid_until)
    assert Project.objects.get().standing == "issued"
    monkeypatch.setattr(timezone, "localdate", lambda: issued.valid_until + timedelta(days=1))
    assert Project.objects.get().standing == "expired"
    assert "<b>Expired.</b>" in read("1/").text


def test_a_link_opens_only_its_own_projects_proposals(issued, client, engineer_client):
    engineer_client.post(reverse("projects:new"))
    other = Project.objects.latest("pk").links.first()
    assert client.get(reverse("projects:proposal", args=[other.token, 1])).status_code == 404
