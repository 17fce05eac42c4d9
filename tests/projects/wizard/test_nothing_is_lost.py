"""Only a person's own edit of a field changes it, and no default is written among the answers."""

import pytest

from sizing.starter import starter_catalog
from upstation.projects.answers.design import design_from
from upstation.projects.answers.keys import all_workloads
from upstation.projects.answers.requirement import request_from

W = "workloads.0001."
FIGURES = {"concurrent_requests": 200, "input_tokens": 12_000, "output_tokens": 600, "max_ttft_ms": 2500}
WORK = {"model": "llama-3.3-70b", "precision": "fp8", "preset": "rag", **FIGURES}
RAG = {"workloads": [WORK]}


def sized(page):
    return request_from(page.answers, starter_catalog())["workloads"]


def assumed(page):
    return {each.label: each.value for each in design_from(page.answers, starter_catalog()).assumptions}


def test_a_presets_figures_are_shown_and_never_stored(open_page):
    page = open_page("questions/load/")
    assert page.values[W + "input_tokens"] == ""
    field = page.type({W + "preset": "rag"}).response.json()["fields"][f"id_{W}input_tokens"]
    assert field["placeholder"] == "6,000"
    assert "If left empty: 6,000 tokens" in field["help"]
    assert page.send().workloads == [{"kind": "inference", "model": "llama-3.1-8b"}]


def test_a_typed_figure_stays_even_if_it_is_the_presets(open_page):
    page = open_page("questions/load/").send("back", {W + "preset": "rag", W + "input_tokens": "6,000"})
    assert page.send().send(typed={W + "preset": "chat"}).answers[W + "input_tokens"] == 6000


@pytest.mark.parametrize("load", [{"concurrent_requests": 200}, {"users": 4000}])
def test_a_load_survives_a_visit_to_overnight_batch(open_page, load):
    work = {"kind": "inference", "model": "llama-3.3-70b", "preset": "rag", **load}
    page = open_page("questions/load/", {"workloads": [work]})
    growth = page.send(typed={W + "preset": "batch", W + "batch_requests": "200k"})
    assert sized(growth)[0].keys() == {"kind", "model", "preset", "batch_requests"}
    again = growth.send("back").send(typed={W + "preset": "rag"})
    assert sized(again) == [work]
    assert again.answers[W + "batch_requests"] == 200_000


def test_a_model_is_changed_in_place(open_page):
    page = open_page("questions/split/", RAG).send(typed={"use": ["0001", "0001-j"]})
    picking = open_page("questions/models/?next=check", page).send("change:0001")
    changed = picking.send("search", {"q": "qwen3"}).send("add:qwen3-32b")
    assert changed.workloads == [
        {"kind": "inference", **WORK, "model": "qwen3-32b"},
        {"kind": "fine_tuning", "model": "qwen3-32b"},
    ]
    assert changed.send().url.endswith("/check/")


@pytest.mark.parametrize("first", [[], ["remove:0001"]])
def test_a_model_added_from_the_check_page_is_asked_its_work_and_load(open_page, first):
    page, visited = open_page("questions/models/?next=check", RAG), []
    for action in (*first, "add:qwen3-32b", "add:phi-4"):
        page = page.send(action)
    while "/questions/" in page.url:
        page = page.send()
        visited.append(page.url.partition("?")[0].split("/")[-2])
    assert visited == ["split", "load", "check"]


def test_saving_a_detail_comes_back_to_its_place(open_page):
    check = open_page("details/network/?next=check").send()
    assert f'id="{check.anchor}" tabindex="-1"' in check.text


def test_a_decimal_comma_is_read(open_page):
    page = open_page("details/site/", {"gpus": 16, "site": {"rack_kw": 40}})
    page.type({"site.rack_kw": "17"})
    assert page.send("back", {"site.rack_kw": "17,5"}).answers["site.rack_kw"] == 17.5


@pytest.mark.parametrize("action", ["typing", "back", "continue"])
@pytest.mark.parametrize(("earlier", "kept"), [([], 40), (["30", "17x"], 30)])
def test_a_value_on_the_way_to_a_refused_one_does_not_stay(open_page, action, earlier, kept):
    page = open_page("details/site/", {"gpus": 16, "site": {"rack_kw": 40}})
    assert page.type({"site.rack_kw": "17"}).answers["site.rack_kw"] == 17
    typed = {"site.rack_kw": "17x", "was:site.rack_kw": earlier, "site.voltage": "208"}
    after = page.type(typed) if action == "typing" else page.send(action, typed)
    assert "is not a unit that fits" in after.text
    assert (page.answers["site.rack_kw"], page.answers["site.voltage"]) == (kept, 208)


def test_the_list_of_questions_saves_on_the_way(open_page):
    page = open_page("questions/load/").send("go:models", {W + "users": "900"})
    assert page.url.endswith("/models/")
    assert page.answers[W + "users"] == 900


def test_an_overridden_head_count_is_not_shown_as_an_answer(open_page):
    page = open_page("questions/load/", RAG)
    assert "The head count is not used" in page.type({W + "users": "2,000"}).text
    rows = open_page("check/", page).response.context["review"].main[2].rows
    assert [row.label for row in rows if row.unused] == ["People with access"]


@pytest.mark.parametrize(
    ("path", "typed", "subject"),
    [
        ("load", {W + "users": "500"}, "of the peak load"),
        ("split", {"use": ["0001", "hpc"], "workloads.hpc.gpus": "8"}, "how the work divides"),
        ("growth", {"outlook": "proof_of_concept"}, "of the next eighteen months"),
    ],
)
def test_not_sure_ends_when_a_figure_is_typed(open_page, path, typed, subject):
    page = open_page(f"questions/{path}/").send("unsure")
    assert f"Not sure {subject}" in assumed(page)
    open_page(f"questions/{path}/", page).type(typed)
    assert f"Not sure {subject}" not in assumed(page)
    assert "Not sure</span>" not in open_page("check/", page).text


@pytest.mark.parametrize("action", ["continue", "back"])
def test_a_model_left_in_the_search_box_is_added(open_page, action):
    page = open_page("questions/models/?next=check").send(action, {"q": "Qwen3 32B"})
    assert [work["model"] for work in page.workloads] == ["llama-3.1-8b", "qwen3-32b"]


def test_a_search_that_could_mean_several_models_is_asked_about(open_page):
    page = open_page("questions/models/").send(typed={"q": "qwen"})
    assert "“qwen” hasn’t been added" in page.text
    assert "Qwen3 32B" in page.text


def test_unticked_work_keeps_its_answers_across_pages(open_page):
    page = open_page("questions/split/", RAG)
    before = page.answers
    growth = page.send(typed={"use": "0001-j", "workloads.0001-j.tokens_b": "2B"})
    assert [work["kind"] for work in sized(growth)] == ["fine_tuning"]
    again = growth.send("back").send(typed={"use": "0001"})
    assert sized(again) == request_from(before, starter_catalog())["workloads"]
    assert all_workloads(again.answers)["0001-j"]["tokens_b"] == 2


def test_not_sure_keeps_a_deadline_that_lacks_its_tokens(open_page):
    page = open_page("questions/split/").send("unsure", {"use": "0001-t", "workloads.0001-t.days": "30"})
    assert page.answers["workloads.0001-t.days"] == 30
    assert sized(page) == [{"kind": "training", "model": "llama-3.1-8b"}]


def test_several_kinds_of_other_work_are_typed_with_their_units(start):
    def typed(each, *texts):
        names = ("name", "memory_gb", "demand", "rate_per_gpu")
        return {f"workloads.{each}.{name}": text for name, text in zip(names, texts, strict=True)}

    speech = typed("other", "Speech", "4 GB", "600 streams", "40 streams")
    page = start.send("no-model").send("another", {"use": "other", **speech})
    assert f'id="{page.anchor}"' in page.text
    page = page.send(typed=typed("other001", "Images", "12", "600 images a minute", "2 images/s"))
    figures = [(work["name"], work["demand"], work["rate_per_gpu"]) for work in sized(page)]
    assert figures == [("Speech", 600, 40), ("Images", 600, 120)]


@pytest.mark.parametrize(
    "typed", [{}, {"workloads.other.name": "Speech", "workloads.other.demand": "600 streams"}]
)
def test_not_sure_of_other_work_keeps_what_was_typed_and_gives_a_design(start, typed):
    page = start.send("no-model").send("unsure", {"use": ["other"] if typed else [], **typed})
    assert page.workloads == [{"kind": "other", **({"name": "Speech", "demand": 600} if typed else {})}]
    design = design_from(page.answers, starter_catalog())
    assert (design.buildable, design.workloads[0].gpus) == (True, 1)
    assert design.findings[0].code == "memory_floor_only"
    assert "16 GB" in assumed(page).values()


@pytest.mark.parametrize(("choice", "stated"), [("", None), ("no", "no"), ("yes", "yes")])
def test_double_precision_is_an_answer_only_if_it_was_given(start, choice, stated):
    page = start.send("no-model").send(typed={"use": "hpc", "workloads.hpc.fp64": choice})
    asked = {
        each.name: each.value for each in design_from(page.answers, starter_catalog()).workloads[0].asked
    }
    assert asked.get("Double precision") == stated
    assert ("HPC: needs double precision" in assumed(page)) == (stated is None)
