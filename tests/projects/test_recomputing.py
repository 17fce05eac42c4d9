"""A draft that an earlier engine priced at $500,000."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from sizing.engine.common.words import dollars
from upstation.projects.models import Project, Revision
from upstation.projects.outcome import outcome_of
from upstation.projects.services.scenarios import copy_scenario

OLD = "$500,000"


@pytest.fixture
def new_total(scenario, engineer):
    copy_scenario(scenario, "Side", engineer)
    Project.objects.update(engine="an earlier one", total_cents=500_000_00)
    Revision.objects.update(total_cents=500_000_00)
    return dollars(outcome_of(scenario).quote.total)


def test_every_page_shows_the_old_total_beside_the_new(new_total, client, engineer_client, edit_link, at):
    link = edit_link.get_absolute_url()
    pages = [client.get(link), client.get(f"{link}check/"), engineer_client.get(at("edit_pricing"))]
    for page in pages:
        assert f"from <b>{OLD}</b> for 16 GPUs to <b>{new_total}</b>" in page.text


def test_each_scenarios_history_records_it_once(new_total, engineer_client, at, project):
    for _ in range(2):
        history = engineer_client.get(at("history")).text
    assert "update to the sizing method" in history
    assert [scenario.revisions.latest("number").who for scenario in project.scenarios.all()] == [
        "UpStation"
    ] * 2
    assert Revision.objects.count() == 4
    assert dollars(Project.objects.get().total) == new_total


def test_an_edit_from_a_page_left_open_is_not_blamed_for_it(new_total, post_live, scenario):
    reply = post_live({"site.rack_positions": "20"}, base=1)
    assert reply["conflicts"] == {}
    before, recomputed, edited = scenario.revisions.order_by("number")
    assert before.total != recomputed.total == edited.total


def test_the_notice_stays_until_an_edit_and_two_weeks_have_passed(new_total, client, edit_link, edit):
    def is_told():
        return OLD in client.get(edit_link.get_absolute_url()).text

    assert is_told()
    Revision.objects.update(created_at=timezone.now() - timedelta(days=15))
    assert is_told()
    edit({"gpus": 24})
    assert not is_told()


def test_a_newer_engine_that_agrees_says_nothing(client, edit_link):
    Project.objects.update(engine="an earlier one")
    assert "updated how we size" not in client.get(edit_link.get_absolute_url()).text
    assert Revision.objects.count() == 1


def test_a_newer_engine_renders_the_pdf_again(client, edit_link, renders, monkeypatch):
    address = reverse("projects:file", args=[edit_link.token, "estimate.pdf"])
    client.get(address)
    monkeypatch.setattr("upstation.projects.proposals.content.engine_digest", lambda: "a later one")
    client.get(address)
    assert len(renders) == 2
