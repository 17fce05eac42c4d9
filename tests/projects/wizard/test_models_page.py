import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from sizing.starter import starter_catalog
from upstation.catalog.builds import BUILDS
from upstation.projects.models import Project
from upstation.projects.wizard.search import find_models

LLAMA_8B = {
    "model_type": "llama",
    "hidden_size": 4096,
    "intermediate_size": 14336,
    "num_hidden_layers": 32,
    "num_attention_heads": 32,
    "num_key_value_heads": 8,
    "vocab_size": 128256,
    "max_position_embeddings": 131072,
}


def test_looking_and_searching_create_no_project(start):
    assert "Mixtral 8x7B" in start.send("enter", {"q": "mixtral"}).text
    assert "Mixtral 8x7B" in start.type({"q": "mixtral", "gpus": "8"}).text
    assert "Nemotron 3 Ultra" in start.send("all").text
    assert not Project.objects.exists()


@pytest.mark.parametrize(
    "query",
    ["llama 3.1 8b", "Llama3.1 8B", "lama 3.1 8b", "llamma 3.1 8b", "meta-llama/Llama-3.1-8B-Instruct"],
)
def test_a_model_is_found_however_its_name_is_typed(query):
    assert [model.slug for model in find_models(query, starter_catalog()).models] == ["llama-3.1-8b"]


@pytest.mark.parametrize("query", ["llama70b", "Llama70B", "lama70b", "llama-70b"])
def test_a_name_and_a_size_are_found_run_together(query):
    found = {model.slug for model in find_models(query, starter_catalog()).models}
    assert {"llama-3.1-70b", "llama-3.3-70b"} <= found
    assert all("llama" in slug and "70b" in slug for slug in found)


def test_each_precision_shows_the_memory_it_needs(start):
    page = start.send("add:~size", {"q": " 70B "})
    assert page.workloads == [{"kind": "inference", "model": "~size", "params_b": 70}]
    assert "FP16 <small>168 GB" in page.text
    assert "FP8 <small>84 GB" in page.text


def test_a_precision_never_needs_less_than_the_published_weights(start):
    text = start.send("add:gemma-4-31b").text
    assert "33 GB of weights at FP4" in text
    assert "FP4 <small>33 GB" in text


def test_models_are_added_and_removed_with_their_precision_kept(start):
    page = start.send("add:llama-3.1-8b")
    (first,) = {key.split(".")[1] for key in page.answers}
    page = page.send("add:qwen3-32b", {f"workloads.{first}.precision": "fp8"})
    assert [(work["model"], work.get("precision")) for work in page.workloads] == [
        ("llama-3.1-8b", "fp8"),
        ("qwen3-32b", None),
    ]
    page = page.send(f"remove:{first.removesuffix('-i')}")
    assert sorted(page.answers.values()) == ["inference", "qwen3-32b"]


def test_a_size_that_was_typed_but_not_added_is_not_lost(start):
    page = start.send("continue", {"params_b": "120B", "active_params_b": "5B"})
    assert page.url.endswith("/models/")
    assert page.workloads[0]["active_params_b"] == 5


def test_a_config_is_pasted_or_uploaded(start):
    upload = SimpleUploadedFile("config.json", json.dumps(LLAMA_8B).encode("utf-16"))
    for typed in ({"config": json.dumps(LLAMA_8B)}, {"config_file": upload}):
        page = start.send("config", typed)
        assert "8.03B parameters" in page.text
        # 2 x 32 layers x 8 heads x 128 values x 2 bytes a token.
        assert "131 MB of KV cache for 1,000 tokens" in page.text


@pytest.mark.parametrize(
    ("action", "typed", "message"),
    [
        ("continue", {}, "Add a model, give a number of GPUs"),
        ("add:no-such-model", {}, "Choose a model from the list"),
        ("size", {}, "Enter the model’s size"),
        ("size", {"params_b": "1.500"}, "could be read two ways"),
        ("size", {"params_b": "7", "active_params_b": "8"}, "can’t exceed the total"),
        ("config", {}, "Paste a config.json"),
        ("config", {"config": "https://example.com/config.json"}, "This is a link"),
        ("config", {"config_file": SimpleUploadedFile("c.json", b" " * (8 * 2**20 + 1))}, "over 8 MB"),
        ("continue", {"gpus": "70,000"}, "65,536"),
    ],
)
def test_a_fault_is_named_and_what_was_typed_is_kept(start, action, typed, message):
    page = start.send(action, typed)
    assert page.response.status_code == 422
    assert page.text.count(message) >= 2
    assert all(text in page.text for text in typed.values() if isinstance(text, str))
    assert not Project.objects.exists()


def test_a_known_count_skips_to_the_last_question(start):
    page = start.send("continue", {"gpus": "64 GPUs", "coupled": "no"})
    assert page.url.endswith("/growth/")
    assert page.answers == {"gpus": 64, "coupled": False}


def test_not_sure_of_anything_still_gives_a_design_that_says_so(start, open_page):
    page = start.send("unsure").send("unsure").send("unsure").send("unsure")
    assert page.url.endswith("/check/")
    result = open_page("", page).text
    for subject in ("of the models", "how the work divides", "of the peak load", "of the next eighteen"):
        assert f"Not sure {subject}" in result


def test_new_projects_are_rate_limited(start, settings):
    settings.RATE_LIMITS = {**settings.RATE_LIMITS, "projects": (1, 60)}
    start.send("add:llama-3.1-8b")
    assert start.send("add:qwen3-32b").response.status_code == 429


@pytest.mark.parametrize("slug", BUILDS)
def test_a_build_becomes_a_project_only_when_taken(client, db, slug):
    assert client.get(f"/start/?build={slug}").context["estimate"].figures
    assert not Project.objects.exists()
    assert client.post(f"/start/?build={slug}", {"action": "design"}, follow=True).context["design"].buildable


def test_an_unknown_build_is_not_found(client, db):
    assert client.get("/start/?build=nothing").status_code == 404


def test_a_search_puts_the_closest_model_first_and_keeps_the_focus(client, db):
    page = client.post("/start/", {"q": "qwen3 32", "action": "enter"}).text
    assert page.index("Qwen3 32B") < page.index("Qwen3 235B")
    assert "autofocus" in page
    assert "autofocus" not in client.get("/start/").text
