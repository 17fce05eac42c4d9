from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal

from django.db import connection
from django.urls import reverse
from django.utils.html import strip_tags

from tests.catalog.edits import edit_part
from upstation.projects.models import Project, Scenario
from upstation.projects.outcome import outcome_of
from upstation.projects.services.saving import SaveRefusedError, save
from upstation.projects.services.scenarios import copy_scenario


def test_history_says_who_changed_what(engineer_client, at, scenario, edit):
    save(scenario, {"site.rack_kw": 30}, base=1)
    edit({"gpus": 32, "quote.discount_pct": "5.00"})
    text = strip_tags(engineer_client.get(at("history")).text)
    assert "Number of GPUs: 16 GPUs → 32 GPUs" in text
    assert "Discount on the proposal: not set → 5%" in text
    assert "+16 GPUs, +2 nodes" in text
    assert text.index("32 GPUs") < text.index("The customer", text.index("32 GPUs")) < text.index("30 kW")


def test_restoring_is_a_new_version_and_brings_back_the_old_total(
    engineer_client, at, scenario, edit, stored
):
    first, total = stored(), Project.objects.get().total
    edit({"gpus": 32, "quote.discount_pct": "5.00"})
    edit_part("hgx-h200", None, price="400000.00")
    engineer_client.post(at("reprice"), {"shown": engineer_client.get(at("reprice")).context["shown"]})
    engineer_client.post(at("restore", 1), {"version": 3})
    assert (stored(), Project.objects.get().total) == (first, total)
    assert scenario.revisions.latest("number").number == 4


def test_repricing_shows_the_difference_first(engineer_client, at, scenario):
    before = outcome_of(scenario).quote.total
    edit_part("hgx-h200", None, price="333685.00")
    assert "See what repricing would change" in engineer_client.get(at("edit_design")).text
    page = engineer_client.get(at("reprice"))
    assert "+$20,000" in page.text
    assert Project.objects.get().total == before
    engineer_client.post(at("reprice"), {"shown": page.context["shown"]})
    assert Project.objects.get().total == before + Decimal(20_000)


def test_a_difference_that_was_not_shown_is_not_applied(engineer_client, at):
    edit_part("hgx-h200", None, price="333685.00")
    shown = engineer_client.get(at("reprice")).context["shown"]
    edit_part("hgx-h200", None, price="999999.00")
    assert "changed meanwhile" in engineer_client.post(at("reprice"), {"shown": shown}, follow=True).text
    assert Scenario.objects.get().version == 1


def test_a_change_of_cost_alone_asks_for_no_repricing(engineer_client, at):
    edit_part("hgx-h200", None, cost="1.00")
    assert "repricing" not in engineer_client.get(at("edit_design")).text


def test_a_draft_that_uses_a_retired_part_says_so(engineer_client, client, at, view_link):
    edit_part("hgx-h200", None, retired=True)
    assert "This draft uses a retired part" in engineer_client.get(at("edit_design")).text
    assert "no longer on sale" in client.get(view_link.get_absolute_url()).text


def act(client, scenario, action, **form):
    return client.post(reverse("projects:scenario_act", args=[scenario.pk]), {"action": action, **form})


def test_scenarios_sit_side_by_side_with_differences_marked(engineer_client, at, scenario, engineer, stored):
    act(engineer_client, scenario, "copy", name="B300")
    save(Scenario.objects.get(name="B300"), {"platform": "b300"}, base=1, author=engineer)
    comparison = engineer_client.get(at("scenarios")).context["comparison"]
    rows = {row.label: row for row in comparison.sections["Design"]}
    assert comparison.titles == ["First design", "B300"]
    assert (rows["GPUs"].differs, rows["Nodes"].differs) == (True, False)
    assert [row.values for row in comparison.sections["Other answers"] if row.differs] == [["H200", "B300"]]
    assert sum("HGX server" in row.label for row in comparison.sections["Bill of materials"]) == 2
    assert stored()["platform"] == "h200"


def test_the_customer_and_the_list_follow_the_main_scenario(
    engineer_client, client, scenario, engineer, view_link
):
    larger = copy_scenario(scenario, "Larger", engineer)
    save(larger, {"gpus": 64}, base=1, author=engineer)
    assert Project.objects.get().gpus == 16
    act(engineer_client, larger, "make-main", **{"seen-main": scenario.pk})
    assert Project.objects.get().gpus == 64
    assert client.get(view_link.get_absolute_url()).context["access"].scenario == larger


def test_only_a_scenario_that_is_not_the_main_one_can_be_deleted(engineer_client, scenario, engineer):
    other = copy_scenario(scenario, "Other", engineer)
    act(engineer_client, scenario, "delete", version=1)
    act(engineer_client, other, "delete", version=1)
    assert list(Scenario.objects.all()) == [scenario]


def test_a_project_holds_eight_scenarios_however_many_are_added_at_once(transactional_db, scenario, engineer):
    def add(_):
        try:
            return bool(copy_scenario(Scenario.objects.get(pk=scenario.pk), "", engineer))
        except SaveRefusedError:
            return False
        finally:
            connection.close()

    assert all(add(place) for place in range(3))
    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(add, range(8))) == 4
    assert len({each.name for each in Scenario.objects.all()}) == Scenario.objects.count() == 8


def test_keystrokes_are_one_entry_and_each_can_still_be_restored(engineer_client, at, edit, monkeypatch):
    monkeypatch.setattr("upstation.projects.movement.ONE_EDIT", timedelta(hours=1))
    for typed in (2, 25, 256):
        edit({"gpus": typed})
    page = engineer_client.get(at("history")).text
    assert "16 GPUs → 256 GPUs" in strip_tags(page)
    assert all(at("restore", number) in page for number in (1, 2, 3))


def test_an_edit_that_ends_where_it_began_lists_no_change(engineer_client, edit, at, monkeypatch):
    monkeypatch.setattr("upstation.projects.movement.ONE_EDIT", timedelta(hours=1))
    edit({"gpus": 32})
    edit({"gpus": 16})
    page = engineer_client.get(at("history"))
    assert page.context["entries"][0][1] == []
    assert "Changed, and changed back" in page.text
