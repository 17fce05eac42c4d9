"""The requirements table says "Met" only of what is."""

import pytest

from sizing.documents.proposal.demands import demands_of, need_of
from sizing.engine.design.compute import Range
from sizing.engine.request.requirement import Requirement
from sizing.engine.size import size
from sizing.engine.values import parse
from sizing.quote.adjustments import Adjustments
from sizing.quote.pricing import quote
from sizing.starter import starter_catalog

CHAT = {"model": "llama-3.1-70b", "precision": "fp8", "concurrent_requests": 400, "max_ttft_ms": 2000}
JOB = {"kind": "training", "model": "llama-3.1-8b", "tokens_b": 100, "days": 20}


def sized(**request):
    asked = parse(Requirement, {"platform": "h200"} | request)
    return asked, size(asked, starter_catalog(), explain=False)


def verdict(start, asked, design, **adjustments):
    demands = demands_of(asked, design, quote(design, parse(Adjustments, adjustments)))
    (found,) = (each.verdict for each in demands if each.asked.startswith(start))
    return found


@pytest.mark.parametrize(
    ("request_", "start", "expected"),
    [
        ({"workloads": [CHAT]}, "Serve Llama 3.1 70B Instruct to 400 requests at once", "met"),
        ({"workloads": [CHAT | {"concurrent_requests": 4000}], "gpus": 8}, "Serve", "unmet"),
        ({"workloads": [CHAT | {"max_itl_ms": 1}]}, "At most 1 ms between tokens", "unmet"),
        ({"workloads": [JOB | {"days": 2}], "gpus": 8}, "Train", "unmet"),
        ({"gpus": 12}, "12 GPUs", "met"),
        # One H200 server takes 10.2 kW and lists at $323,685.
        ({"gpus": 8, "site": {"rack_kw": 10}}, "At most 10 kW a rack", "unmet"),
        ({"gpus": 8, "site": {"rack_kw": 15}}, "At most 15 kW a rack", "met"),
        ({"gpus": 8, "budget_usd": 300_000}, "A budget of $300,000", "unmet"),
        ({"gpus": 64, "site": {"rack_positions": 1}}, "At most 1 rack", "unmet"),
        ({"gpus": 8, "site": {"floor_kg_m2": 100}}, "A floor load", "unmet"),
        ({"gpus": 32, "storage": {"dataset_tb": 200}}, "Room for 200 TB", "met"),
        ({"gpus": 32, "storage": {"dataset_tb": 200, "supplied_by": "customer"}}, "Room for 200 TB", "open"),
        ({"gpus": 32, "growth": {"extra_gpus": 32}}, "Grow by 32 GPUs by month 18", "met"),
    ],
)
def test_each_answer_is_judged(request_, start, expected):
    assert verdict(start, *sized(**request_)) == expected


def test_a_deadline_that_the_design_was_sized_for_is_not_missed():
    assert verdict("Train Llama", *sized(workloads=[JOB])) in ("met", "likely")


@pytest.mark.parametrize(
    ("best", "slowest", "tail", "expected"),
    [
        (1500, 2000, None, "met"),
        (1600, 2900, None, "likely"),
        (2001, 2900, None, "unmet"),
        (900, 1000, 2500, "unmet"),
    ],
)
def test_a_limit_is_met_only_if_the_slow_end_keeps_it(best, slowest, tail, expected):
    asked, design = sized(workloads=[CHAT])
    speeds = {"ttft_ms": best, "ttft_range_ms": Range(low=800, high=slowest), "ttft_tail_ms": tail}
    design = design.model_copy(update={"workloads": (design.workloads[0].model_copy(update=speeds),)})
    assert verdict("First token within 2,000 ms", asked, design) == expected


def test_the_budget_is_judged_at_the_quoted_price():
    case = sized(gpus=8, budget_usd=300_000)
    assert verdict("A budget", *case, discount_pct=25) == "met"
    assert verdict("A budget", *case, discount_pct=25, tax_pct=50) == "partly"


def test_a_bill_that_is_short_of_servers_meets_no_speed():
    case, fewer = sized(workloads=[CHAT]), {"compute:hgx-h200": {"quantity": 0}}
    assert verdict("Serve", *case, lines=fewer) == "open"
    assert verdict("Every part", *case, lines=fewer) == "unmet"


def test_a_limit_that_the_buyer_did_not_set_is_called_assumed():
    asked, design = sized(workloads=[CHAT])
    rows = [each.asked for each in demands_of(asked, design, quote(design))]
    assert "First token within 2,000 ms, on average" in rows
    assert "At most 50 ms between tokens, on average (assumed)" in rows


def test_the_need_is_told_from_the_answers():
    one_person = {"model": "llama-3.1-8b", "users": 1, "name": "the helpdesk"}
    assert need_of(*sized(workloads=[one_person, JOB | {"name": "our model", "days": 1}])) == (
        "Serve the helpdesk to 1 person. Train our model on 100 billion tokens within 1 day."
    )


@pytest.mark.parametrize(("at", "words"), [("mean", "on average"), ("p99", "for 99 requests in 100")])
def test_the_pass_marks_are_the_buyers_limits(at, words):
    _, design = sized(workloads=[CHAT | {"max_itl_ms": 45, "latency_at": at}])
    marks = [step.pass_mark for step in design.acceptance]
    assert f"At most 2,000 ms to the first token and 45 ms between tokens, {words}" in marks
