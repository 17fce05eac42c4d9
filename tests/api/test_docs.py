import json
import re

import pytest
from jsonschema import Draft202012Validator
from playwright.sync_api import expect

from sizing.starter import starter_catalog
from upstation.api.examples import examples

EXAMPLES = examples(starter_catalog())


@pytest.fixture
def document(client, db):
    return client.get("/api/v1/openapi.json").json()


def check(document, content, value):
    schema = {**content["application/json"]["schema"], "components": document["components"]}
    Draft202012Validator(schema).validate(value)


@pytest.mark.parametrize("example", [e for e in EXAMPLES if e.route != "pdf"], ids=lambda e: e.slug)
def test_examples_and_their_answers_match_the_document(client, document, example):
    path = f"/api/v1/{example.route}"
    operation = document["paths"][path]["post"]
    answer = client.post(path, example.text, "application/json").json()
    check(document, operation["requestBody"]["content"], example.request)
    check(document, operation["responses"]["200"]["content"], answer)
    assert answer.get("buildable") or answer["fits"]


def test_every_reference_resolves_on_the_page_and_in_the_document(client, document):
    names = set(re.findall(r"#/components/schemas/([^\"]+)", json.dumps(document)))
    assert names == set(document["components"]["schemas"])
    assert names == set(re.findall(r'id="schema-([^"]+)"', client.get("/api/").text))
    assert not [name for name in names if "__" in name], "two schemas share a class name"


def test_every_example_on_the_page_runs(new_page, axe):
    page = new_page(width=360)
    page.goto("/api/")
    with page.expect_download(timeout=120_000) as download:
        for example in EXAMPLES:
            card = page.locator("[data-example]", has_text=example.title)
            card.get_by_role("button", name="Run").click()
            expect(card.get_by_role("status")).to_have_text("Answered with status 200", timeout=60_000)
    assert download.value.path().read_bytes().startswith(b"%PDF")
    expect(page.locator(".reply").first).to_contain_text('"buildable": true')
    axe(page)
