"""What each build promises, whatever is asked."""

from hypothesis import example, given

from tests.engine.cluster.designs import serve
from tests.engine.properties.proving import searching, sized
from tests.engine.properties.strategies import requests


@searching
@given(requests())
@example({"budget_usd": 3_000_000})
@example({"workloads": [serve(concurrent_requests=100)], "growth": {"load_factor": 20}})
@example({"workloads": [serve("llama-3.1-70b", concurrent_requests=900)], "gpus": 8})
def test_lean_never_costs_more_than_standard(answers):
    standard, lean, _ = sized(answers).builds
    if standard.buildable:
        assert lean.buildable
        assert lean.total <= standard.total


@searching
@given(requests())
def test_resilient_carries_its_peak_with_any_one_server_removed(answers):
    options = {k: v for k, v in answers.get("options", {}).items() if k != "spare_nodes"}
    design = sized(answers | {"options": options | {"build": "resilient"}})
    for phase in filter(None, (design, design.horizon)):
        if phase.buildable and not any(each.code == "undersized" for each in phase.findings):
            for pool in phase.pools:
                assert pool.gpus - pool.gpus // pool.nodes >= pool.needed_gpus
