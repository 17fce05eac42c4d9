"""Requests that schemathesis makes from the OpenAPI document get the answers that the document describes."""

import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from hypothesis import HealthCheck, settings

from sizing.documents.pdf import Seller
from sizing.starter import starter_catalog
from upstation.api import openapi, views
from upstation.api.examples import examples
from upstation.wsgi import application

CONFIG = {
    "seed": 1,
    # A schema can't state the rules that span fields, such as "gpus or nodes, not both".
    "checks": {"positive_data_acceptance": {"expected-statuses": ["200", "422"]}},
    "generation": {"max-examples": 60, "database": "none"},
    # It reads what `size` reads, and each answer takes seconds to draw.
    "operations": [
        {
            "include-path": "/api/v1/pdf",
            "phases": {"coverage": {"enabled": False}},
            "generation": {"max-examples": 4},
        }
    ],
}
SIZES = ("workloads", "gpus", "nodes", "budget_usd")
REAL_NAMES = {"model": "llama-3.1-8b", "gpu": "h200", "measured_on": "h200", "platform": "h200"}

schema = schemathesis.openapi.from_dict(
    openapi.document("http://localhost", examples(starter_catalog())),
    config=schemathesis.Config.from_dict(CONFIG),
)
schema.app = application


@pytest.fixture(autouse=True)
def without_database(monkeypatch):
    """These routes store nothing, so one run does for both databases."""
    monkeypatch.setattr(views, "current_catalog", starter_catalog)
    monkeypatch.setattr(views, "current_seller", lambda: Seller(name="Example Racks"))
    monkeypatch.setattr(views, "refusal", lambda request, name: None)
    for signal in request_started, request_finished:
        signal.disconnect(close_old_connections)
    yield
    for signal in request_started, request_finished:
        signal.connect(close_old_connections)


def with_real_names(value, key=None):
    if isinstance(value, dict):
        return {name: with_real_names(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [with_real_names(item) for item in value]
    return REAL_NAMES.get(key, value) if isinstance(value, str) else value


@schema.parametrize()
@settings(suppress_health_check=list(HealthCheck), deadline=None)
def test_every_answer_is_as_documented(case):
    # Left alone, most valid requests would ask for nothing in the catalog, and never reach the engine.
    if case.meta.generation.mode.is_positive and isinstance(case.body, dict):
        case.body = with_real_names(case.body)
        if case.path != "/api/v1/predict" and not any(map(case.body.get, SIZES)):
            case.body = {**case.body, "gpus": 16}
    # schemathesis asks for gzip, but doesn't unpack it from a WSGI application.
    case.call_and_validate(headers={"Accept-Encoding": "identity"})
