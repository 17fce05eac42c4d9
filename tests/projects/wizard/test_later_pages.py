import re

import pytest

from sizing.starter import starter_catalog
from upstation.projects.access import by_link
from upstation.projects.answers.asked import Questionnaire
from upstation.projects.answers.requirement import requirement_from
from upstation.projects.services.saving import save

W = "workloads.0001."
MIXED = {
    "workloads": [
        {"model": "bge-large-en", "requests_per_s": 40},
        {"model": "llama-3.1-8b", "preset": "rag", "batch_requests": 1000},
        {"kind": "fine_tuning", "model": {"params_b": 13}, "tokens_b": 0.2, "days": 2},
        {"kind": "hpc", "gpus": 8},
        {"kind": "other", "memory_gb": 8, "demand": 40, "rate_per_gpu": 10},
    ],
    "growth": {"outlook": "platform", "load_factor": 2},
    "site": {"racks_from": "colo"},
}
BOX = {"workloads": [{"model": "llama-3.1-8b"}], "deployment": "workstation"}


def linked_pages(check):
    return set(re.findall(r'href="/p/[^/]+/((?:questions|details)/[^/]+/)', check.text))


def test_training_alone_skips_the_load(open_page):
    typed = {"use": "0001-t", "workloads.0001-t.tokens_b": "2T", "workloads.0001-t.days": "6 weeks"}
    page = open_page("questions/split/").send(typed=typed)
    assert page.url.endswith("/growth/")
    assert page.workloads == [{"kind": "training", "model": "llama-3.1-8b", "tokens_b": 2000, "days": 42}]


def test_reinforcement_is_asked_in_steps_on_the_same_page(open_page):
    said = {"objective": "reinforcement", "steps": "2k", "days": "3 weeks", "runs_per_month": "2"}
    typed = {"use": "0001-j", **{f"workloads.0001-j.{name}": text for name, text in said.items()}}
    page = open_page("questions/split/").send(typed=typed)
    (work,) = requirement_from(page.answers, starter_catalog()).workloads
    assert (work.objective, work.steps, work.days, work.runs_per_month) == ("reinforcement", 2000, 21, 2)
    page = open_page("questions/split/", page).send(
        typed={"workloads.0001-j.objective": "", "workloads.0001-j.tokens_b": "1B"}
    )
    assert page.workloads[0]["steps"] == 2000
    assert requirement_from(page.answers, starter_catalog()).workloads[0].steps is None


def test_training_with_no_language_model_is_asked_in_gpu_hours(open_page):
    typed = {"use": ["0001", "hours"], "workloads.hours.gpu_hours": "50k"}
    page = open_page("questions/split/").send(typed=typed)
    assert "Say which GPU these hours are for" in page.text
    page = page.send(typed={"workloads.hours.measured_on": "a100-80gb"})
    work = requirement_from(page.answers, starter_catalog()).workloads[1]
    assert (work.kind, work.gpu_hours, work.measured_on) == ("training", 50_000, "a100-80gb")
    assert "GPU-hours for one run: 50,000" in open_page("check/", page).text


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"use": []}, "Tick at least one use for Llama 3.1 8B"),
        ({"use": "0001-t", "workloads.0001-t.days": "30"}, "needs the number of tokens"),
        ({"use": ["0001", "0001-t"], W + "share": "70", "workloads.0001-t.share": "40%"}, "add up to 110%"),
    ],
)
def test_a_split_that_makes_no_sense_goes_no_further(open_page, typed, message):
    page = open_page("questions/split/").send(typed=typed)
    assert page.response.status_code == 422
    assert message in page.text


def test_a_use_ticked_off_and_on_again_keeps_its_answers(open_page):
    page = open_page("questions/split/", {"workloads": [{"model": "llama-3.1-8b", "users": 2000}]})
    before = page.answers
    page.type({"use": "0001-j"})
    assert [work["kind"] for work in page.workloads] == ["fine_tuning"]
    page.send()
    assert page.answers == before


def test_figures_left_alone_follow_a_new_preset(open_page):
    page = open_page("questions/load/").send(typed={W + "preset": "rag", W + "output_tokens": "2k"})
    assert page.workloads == [
        {"kind": "inference", "model": "llama-3.1-8b", "preset": "rag", "output_tokens": 2000}
    ]


def test_a_head_count_becomes_a_rate(open_page):
    assert (
        "about 1.5 requests a second" in open_page("questions/load/").type({W + "users": "2,000 staff"}).text
    )


def test_a_batch_replaces_the_requests_at_once(open_page):
    typed = {W + "preset": "batch", W + "concurrent_requests": "50", W + "batch_requests": "200k"}
    answers = open_page("questions/load/").send(typed=typed).answers
    (work,) = requirement_from(answers, starter_catalog()).workloads
    assert (work.batch_requests, work.concurrent_requests) == (200_000, None)


def test_a_platform_needs_its_size(open_page):
    page = open_page("questions/growth/").send(typed={"outlook": "platform"})
    assert "Say how many GPUs will be added" in page.text
    assert page.send(typed={"growth.extra_gpus": "64"}).url.endswith("/check/")


def test_a_box_gets_its_own_questions_and_none_about_racks(open_page):
    page = open_page("questions/growth/").send(typed={"outlook": "box"})
    assert "The outlet in the room" in page.text
    assert not {"details/site/", "details/network/", "details/storage/"} & linked_pages(page.send())


def test_a_change_goes_back_to_the_check_page(open_page):
    assert open_page("questions/models/?next=check").send().url.endswith("/check/")


def test_back_keeps_what_was_typed(open_page):
    page = open_page("questions/load/").send("back", {W + "concurrent_requests": "1,000"})
    assert page.url.endswith("/split/")
    assert page.answers[W + "concurrent_requests"] == 1000


@pytest.mark.parametrize("asked", [MIXED, BOX, {"gpus": 16}])
def test_every_question_can_be_reached_and_passing_through_changes_no_price(open_page, asked):
    check = open_page("check/", asked)
    offered = {"deployment", "growth.outlook"}
    for path in linked_pages(check):
        page = open_page(path, check)
        offered |= set(page.response.context["form"].fields)
        assert page.send().response.status_code == 200, path
    applying = {each.key for each in Questionnaire(check.answers, starter_catalog())}
    assert {key for key in applying - offered if not re.search(r"^unsure\.|\.(kind|model)$", key)} == set()
    assert open_page("check/", check).response.context["estimate"] == check.response.context["estimate"]


def test_the_check_page_links_to_what_is_missing(open_page):
    page = open_page("check/")
    save(by_link(page.token).scenario, {W + "measured_tokens_per_s_per_gpu": 900}, base=1)
    text = open_page("check/", page).text
    assert f"/details/workload-0001/?next=check#id_{W}measured_on" in text
    assert "See the design" not in text


@pytest.mark.parametrize("path", ["questions/nothing/", "details/nothing/", "details/workload-9/"])
def test_an_unknown_page_is_not_found(open_page, path):
    assert open_page(path).response.status_code == 404


def test_leaving_a_box_sets_its_card_aside(open_page):
    catalog = starter_catalog()
    card = next(sku for sku, gpu in catalog.gpus.items() if gpu.workstation and sku not in catalog.platforms)
    check = open_page("questions/growth/", {**BOX, "platform": card}).send(typed={"outlook": "fixed"})
    assert "See the design" in check.text
    assert "sold only in a desk-side box" in check.text
    assert check.answers["platform"] == card
