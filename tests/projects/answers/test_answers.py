import json

import pytest

from sizing.engine.request.requirement import Requirement
from sizing.engine.values import RequestError, parse
from sizing.starter import starter_catalog
from upstation.catalog.builds import BUILDS
from upstation.projects.answers.asked import PROJECT_SCHEMA, WORK_SCHEMA, AnswerError, Questionnaire
from upstation.projects.answers.forms import AnswersForm
from upstation.projects.answers.keys import add_workload, merged, new_workload_id, workloads_of
from upstation.projects.answers.project import PROJECT_QUESTIONS
from upstation.projects.answers.requirement import answers_from, requirement_from
from upstation.projects.answers.work import WORK_QUESTIONS

CATALOG = starter_catalog()
CHAT = add_workload("a", {"kind": "inference", "model": "llama-3.1-8b"})
CONFIG = {
    "model_type": "llama",
    "hidden_size": 4096,
    "intermediate_size": 14336,
    "num_hidden_layers": 32,
    "num_attention_heads": 32,
    "num_key_value_heads": 8,
    "vocab_size": 128256,
    "max_position_embeddings": 131072,
}
MIXED = {
    "workloads": [
        {"model": {"params_b": 120, "active_params_b": 12}, "users": 2000, "utilization": 0.35},
        {"kind": "training", "model": {"config": json.dumps(CONFIG, separators=(",", ":"))}, "tokens_b": 0.5},
        {"kind": "training", "gpu_hours": 5000, "measured_on": "a100-80gb", "runs": 3, "at_once": True},
        {"kind": "fine_tuning", "model": "qwen3-8b", "objective": "reinforcement", "steps": 500},
        {"kind": "hpc", "gpus": 16, "fp64": True, "coupled": False, "name": "Météo"},
        {"kind": "other", "memory_gb": 10, "demand": 100, "rate_per_gpu": 7.5},
    ],
    "growth": {"outlook": "platform", "extra_gpus": 64},
    "site": {"voltage": 208, "racks_from": "colo", "colo_years": 3},
    "options": {"gpu_fabric": False, "host_ram_ratio": 2},
}


def errors_of(answers):
    with pytest.raises(RequestError) as caught:
        requirement_from(answers, CATALOG)
    return {error["field"]: error["message"] for error in caught.value.errors}


def test_every_field_of_the_request_has_a_question():
    assert set(PROJECT_QUESTIONS) == set(PROJECT_SCHEMA) - {"workloads"}
    assert set(WORK_QUESTIONS) == set(WORK_SCHEMA)


def test_every_choice_of_the_request_is_offered():
    questions = Questionnaire(CHAT, CATALOG)
    keys = [*PROJECT_QUESTIONS, *(f"workloads.a.{name}" for name in WORK_QUESTIONS)]
    for asked in (questions[key] for key in keys):
        if "enum" in asked.schema:
            assert set(asked.choices) == set(asked.schema["enum"]), asked.key


@pytest.mark.parametrize("asked", [MIXED, *(build.request for build in BUILDS.values())])
def test_a_request_survives_the_trip_through_answers_and_the_form(asked):
    answers = answers_from(asked)
    assert requirement_from(answers, CATALOG) == parse(Requirement, asked)
    questions = Questionnaire(answers, CATALOG)
    form = AnswersForm(questions, {field.name: field.value() for field in AnswersForm(questions)})
    assert form.errors == {}
    assert form.changes() == {}


def test_workloads_keep_their_order_whatever_the_order_of_keys():
    answers = {}
    for place in range(12):
        answers = merged(answers, add_workload(new_workload_id(answers), {"kind": "hpc", "gpus": place + 1}))
    shuffled = dict(reversed(answers.items()))
    assert [work["gpus"] for work in workloads_of(shuffled).values()] == list(range(1, 13))


def test_answers_that_no_longer_apply_are_not_used():
    answers = {**CHAT, "workloads.a.days": 30, "growth.outlook": "fixed", "growth.extra_gpus": 64}
    assert requirement_from(answers, CATALOG).growth.extra_gpus is None


def test_errors_name_the_answer_in_plain_words():
    assert errors_of({**CHAT, "workloads.a.kind": "training", "workloads.a.days": 30}) == {
        "workloads.a.tokens_b": "A deadline needs the number of tokens to train on."
    }
    assert errors_of({**CHAT, "workloads.a.model": "~size"}) == {"workloads.a.params_b": "This is needed."}
    assert errors_of({"gpus": 8, "nodes": 1}) == {"nodes": "Give the number of GPUs or of nodes, not both."}
    assert list(errors_of({})) == [""]


@pytest.mark.parametrize(
    ("key", "text", "message"),
    [
        ("gpus", "70,000", "Enter from 1 GPU to 65,536 GPUs."),
        ("gpus", "2.5", "Enter a whole number."),
        ("site.voltage", "230", "Choose one from the list."),
        ("workloads.a.name", "x" * 121, "at most 120"),
        ("workloads.a.name", "a\0b", "can’t be printed"),
        ("workloads.a.config", "{}", "."),
    ],
)
def test_a_bad_answer_is_refused(key, text, message):
    with pytest.raises(AnswerError, match=message):
        Questionnaire(CHAT, CATALOG)[key].read(text)


def test_a_count_has_no_decimal_comma():
    questions = Questionnaire(CHAT, CATALOG)
    assert (questions["site.rack_kw"].read("17,5"), questions["workloads.a.users"].read("2,5k")) == (
        17.5,
        2500,
    )
    with pytest.raises(AnswerError, match="two ways"):
        questions["workloads.a.users"].read("2,00")


def test_a_presets_length_is_cut_to_the_models_context():
    answers = {**CHAT, "workloads.a.model": "bge-large-en", "workloads.a.preset": "rag"}
    assert Questionnaire(answers, CATALOG)["workloads.a.input_tokens"].default == 512


@pytest.mark.parametrize(
    ("stored", "meant"),
    [
        # The first release wrote a preset's figures into the answers when the kind of use was changed.
        ({"preset": "chat", "input_tokens": 6000}, {"preset": "chat", "input_tokens": 6000}),
        ({"preset": "batch", "concurrent_requests": 50}, {"preset": "batch", "concurrent_requests": 50}),
        ({"preset": "rag", "batch_requests": 900, "users": 40}, {"preset": "rag", "batch_requests": 900}),
        ({"concurrent_requests": 7, "users": 4000}, {"concurrent_requests": 7}),
    ],
)
def test_the_first_releases_answers_mean_the_same(stored, meant):
    request = {"workloads": [{"model": "llama-3.1-8b", **meant}]}
    assert requirement_from(CHAT | add_workload("a", stored), CATALOG) == parse(Requirement, request)


def test_not_sure_takes_an_answer_back():
    assert Questionnaire(CHAT, CATALOG)["site.rack_kw"].read(" Not sure ") is None


def test_defaults_follow_the_preset():
    questions = Questionnaire({**CHAT, "workloads.a.preset": "rag"}, CATALOG)
    assert questions["workloads.a.input_tokens"].default_text == "6,000 tokens"
    assert questions["workloads.a.max_ttft_ms"].default_text == "3,000 ms"
