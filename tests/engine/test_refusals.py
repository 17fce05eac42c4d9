"""No limit is told in pydantic's words."""

import re

import pytest

from sizing.engine.request.requirement import Requirement
from sizing.engine.values import RequestError, parse

JARGON = re.compile(r"Input|should|Tuple|String|Field required|Value error|validation|valid |\de[+-]")
MODEL = {"model": "llama-3.1-8b"}


def messages(request):
    with pytest.raises(RequestError) as caught:
        parse(Requirement, request)
    return [error["message"] for error in caught.value.errors]


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"workloads": [MODEL] * 33}, "There can be at most 32 workloads"),
        ({"gpus": 70_000}, "It can be at most 65,536"),
        ({"budget_usd": 1e13}, "It can be at most 1,000,000,000,000"),
        ({"workloads": [{"model": {"params_b": 0}}]}, "It must be at least 0.001"),
        ({"workloads": [{**MODEL, "name": "x" * 121}]}, "It can have at most 120 characters"),
        ({"workloads": [{}]}, "This is needed"),
        ({"gpus": "8"}, "It must be a whole number"),
        ({"gpus": 8, "deployment": "cloud"}, "It must be 'cluster' or 'workstation'"),
        ({"gpus": 8, "options": {"host_ram_ratio": 1.2}}, "It must be a multiple of 0.5"),
    ],
)
def test_a_limit_is_told_plainly(asked, message):
    assert messages(asked) == [message]


@pytest.mark.parametrize(
    "value",
    [None, True, -1, 1e30, float("nan"), "", "x" * 2000, [[]], {"a": 1}],
    ids=lambda value: str(value)[:8],
)
def test_no_field_is_refused_in_pydantics_words(value):
    definitions = Requirement.model_json_schema()["$defs"].values()
    names = {name for each in definitions for name in each.get("properties", ())}
    requests = [dict.fromkeys(Requirement.model_fields, value) | {"unknown": 1}]
    for name, field in Requirement.model_fields.items():
        if own := getattr(field.annotation, "model_fields", None):
            requests.append({name: dict.fromkeys(own, value), "unknown": 1})
    for kind in ("inference", "training", "hpc", "other", "unknown"):
        requests += [{"workloads": [{"kind": kind, name: value}], "unknown": 1} for name in names]
    assert [each for request in requests for each in messages(request) if JARGON.search(each)] == []
