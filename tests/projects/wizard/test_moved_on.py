"""A page that is still open after somebody else has changed the project."""

import pytest

from upstation.projects.access import by_link
from upstation.projects.answers.keys import remove_workload
from upstation.projects.models import Project
from upstation.projects.services.details import edit_project
from upstation.projects.services.saving import save
from upstation.projects.services.scenarios import copy_scenario, make_main

W = "workloads.0001."
TWO = {"workloads": [{"model": "llama-3.1-8b", "precision": "fp8", "users": 900}, {"model": "qwen3-32b"}]}


@pytest.fixture
def engineer_saves(engineer):
    def apply(page, changes):
        scenario = by_link(page.token).scenario
        save(scenario, changes, base=scenario.version, author=engineer)

    return apply


@pytest.fixture
def replace_design(engineer):
    """Makes a changed copy the main scenario, and gives the one that it replaced."""

    def apply(page, changes):
        first = by_link(page.token).scenario
        copy = copy_scenario(first, "Second", engineer)
        save(copy, changes, base=1, author=engineer)
        make_main(copy, engineer, seen=str(first.pk))
        return first

    return apply


def test_another_persons_change_to_another_field_holds(open_page, engineer_saves):
    page = open_page("details/site/")
    assert "changed elsewhere" not in page.type({}).text
    engineer_saves(page, {"site.rack_kw": 17})
    assert "Power for one rack: 17 kW" in page.type({}).text
    page.send(typed={"site.voltage": "208"})
    assert (page.answers["site.rack_kw"], page.answers["site.voltage"]) == (17, 208)


def test_the_later_change_to_one_field_is_told_and_keeps_what_was_typed(open_page, engineer_saves):
    page = open_page("details/site/")
    engineer_saves(page, {"site.rack_kw": 17, "site.voltage": 208})
    told = page.send(typed={"site.rack_kw": "30"})
    assert "changed this to “17 kW”" in told.text
    told.type({})
    assert page.answers["site.rack_kw"] == 17
    told.send()
    assert (page.answers["site.rack_kw"], page.answers["site.voltage"]) == (30, 208)


def test_being_told_of_one_field_overwrites_no_other(open_page, engineer_saves):
    page = open_page("details/site/")
    engineer_saves(page, {"site.rack_kw": 17, "site.rack_positions": 4})
    told = page.send(typed={"site.rack_kw": "30"}).send(typed={"site.rack_positions": "9"})
    assert "changed this to “4 racks”" in told.text
    assert page.answers["site.rack_positions"] == 4


def test_a_save_that_arrives_after_continue_changes_nothing(open_page):
    page = open_page("details/site/", {"gpus": 16, "site": {"rack_kw": 40}})
    page.send(typed={"turn": "2"})
    page.type({"turn": "1", "site.rack_kw": "4"})
    assert page.answers["site.rack_kw"] == 40


def test_a_takeover_is_told_by_name_and_what_was_typed_stays(open_page, engineer):
    page = open_page("questions/load/")
    project = Project.objects.get()
    edit_project(project, {"owner": engineer}, engineer, seen={})
    for reply in (page.type({W + "users": "5k"}), refused := page.send(typed={W + "users": "5k"})):
        assert "Sales Engineer has taken this project over" in reply.text
        assert "People with access (Inference: Llama 3.1 8B Instruct): 5,000 people" in reply.text
    assert refused.values[W + "users"] == "5k"
    assert W + "users" not in page.answers
    edit_project(project, {"owner": None}, engineer, seen={})
    assert "Sales Engineer handed this project back" in refused.type({}).text
    assert page.answers[W + "users"] == 5000
    assert "Sales Engineer handed this project back" in open_page("", page).text


def test_a_page_of_a_replaced_scenario_overwrites_none_of_the_new_one(open_page, replace_design):
    page = open_page("questions/load/", TWO)
    page.type({W + "users": "901"})
    first = replace_design(page, {W + "users": 5000, W + "input_tokens": 9000})
    theirs, typed = page.answers, {W + "users": "901", W + "output_tokens": "77"}
    assert "another design in place of this one" in page.type(typed).text
    told = page.send(typed=typed)
    assert "In the new design this is “5,000 people”" in told.text
    assert page.answers == theirs
    told.send(typed={W + "users": "900"})
    assert page.answers == theirs | {W + "output_tokens": 77}
    first.refresh_from_db()
    assert W + "output_tokens" not in first.answers


def test_a_page_of_a_deleted_scenario_saves_nothing_and_says_what_it_held(open_page, replace_design):
    page = open_page("questions/load/", TWO)
    replace_design(page, {W + "users": 5000}).delete()
    theirs = page.answers
    assert "has replaced the design" in page.type({W + "users": "12"}).text
    assert "People with access: 12" in page.send(typed={W + "users": "12"}).text
    assert page.answers == theirs


def test_continuing_puts_back_a_removed_workload_that_was_edited(open_page, engineer_saves):
    page = open_page("questions/load/", TWO)
    before = page.answers
    engineer_saves(page, remove_workload(before, "0001"))
    theirs = page.answers
    told = page.send(typed={W + "input_tokens": "3k"})
    assert "has removed “Inference: Llama 3.1 8B Instruct”" in told.text
    assert page.answers == theirs
    told.send()
    assert page.answers == before | {W + "input_tokens": 3000}


@pytest.mark.parametrize("path", ["models", "split", "load"])
def test_a_removed_workload_that_was_not_edited_stays_removed(open_page, engineer_saves, path):
    page = open_page(f"questions/{path}/", TWO)
    engineer_saves(page, remove_workload(page.answers, "0001"))
    theirs = page.answers
    assert page.send().response.status_code == 200
    assert page.answers == theirs


def test_the_estimate_says_when_an_engineers_quantity_is_not_the_designs(open_page, engineer_saves):
    page = open_page("questions/models/", {"gpus": 40, "platform": "h200"})
    line = page.response.context["draft"].outcome().quote.lines[0]
    engineer_saves(page, {f"quote.lines.{line.key}.quantity": 5})
    assert "not for this design" not in page.type({}).text
    assert "these answers need 34, but the price is for 5" in page.type({"gpus": "272"}).text
