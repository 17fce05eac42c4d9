from datetime import timedelta

import pytest

from upstation.projects.answers.requirement import answers_from
from upstation.projects.editor.views import questions_of
from upstation.projects.services.creating import create_project


def test_a_save_gives_the_results_and_what_moved_but_not_the_form(post_live, stored):
    reply = post_live({"gpus": "32"})
    html = "".join(reply["regions"])
    assert (reply["version"], reply["whole"], stored()["gpus"]) == (2, False, 32)
    assert "+16 GPUs, +2 nodes" in html
    assert "<select" not in html


def test_what_moved_is_counted_from_before_the_typing_began(post_live, monkeypatch):
    monkeypatch.setattr("upstation.projects.movement.ONE_EDIT", timedelta(hours=1))
    post_live({"gpus": ""})
    post_live({"gpus": "6"})
    assert "+48 GPUs, +6 nodes" in post_live({"gpus": "64"})["regions"][0]


def test_an_unreadable_field_is_named_and_holds_up_no_other(post_live, stored):
    reply = post_live({"gpus": "lots", "site.rack_kw": "30 kW", "nonsense": "1", "quote.nonsense": "1"})
    assert reply["errors"].keys() == {"gpus", "nonsense", "quote.nonsense"}
    assert (stored()["gpus"], stored()["site.rack_kw"]) == (16, 30)


def test_the_later_of_two_on_one_field_is_told_who_came_first(post_live, colleague_client):
    post_live({"gpus": "32"})
    reply = post_live({"gpus": "64"}, client=colleague_client, base=1, tab="second")
    assert reply["conflicts"]["gpus"].startswith("Sales Engineer changed this to 32 GPUs first.")
    assert reply["whole"]


def test_incomplete_answers_keep_the_last_design_on_screen(post_live):
    figures, results, *_ = post_live({"nodes": "4"})["regions"]
    assert "The last complete design" in figures
    assert "not both" in results


def test_adding_a_workload_twice_adds_one_and_removing_it_takes_its_answers(post_live, stored):
    before = stored()
    assert post_live({"add:workloads.0001aa": "inference"})["whole"]
    post_live({"workloads.0001aa.model": "llama-3.1-8b"})
    assert post_live({"add:workloads.0001aa": "inference"})["version"] == 3
    post_live({"remove:workloads.0001aa": ""})
    assert stored() == before


def test_typing_into_a_workload_that_was_removed_says_so(post_live):
    assert "has been removed" in post_live({"workloads.0001aa.days": "3"})["errors"]["workloads.0001aa.days"]


def test_every_question_that_applies_is_on_the_one_screen(engineer_client, at, edit, scenario):
    for place, kind in enumerate(["inference", "training", "hpc", "other"]):
        edit({f"workloads.{place}.kind": kind})
    page = engineer_client.get(at("edit_design")).text
    questions = questions_of(scenario)
    assert [asked.key for asked in questions if f'name="{asked.key}"' not in page] == []


def test_an_open_page_is_answered_briefly_until_there_is_news(engineer_client, at, edit):
    heard = {"seen": 1, "stamp": engineer_client.get(at("live_design")).json()["stamp"]}
    assert engineer_client.get(at("live_design"), heard).status_code == 204
    edit({"gpus": 32})
    reply = engineer_client.get(at("live_design"), heard).json()
    assert 'value="32"' in reply["regions"][-1]
    assert reply["theirs"] == ["gpus"]


@pytest.mark.parametrize(
    "envelope", [{}, {"base": "NaN", "seen": 1, "tab": "a"}, {"base": 10**30, "seen": 1, "tab": "a"}]
)
def test_a_save_without_its_version_is_refused(engineer_client, at, stored, envelope):
    assert engineer_client.post(at("live_design"), {"gpus": "32", **envelope}).status_code == 400
    assert stored()["gpus"] == 16


def test_a_lapsed_session_is_refused_and_not_redirected(client, at):
    assert client.post(at("live_design"), headers={"HX-Request": "true"}).status_code == 403


def test_small_work_is_offered_a_box_which_one_press_adopts(post_live, stored, edit):
    edit({"gpus": None, "platform": None, "workloads.1.kind": "inference"})
    assert 'name="adopt" value="box"' in post_live({"workloads.1.model": "llama-3.1-8b"})["regions"][1]
    post_live({"adopt": "box"})
    assert stored()["deployment"] == "workstation"


@pytest.mark.parametrize(
    ("model", "deployment", "tip"),
    [
        ("llama-3.1-8b", "cluster", "A desk-side box does this work"),
        ("deepseek-r1", "workstation", "Servers do this work"),
    ],
)
def test_an_edit_says_when_another_kind_of_machine_would_do(engineer_client, model, deployment, tip):
    work = {"model": model, "precision": "fp8", "concurrent_requests": 4}
    scenario = create_project(answers_from({"workloads": [work], "deployment": deployment})).project.scenario
    assert tip in engineer_client.get(f"{scenario.get_absolute_url()}live/").json()["regions"][1]


def test_a_field_is_drawn_anew_when_its_value_or_its_default_changes(engineer_client, edit, at):
    def inputs():
        return engineer_client.get(at("live_design")).json()["regions"][-1]

    edit({"workloads.0001.kind": "inference", "workloads.0001.model": "llama-3.1-8b"})
    assert "If left empty: 1,000 tokens" in inputs()
    edit({"workloads.0001.preset": "rag", "workloads.0001.name": '"><b>'})
    assert "If left empty: 1,000 tokens" not in inputs()
    assert 'value="&quot;&gt;&lt;b&gt;"' in inputs()


def test_a_save_whose_reply_was_lost_gets_the_same_again_and_changes_nothing(post_live, edit, stored):
    sent = {"gpus": "32", "site.rack_kw": "lots", "turn": 1}
    first = post_live(sent, base=1)
    edit({"gpus": 64})
    again = post_live(sent, base=1)
    assert (again["errors"], again["conflicts"]) == (first["errors"], {})
    assert (again["theirs"], stored()["gpus"]) == (["gpus"], 64)


def test_a_repeated_add_does_not_bring_back_what_a_colleague_removed(post_live, edit, stored):
    sent, before = {"add:quote.custom.0001": "support", "turn": 1}, stored()
    post_live(sent, "pricing", base=1)
    edit({"quote.custom.0001.kind": None})
    assert post_live(sent, "pricing", base=1)["conflicts"] == {}
    assert stored() == before


def test_a_reset_deletes_nothing_if_a_colleague_has_since_changed_the_line(post_live, edit, stored):
    line = "quote.lines.compute:hgx-h200"
    edit({f"{line}.discount_pct": "5.00"})
    edit({f"{line}.unit_price": "300000.00"})
    before, reply = stored(), post_live({f"remove:{line}": ""}, "pricing", base=2)
    assert "“Unit price (hgx-h200)” to $300,000.00 first" in reply["conflicts"][f"remove:{line}"]
    assert stored() == before
    post_live({f"remove:{line}": ""}, "pricing", base=reply["judged"])
    assert not any(key.startswith(line) for key in stored())


@pytest.mark.parametrize(
    ("key", "was", "on_the_way", "refused"),
    [
        ("quote.discount_pct", "", "12", "12,5,"),
        ("quote.discount_pct", "5", "12", "120"),
        ("site.rack_kw", "40", "17", "17x"),
        ("quote.lines.compute:hgx-h200.quantity", "3", "100000", "1000000"),
    ],
)
def test_a_value_on_the_way_to_a_refused_one_does_not_stay(post_live, stored, key, was, on_the_way, refused):
    post_live({key: was})
    before = stored()
    post_live({key: on_the_way, f"was:{key}": was})
    assert stored() != before
    error = post_live({key: refused, f"was:{key}": was})["errors"][key]
    assert stored() == before
    assert (f"It stays at {was}" in error) == bool(was)


def test_a_refused_value_takes_back_nothing_of_a_colleagues(post_live, edit, stored):
    post_live({"gpus": "3", "was:gpus": "16"})
    edit({"gpus": 64})
    reply = post_live({"gpus": "3x", "was:gpus": "16"}, base=2)
    assert (stored()["gpus"], reply["conflicts"]) == (64, {})
    assert "It stays at 64 GPUs" in reply["errors"]["gpus"]


def test_pricing_goes_on_over_the_last_complete_design(post_live, edit, client, view_link, project):
    edit({"workloads.1.kind": "inference"})
    post_live({"add:quote.custom.0001": "support"}, "pricing")
    figures, totals, _, lines = post_live({"quote.discount_pct": "10"}, "pricing")["regions"]
    assert "The last complete design" in figures
    assert f"${project.total * 9 / 10:,.2f}" in totals
    assert 'name="quote.custom.0001.unit_price"' in lines
    page = client.get(view_link.get_absolute_url() + "design/bill/").text
    assert "This is the last complete design" in page
    assert f"${project.total * 9 / 10:,.2f}" in page
    assert "estimate.pdf" not in client.get(view_link.get_absolute_url()).text
