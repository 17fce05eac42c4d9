import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse_lazy
from playwright.sync_api import expect

from sizing.starter import starter_catalog
from tests.catalog.edits import edit_part
from upstation.catalog.versions import load_starter
from upstation.explore.question import ask

pytestmark = pytest.mark.django_db
URL = reverse_lazy("explore:hardware")
LLAMA_8B = {"hidden_size": 4096, "num_hidden_layers": 32, "num_attention_heads": 32, "vocab_size": 128256}
LLAMA_8B |= {"num_key_value_heads": 8, "intermediate_size": 14336}


def test_opens_on_an_answer_with_ranges(client):
    response = client.get(URL)
    page = response.text
    assert "Llama 3.3 70B Instruct fits on 2 ×" in page
    assert all("–" in figure.value for figure in response.context["figures"][1:])
    assert "Llama 3.1 405B" in response.context["too_large"]


def test_a_posted_question_gets_an_address_that_gives_the_same_answer(client):
    answers = {"source": "size", "params_b": "70 billion", "gpus": 1, "precision": "fp8"}
    response = client.post(URL, {**answers, "concurrent_requests": ""}, follow=True)
    prediction = response.context["prediction"]
    assert "params_b=70+billion" in response.redirect_chain[0][0]
    assert (prediction.params_b, prediction.fits) == (70, True)
    assert prediction.concurrent_requests == prediction.max_requests


def test_a_model_too_large_says_why(client):
    page = client.get(URL, {"model": "llama-3.1-405b"}).text
    assert "does not fit on 2 ×" in page
    assert "The weights do not load" in page


def test_gpus_that_the_heads_cannot_use_are_said_to_be_idle(client):
    assert "only 4 of your 8 GPUs" in client.get(URL, {"model": "qwen2.5-7b", "gpus": 8}).text


@pytest.mark.parametrize(
    ("answers", "said"),
    [
        ({"work": "qlora", "gpus": 1}, "Tokens a second a GPU"),
        ({"model": "bge-large-en"}, "No encoder was measured"),
        ({"model": "kimi-k3", "gpu": "b300", "gpus": 16}, "unverified"),
        ({"concurrent_requests": "100k"}, "but not at this load"),
        ({"params_b": "ignored, since it is hidden"}, "fits on"),
    ],
)
def test_answers_each_kind_of_question(client, answers, said):
    assert said in client.get(URL, answers).text


def test_an_uploaded_config_is_sized_and_stays_in_the_form(client):
    upload = SimpleUploadedFile("config.json", json.dumps(LLAMA_8B).encode("utf-16"))
    response = client.post(URL, {"source": "config", "upload": upload})
    assert response.context["prediction"].params_b == pytest.approx(8.03, abs=0.01)
    assert json.loads(response.context["form"]["config"].value()) == LLAMA_8B


def test_the_files_beside_a_config_count(client):
    beside = {"quant_config": '{"quantization": {"quant_algo": "FP8"}}', "total_size": "9,081,202,688"}
    form = client.post(URL, {"source": "config", "config": json.dumps(LLAMA_8B), **beside}).context["form"]
    prediction = ask(form.cleaned_data, starter_catalog()).prediction
    assert (prediction.precision, prediction.weights_gb) == ("fp8", pytest.approx(9.08, abs=0.01))


def test_a_configs_name_stays_text(client):
    config = json.dumps(LLAMA_8B | {"_name_or_path": "<img src=x>"})
    page = client.post(URL, {"source": "config", "config": config}).text
    assert "<img src=x>" not in page
    assert "&lt;img src=x&gt; fits" in page


@pytest.mark.parametrize(
    ("answers", "field", "cause"),
    [
        ({"source": "config", "config": '{"tokenizer_class": "x"}'}, "config", "tokenizer config"),
        ({"source": "config"}, "config", "Paste"),
        ({"source": "size"}, "params_b", "such as 70B"),
        ({"source": "size", "params_b": "8", "active_params_b": "9"}, "active_params_b", "more than all"),
        ({"concurrent_requests": "1.5"}, "concurrent_requests", "whole number"),
        ({"input_tokens": "0"}, "input_tokens", "from 1 to"),
        ({"gpu": "h9000"}, "gpu", "from the list"),
        ({"model": ""}, "model", "from the list"),
    ],
)
def test_a_bad_answer_is_named_and_kept(client, answers, field, cause):
    response = client.post(URL, answers)
    form = response.context["form"]
    assert response.status_code == 422
    assert cause in form.errors[field][0]
    assert all(form[name].value() == value for name, value in answers.items())


def test_follows_the_live_catalog(client):
    load_starter()
    edit_part("h200", None, retired=True)
    response = client.get(URL)
    assert response.status_code == 200
    assert 'value="h200"' not in response.text


@pytest.mark.django_db(transaction=True)
def test_works_on_a_phone(new_page, axe):
    page = new_page(width=360)
    page.goto(str(URL))
    expect(page.get_by_label("Paste the config.json")).to_be_hidden()
    page.get_by_label("From its config.json").check()
    page.get_by_label("Paste the config.json").fill(json.dumps(LLAMA_8B))
    page.get_by_role("button", name="Predict").click()
    expect(page.get_by_role("heading", name="Your 8.03B model fits")).to_be_in_viewport()
    axe(page)


def test_a_request_longer_than_the_context_gets_no_speed(client):
    response = client.get(URL, {"model": "llama-3.1-8b", "input_tokens": 140_000})
    assert "takes at most 131,072 tokens" in response.text
    assert response.context["figures"] == response.context["loads"] == []
