"""What the release's API accepted is still accepted, and what it answered is still there."""

import json
import math
from collections import defaultdict
from pathlib import Path

import pytest

from tests.promises.released import CALLS, served

pytestmark = pytest.mark.django_db

CHANGELOG = (Path(__file__).parents[2] / "CHANGELOG.md").read_text(encoding="utf-8")
UPPER_LIMITS = ("maximum", "exclusiveMaximum", "maxItems", "maxLength")
LOWER_LIMITS = ("minimum", "exclusiveMinimum", "minItems", "minLength")


def fields_of(document, name):
    """Each dotted path under a schema, with the plain schemas that its value may fit."""
    schemas, found = document["components"]["schemas"], defaultdict(list)

    def walk(schema, path, inside):
        if "$ref" in schema:
            target = schema["$ref"].rpartition("/")[2]
            if target not in inside:
                walk(schemas[target], path, {*inside, target})
        elif choices := schema.get("anyOf") or schema.get("oneOf"):
            for choice in choices:
                walk(choice, path, inside)
        else:
            found[path].append(schema)
            for field, inner in schema.get("properties", {}).items():
                walk(inner, f"{path}.{field}", inside)
            if "items" in schema:
                walk(schema["items"], f"{path}[]", inside)

    walk(schemas[name], name, {name})
    return found


def limit(schema, names, unlimited):
    return next((schema[name] for name in names if name in schema), unlimited)


def takes_all_of(new, old):
    values = [
        schema.get("enum") or ([schema["const"]] if "const" in schema else None) for schema in (new, old)
    ]
    return (
        (new.get("type") == old.get("type") or (new.get("type"), old.get("type")) == ("number", "integer"))
        and (values[0] is None or (values[1] is not None and set(values[1]) <= set(values[0])))
        and limit(new, UPPER_LIMITS, math.inf) >= limit(old, UPPER_LIMITS, math.inf)
        and limit(new, LOWER_LIMITS, -math.inf) <= limit(old, LOWER_LIMITS, -math.inf)
        and set(new.get("required", ())) <= set(old.get("required", ()))
    )


@pytest.fixture
def then_and_now(client):
    documents = json.loads(served("openapi.json")), client.get("/api/v1/openapi.json").json()
    return lambda name: [fields_of(document, name) for document in documents]


@pytest.mark.parametrize("name", ["Requirement", "PredictRequest"])
def test_every_request_field_takes_all_that_it_took(name, then_and_now):
    then, now = then_and_now(name)
    assert len(then) > 20
    narrowed = {
        path for path in then for old in then[path] if not any(takes_all_of(new, old) for new in now[path])
    }
    assert narrowed == set()


@pytest.mark.parametrize("name", ["Design", "Prediction", "Errors"])
def test_every_reply_field_is_still_there_with_its_type(name, then_and_now):
    def types(schemas):
        return {schema.get("type") for schema in schemas} - {"null"}

    then, now = then_and_now(name)
    assert len(then) > 3
    assert [path for path in then if not types(then[path]) <= types(now[path])] == []


@pytest.mark.parametrize("call", CALLS, ids=range(len(CALLS)))
def test_a_released_request_is_answered_as_fully(call, client):
    reply = client.post(f"/api/v1/{call['route']}", call["request"], content_type="application/json")
    assert reply.status_code == 200, reply.text
    assert [field for field in call["answered"] if reply.json().get(field) is None] == []


def test_the_catalogs_json_keeps_its_fields_unless_the_changelog_gives_the_upgrade_step(client):
    then, now = json.loads(served("catalog.json")), client.get("/catalog.json").json()
    gone = (then.keys() - now.keys()) | (then["sizing"].keys() - now["sizing"].keys())
    for table, key in ("parts", "sku"), ("ai_models", "slug"):
        entries = {entry[key]: entry for entry in now[table]}
        gone |= {field for entry in then[table] for field in entry.keys() - entries[entry[key]].keys()}
    assert [field for field in gone if f"`{field}`" not in CHANGELOG] == []


@pytest.mark.parametrize(
    "path",
    [
        "/",
        "/start/",
        "/api/",
        "/healthz",
        "/llms.txt",
        "/catalog/",
        "/catalog.md",
        "/sizing/",
        "/sizing.md",
        "/builds/",
        "/accuracy/",
        "/what-can-it-run/",
        "/staff/catalog/",
        "/staff/projects/",
        "/staff/people/",
        "/staff/company/",
        "/admin/",
        "/admin/catalog/part/",
        "/accounts/password/reset/",
    ],
)
def test_a_released_address_still_opens(path, administrator_client):
    assert administrator_client.get(path, follow=True).status_code == 200
