from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from tests.catalog.edits import edit_part
from upstation.projects.models import Revision, Scenario
from upstation.projects.movement import moved
from upstation.projects.outcome import outcome_of
from upstation.projects.services.lifecycle import change
from upstation.projects.services.saving import Conflict, SaveRefusedError, save
from upstation.projects.services.scenarios import copy_scenario


def opened_again(scenario):
    return Scenario.objects.get(pk=scenario.pk)


def test_changes_to_different_fields_both_hold(scenario, stored, engineer, colleague):
    stale = opened_again(scenario)
    save(scenario, {"gpus": 32}, base=1, author=engineer)
    saved = save(stale, {"site.rack_kw": 30}, base=1, author=colleague)
    assert (saved.version, saved.conflicts) == (3, {})
    assert (stored()["gpus"], stored()["site.rack_kw"]) == (32, 30)


def test_on_the_same_field_the_later_is_told_and_its_other_fields_are_saved(scenario, stored, engineer):
    stale = opened_again(scenario)
    save(scenario, {"gpus": 32}, base=1, author=engineer)
    saved = save(stale, {"gpus": 64, "site.rack_kw": 30}, base=1)
    assert saved.conflicts == {"gpus": Conflict(theirs=32, who="Sales Engineer")}
    assert (stored()["gpus"], stored()["site.rack_kw"]) == (32, 30)


def test_agreeing_on_a_value_is_no_conflict_and_no_revision(scenario, engineer):
    save(scenario, {"gpus": 32}, base=1, author=engineer)
    saved = save(scenario, {"gpus": 32}, base=1)
    assert (saved.version, saved.changed, saved.conflicts) == (2, [], {})


def test_a_page_whose_reply_was_lost_does_not_conflict_with_itself(scenario, stored):
    save(scenario, {"gpus": 3}, base=1, tab="mine")
    assert save(scenario, {"gpus": 32}, base=1, tab="mine").conflicts == {}
    assert stored()["gpus"] == 32


@pytest.mark.parametrize("later", [32, 16])
def test_a_request_that_arrives_after_its_successor_changes_nothing(scenario, stored, later):
    save(scenario, {"gpus": later}, base=1, tab="mine", turn=2)
    late = save(scenario, {"gpus": 3, "site.rack_kw": 30}, base=1, tab="mine", turn=1)
    assert (stored()["gpus"], late.changed, late.conflicts.keys()) == (later, [], {"gpus", "site.rack_kw"})


def test_a_save_to_a_scenario_that_has_just_been_deleted_says_so(scenario, engineer):
    side = copy_scenario(scenario, "Side", engineer)
    opened_again(side).delete()
    with pytest.raises(SaveRefusedError, match="deleted"):
        save(side, {"gpus": 32}, base=1, author=engineer)


def test_none_takes_an_answer_back_and_incomplete_answers_are_kept(scenario, stored):
    save(scenario, {"gpus": None}, base=1)
    assert stored() == {"platform": "h200", "coupled": True}
    assert outcome_of(scenario).design is None
    assert scenario.revisions.get(number=2).total is None


def test_a_customer_cannot_set_prices(scenario):
    with pytest.raises(SaveRefusedError, match="Only a sales engineer"):
        save(scenario, {"quote.discount_pct": "90"}, base=1)


def test_a_customers_save_that_crosses_a_takeover_is_refused(scenario, stored, engineer):
    stale = opened_again(scenario)
    change(scenario.project, owner=engineer)
    with pytest.raises(SaveRefusedError, match="taken this project over"):
        save(stale, {"gpus": 64}, base=1)
    assert stored()["gpus"] == 16


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"workloads.a.config": "x" * 2**20}, "1 MB"),
        ({f"quote.lines.compute:part{n}.quantity": 1 for n in range(301)}, "300 adjusted lines"),
        ({"quote.lines.compute:hgx-h200.quantity": 10**7}, "total past"),
    ],
)
def test_a_save_past_a_limit_changes_nothing(scenario, edit, changes, cause):
    with pytest.raises(SaveRefusedError, match=cause):
        edit(changes)
    assert opened_again(scenario).version == 1


def test_a_draft_keeps_its_total_when_the_catalog_changes(scenario):
    before = outcome_of(scenario).quote.total
    edit_part("hgx-h200", None, price="400000.00")
    assert outcome_of(opened_again(scenario)).quote.total == before


def test_eight_writers_at_once_lose_nothing(transactional_db, scenario, stored, engineer):
    def write(writer):
        for turn in range(1, 4):
            key = f"quote.lines.compute:part{writer}.quantity"
            save(opened_again(scenario), {key: turn}, base=1, author=engineer, tab=f"tab{writer}")
        connection.close()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(8)))
    assert [stored()[f"quote.lines.compute:part{writer}.quantity"] for writer in range(8)] == [3] * 8
    assert sorted(scenario.revisions.values_list("number", flat=True)) == list(range(1, 26))


def test_what_moved_is_said_in_a_few_words():
    before = Revision(gpus=16, nodes=2, racks=2, kw=21.0, total_cents=70_000_000)
    after = Revision(gpus=32, nodes=4, racks=1, kw=41.4, total_cents=136_300_000)
    assert moved(before, after) == ["+16 GPUs", "+2 nodes", "−1 rack", "+20.4 kW", "+$663,000"]
    assert moved(before, before) == []
