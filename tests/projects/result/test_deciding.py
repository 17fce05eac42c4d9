"""The result page: its first screen, changes on the spot, and the pages of engineering."""

import re

import pytest
from django.utils.html import escape
from playwright.sync_api import expect

from tests.catalog.edits import edit_planning
from upstation.projects.access import by_link
from upstation.projects.answers.requirement import answers_from
from upstation.projects.services.creating import create_project
from upstation.projects.services.saving import save

LARGE = {"workloads": [{"model": "llama-3.1-70b", "precision": "bf16", "concurrent_requests": 500}]}
SMALL = {"workloads": [{"model": "gemma-3-27b", "precision": "fp8", "concurrent_requests": 12}]}
LOAD = "workloads.0001.concurrent_requests"


def open_project(request):
    return f"/p/{create_project(answers_from(request)).token}/"


def scenario_at(url):
    return by_link(url.split("/")[2]).scenario


def test_one_press_takes_a_build_and_another_undoes_it(client, db):
    url = open_project(SMALL | {"budget_usd": 150_000})
    first = client.get(url)
    standard, lean, _ = first.context["design"].builds
    assert "over your budget of $150,000" in first.text
    taken = client.post(url + "adopt/", {"adopt": lean.offer.key, "version": 1}, follow=True)
    assert (taken.context["design"].build, taken.context["quote"].total) == ("lean", lean.total)
    assert "under your budget" in taken.text
    undone = client.post(url + "undo/", {"version": 2}, follow=True)
    assert undone.context["quote"].total == standard.total
    assert "options.build" not in scenario_at(url).answers


def test_every_remedy_is_a_button_that_gives_its_total(client, db):
    request = LARGE | {"site": {"rack_kw": 8}}
    blocked = client.get(open_project(request))
    changes = blocked.context["design"].findings[0].changes
    assert len(changes) > 1
    for change in changes:
        assert f'value="{change.key}"' in blocked.text
        sent = {"adopt": change.key, "version": 1}
        design = client.post(open_project(request) + "adopt/", sent, follow=True).context["design"]
        assert (design.buildable, design.bom.total) == (True, change.total)


def test_an_answer_changes_on_the_spot_and_leaves_alone_what_changed_meanwhile(client, db):
    url = open_project(LARGE)
    assert f'name="{LOAD}"' in client.get(url).text
    save(scenario_at(url), {"workloads.0001.precision": "fp8"}, base=1)
    client.post(url + "answer/", {"version": 1, LOAD: "1k", "workloads.0001.precision": "bf16"})
    answers = scenario_at(url).answers
    assert (answers[LOAD], answers["workloads.0001.precision"]) == (1000, "fp8")
    assert "This is the latest" in client.post(url + "answer/", {"version": 1, LOAD: "7"}, follow=True).text


@pytest.mark.parametrize(
    ("request_", "key", "typed"), [(LARGE, LOAD, "lots"), (LARGE, LOAD, "-4"), ({"gpus": 16}, "gpus", "")]
)
def test_an_answer_that_gives_no_design_is_refused_beside_its_field(client, db, request_, key, typed):
    url = open_project(request_)
    page = client.post(url + "answer/", {"version": 1, key: typed})
    assert (page.status_code, scenario_at(url).version) == (422, 1)
    assert re.search(rf'id="id_{key}_error">\w', page.text)


def test_a_stale_undo_changes_nothing(client, db):
    url = open_project(LARGE)
    for version, load in enumerate((600, 700), 1):
        save(scenario_at(url), {LOAD: load}, base=version)
    client.post(url + "undo/", {"version": 2})
    assert scenario_at(url).answers[LOAD] == 700


def test_the_step_to_a_second_tier_of_switches_is_named(client, db):
    text = client.get(open_project({"nodes": 8, "platform": "h200"})).text
    assert "From 8 to 9 servers, the GPU fabric alone goes from" in text


def test_the_pages_of_engineering_lose_no_working_and_no_finding(client, db):
    url = open_project(LARGE)
    first = client.get(url)
    design = first.context["design"]
    text = "".join(client.get(f"{url}design/{part}/").text for part in first.context["parts"])
    said = [step.title for step in design.working] + [each.message for each in design.findings]
    assert [each for each in said if escape(each) not in text] == []
    assert client.get(url + "design/nothing/").status_code == 404
    assert not re.search(r"Nothing|Renting|\$[\d,]+\.\d\d\b", first.text)


def test_a_convention_sets_the_build_that_a_project_opens_on(client, db):
    edit_planning(opening_build="lean")
    url = open_project(SMALL)
    design = client.get(url).context["design"]
    assert (design.build, "options.build" in scenario_at(url).answers) == ("lean", False)
    sent = {"adopt": design.builds[0].offer.key, "version": 1}
    assert client.post(url + "adopt/", sent, follow=True).context["design"].build == "standard"


@pytest.mark.parametrize("size", [{"width": 1280, "height": 720}, {"width": 390, "height": 844}])
def test_the_first_screen_decides(page, axe, size):
    page.set_viewport_size(size)
    page.goto(open_project(SMALL | {"budget_usd": 150_000}))
    for part in (".recommendation", ".headline", ".obstacles >> nth=0", ".builds"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    axe(page)


def test_the_total_follows_a_typed_answer_and_its_undo(page):
    page.goto(open_project(LARGE))
    total, field = page.locator("#running-total b"), page.locator(f'[name="{LOAD}"]')
    before = total.inner_text()
    field.fill("2000")
    field.press("Enter")
    expect(total).not_to_have_text(before, timeout=30_000)
    expect(field).to_be_focused()
    page.get_by_role("button", name="Undo").press("Enter")
    expect(total).to_have_text(before, timeout=30_000)
    expect(field).to_have_value("500")
