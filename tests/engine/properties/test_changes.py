"""Whatever is offered as a change does what it says, and the advice and the working change no result."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from sizing.engine.request.patch import patched
from sizing.engine.request.requirement import Requirement
from sizing.engine.size import size
from sizing.engine.values import parse
from tests.engine.cluster.designs import PCIE, design, findings, hpc, serve, train
from tests.engine.cluster.test_servers import SMALL
from tests.engine.properties.proving import searching
from tests.engine.properties.strategies import CATALOG, requests

catalogs = st.sampled_from([CATALOG, SMALL])
BUSY = serve("llama-3.1-70b", concurrent_requests=900)
MEASURED = serve(concurrent_requests=900, measured_tokens_per_s_per_gpu=500)


def codes(result):
    return [finding.code for finding in result.findings]


@searching
@given(requests(), catalogs)
@example({"workloads": [BUSY], "budget_usd": 700_000}, SMALL)
@example({"workloads": [MEASURED], "platform": "h200"}, CATALOG)
@example({"workloads": [serve("llama-3.1-70b")], "deployment": "workstation", "nodes": 1}, CATALOG)
@example({"budget_usd": 4_000_000}, CATALOG)
@example({"workloads": [train(tokens_b=300)]}, CATALOG)
@example({"gpus": 16, "platform": PCIE}, CATALOG)
def test_every_change_gives_its_total_and_removes_its_finding(answers, catalog):
    requirement = parse(Requirement, answers)
    before = size(requirement, catalog)
    offers = [
        (each.offer, None)
        for each in (*before.builds, *before.savings, *before.further_weeks, *before.alternatives)
        if each.offer
    ]
    offers += [(change, each.code) for each in before.findings for change in each.changes]
    for change, code in offers:
        after = size(patched(requirement, change.set), catalog, explain=False)
        assert after.bom.total == change.total, change
        # A cheaper alternative may have one that is cheaper still.
        assert code not in codes(after) or code == "cheaper_alternative", change


@pytest.mark.parametrize(
    ("request_", "code", "field", "value"),
    [
        ({"workloads": [hpc(20)], "nodes": 1}, "undersized", "gpus", 20),
        ({"workloads": [train()], "platform": PCIE}, "platform_unsuitable", "platform", None),
        ({"gpus": 8, "platform": "h200", "site": {"rack_kw": 8}}, "rack_power_too_low", "site.rack_kw", 10.2),
        ({"gpus": 16, "options": {"gpu_fabric": False}}, "fabric_left_out", "options.gpu_fabric", True),
        ({"gpus": 16, "budget_usd": 400_000}, "over_budget", "nodes", 1),
    ],
)
def test_a_remedy_is_a_change(request_, code, field, value):
    assert findings(size(parse(Requirement, request_), CATALOG))[code].changes[-1].set[field] == value


def test_a_remedy_that_does_not_work_is_not_offered():
    (change,) = findings(design(serve(max_itl_ms=0.1), platform="h200"))["latency_unreachable"].changes
    assert list(change.set) == ["workloads.0.max_itl_ms"]


def test_a_small_hall_is_offered_only_ways_that_can_be_built():
    request = parse(Requirement, {"workloads": [serve("llama-3.1-70b")], "site": {"rack_kw": 8}})
    changes = findings(size(request, CATALOG))["rack_power_too_low"].changes
    fields = {field for change in changes for field in change.set}
    assert {"options.build", "workloads.0.precision", "site.racks_from", "site.rack_kw"} <= fields
    assert all(size(patched(request, each.set), CATALOG, explain=False).buildable for each in changes)


def test_a_measurement_stays_with_the_gpu_that_it_was_taken_on():
    offers = [each.offer for each in design(MEASURED, platform="h200").alternatives if each.offer]
    assert {offer.set["workloads.0.measured_on"] for offer in offers} == {"h200"}


def without_working_or_advice(result):
    asides = {"working", "assumptions", "alternatives", "savings", "ownership", "comparison", "box_offer"}
    figures = result.model_dump(exclude={*asides, "builds", "findings", "horizon"})
    said = [(each.code, each.severity, each.message) for each in result.findings]
    return figures, said, result.horizon and without_working_or_advice(result.horizon)


@searching
@given(requests(), catalogs)
@example({"workloads": [BUSY], "budget_usd": 700_000, "growth": {"load_factor": 3}}, CATALOG)
@example({"workloads": [serve()], "deployment": "workstation", "budget_usd": 1000}, CATALOG)
def test_the_working_and_the_advice_are_left_out_apart_and_change_no_result(answers, catalog):
    requirement = parse(Requirement, answers)
    whole, neither = size(requirement, catalog), size(requirement, catalog, explain=False)
    working = size(requirement, catalog, advise=False)
    advice = size(requirement, catalog, explain=False, advise=True)
    for result in (working, advice, neither):
        assert without_working_or_advice(result) == without_working_or_advice(whole)
    assert working.working == whole.working[: len(working.working)]
    assert (advice.findings, advice.savings, advice.comparison) == (
        whole.findings,
        whole.savings,
        whole.comparison,
    )
    assert advice.working + neither.working + working.savings + working.alternatives == ()
    assert not any(finding.changes for finding in (*working.findings, *neither.findings))


def test_a_budget_alone_is_not_shown_as_a_stated_count():
    assert [each.name for each in design(budget_usd=2_000_000).asked] == ["Budget"]
