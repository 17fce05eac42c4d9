"""What the wizard's script does while one types."""

import random
import re

import pytest
from playwright.sync_api import expect

from upstation.projects.access import by_link
from upstation.projects.answers.requirement import answers_from
from upstation.projects.services.creating import create_project
from upstation.projects.services.details import edit_project

W = "workloads.0001."
RAG = {
    "workloads": [{"model": "llama-3.3-70b", "precision": "fp8", "preset": "rag"}],
    "site": {"rack_kw": 40},
}
TYPED = {
    "concurrent_requests": ("Requests at once", 200),
    "input_tokens": ("Prompt length", 12_000),
    "output_tokens": ("Answer length", 600),
    "max_ttft_ms": ("Wait for the first token", 2500),
}


@pytest.fixture
def link(transactional_db):
    return create_project(answers_from(RAG))


def stored(link):
    return by_link(link.token).scenario.answers


def saving(page):
    return page.expect_response(lambda response: response.request.method == "POST")


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def test_typed_figures_outlast_any_kind_of_use_and_any_way_back(page, link):
    page.goto(f"/p/{link.token}/questions/load/")
    for label, value in TYPED.values():
        page.get_by_label(label).fill(str(value))
    chance = random.Random(1)
    for kind in ("Chat", "Overnight batch", "Coding agent", "Overnight batch", "Documents and RAG"):
        with saving(page):
            page.get_by_role("radio", name=kind).check()
        there, back = chance.choice([("Continue", "Back"), ("Back", "Continue"), ("Models", "Load")])
        press(page, there)
        page.go_back() if chance.random() < 0.5 else press(page, back)
        expect(page.get_by_role("radio", name=kind)).to_be_checked()
        for name, (label, value) in TYPED.items():
            expect(page.get_by_label(label)).to_have_value(re.compile(f"^({value:,}|{value})$"))
            assert stored(link)[W + name] == value
    assert W + "max_itl_ms" not in stored(link)


def test_a_slip_takes_a_field_back_to_where_its_last_edit_ended(page, link):
    page.goto(f"/p/{link.token}/details/site/?next=check")
    power = page.get_by_label("Power for one rack")
    power.fill("30")
    power.blur()
    with saving(page):
        power.fill("17")
    power.press_sequentially("x")
    expect(power).to_have_accessible_description(re.compile("not a unit"))
    assert stored(link)["site.rack_kw"] == 30
    press(page, "Back")
    expect(page.get_by_text("“Power for one rack” wasn’t saved")).to_be_visible()
    expect(page.locator("#answers-site")).to_be_focused()


def test_a_stalled_save_does_not_hold_up_continue(page, link):
    page.goto(f"/p/{link.token}/questions/load/")
    page.route("**/load/", lambda route: "hx-request" in route.request.headers or route.continue_())
    with page.expect_request(lambda request: request.method == "POST"):
        page.get_by_label("Requests at once").fill("200")
    press(page, "Continue")
    assert stored(link)[W + "concurrent_requests"] == 200


def test_a_failed_save_says_so_and_is_tried_again(page, link):
    page.goto(f"/p/{link.token}/questions/load/")
    page.route("**/load/", lambda route: route.abort(), times=1)
    page.get_by_label("Requests at once").fill("200")
    expect(page.locator("#not-saved")).to_contain_text("Not saved yet")
    expect(page.locator("#not-saved")).to_be_empty(timeout=15_000)
    assert stored(link)[W + "concurrent_requests"] == 200


@pytest.mark.parametrize("query", ["llama", "phi"])
def test_the_focus_stays_in_the_list_when_it_is_redrawn(page, query):
    page.goto("/start/")
    page.get_by_label("Search by name").fill(query)
    page.keyboard.press("Tab")
    expect(page.locator("#matches")).not_to_contain_text("Qwen")
    expect(page.locator("#matches button:focus")).to_contain_text(query.title())


def test_an_open_page_hears_of_a_takeover_and_a_hand_back(page, link, engineer, axe):
    page.goto(f"/p/{link.token}/questions/load/")
    edit_project(link.project, {"owner": engineer}, engineer)
    expect(page.locator("#standing")).to_contain_text("Sales Engineer has taken", timeout=15_000)
    page.get_by_label("Requests at once").fill("200")
    expect(page.locator("#standing li")).to_contain_text("200 requests")
    axe(page)
    edit_project(link.project, {"owner": None}, engineer)
    expect(page.locator("#standing")).to_contain_text("handed this project back", timeout=15_000)
    assert stored(link)[W + "concurrent_requests"] == 200
