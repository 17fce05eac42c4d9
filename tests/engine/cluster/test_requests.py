import json

import pytest

from sizing.engine.design.result import Design
from sizing.engine.request.requirement import Requirement
from sizing.engine.size import size
from sizing.engine.values import RequestError, parse
from sizing.starter import starter_catalog
from tests.engine.cluster.designs import design, hpc, serve, train, tune

EVERYTHING = {
    "workloads": [
        serve("llama-3.1-70b", concurrent_requests=200),
        tune(tokens_b=2, days=3),
        train("qwen3-32b", share=0.25),
        hpc(16),
    ],
    "growth": {"outlook": "platform", "extra_gpus": 256},
    "storage": {"dataset_tb": 200, "archive_tb": 1000},
    "options": {"host_ram_ratio": 2},
}


@pytest.mark.parametrize(
    ("request_", "field"),
    [
        ({}, "workloads"),
        ({"gpus": 8, "colour": "red"}, "colour"),
        ({"gpus": True}, "gpus"),
        ({"gpus": "8"}, "gpus"),
        ({"gpus": 65_537}, "gpus"),
        ({"gpus": 8, "nodes": 1}, "nodes"),
        ({"budget_usd": float("nan")}, "budget_usd"),
        ({"gpus": 8, "platform": "h100"}, "platform"),
        ({"gpus": 8, "growth": {"outlook": "platform"}}, "growth.extra_gpus"),
        ({"gpus": 8, "site": {"racks_from": "colo", "colo_years": True}}, "site.colo_years"),
        ({"workloads": [{"kind": "mining"}]}, "workloads.0.kind"),
        ({"workloads": [serve(precision="fp7")]}, "workloads.0.precision"),
        ({"workloads": [serve("llama-3.1-7b")]}, "workloads.0.model"),
        ({"workloads": [serve({"params_b": 8, "active_params_b": 9})]}, "workloads.0.model.active_params_b"),
        ({"workloads": [serve({"config": {"a": 1}})]}, "workloads.0.model.config"),
        ({"workloads": [serve(name="a\0")]}, "workloads.0.name"),
        ({"workloads": [serve(tokens_b=1)]}, "workloads.0.tokens_b"),
        ({"workloads": [serve(concurrent_requests=1, requests_per_s=1)]}, "workloads.0.requests_per_s"),
        ({"workloads": [serve(measured_tokens_per_s_per_gpu=9)]}, "workloads.0.measured_on"),
        ({"workloads": [train(days=3)]}, "workloads.0.tokens_b"),
        ({"workloads": [serve(), train(share=0.7), tune(share=0.3)]}, "workloads.2.share"),
    ],
)
def test_a_bad_request_names_its_field(request_, field):
    with pytest.raises(RequestError) as refused:
        size(parse(Requirement, request_), starter_catalog())
    assert [error["field"] for error in refused.value.errors] == [field]


def test_whole_numbers_may_be_written_with_a_point():
    assert design(gpus=16.0).pools[0].gpus == 16


def test_a_design_survives_its_json():
    result = design(**EVERYTHING)
    text = result.model_dump_json()
    assert Design.model_validate_json(text) == result
    assert json.loads(text)["bom"]["total"] == f"{result.bom.total:.2f}"


def test_a_running_estimate_has_the_same_hardware_and_price():
    requirement = parse(Requirement, EVERYTHING)
    quick, full = (size(requirement, starter_catalog(), explain=explain) for explain in (False, True))
    assert (quick.bom, quick.headline, quick.inventory) == (full.bom, full.headline, full.inventory)
    assert not quick.working


def test_each_default_is_listed_and_no_answer_is():
    assumed = {each.field: each.value for each in design(serve(precision="fp8")).assumptions}
    assert "workloads.0.precision" not in assumed
    assert assumed["workloads.0.concurrent_requests"] == "10"
    assert assumed["workloads.0.max_itl_ms"] == "50 ms"
    assert assumed["site.rack_kw"] == "40 kW"


def test_each_step_is_keyed_by_a_figure_in_the_design():
    result = design(**EVERYTHING)
    for step in result.working:
        if not step.key.startswith(("bom.", "ownership")):
            value = result.model_dump()
            for name in step.key.split("."):
                value = value[int(name) if name.isdigit() else name]
            assert value is not None, step.key
