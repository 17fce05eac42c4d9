import json
from io import BytesIO

import pytest
from django.test import Client
from pypdf import PdfReader

from sizing.documents.pdf import RenderError
from tests.catalog.edits import edit_part
from tests.engine.models.configs import LLAMA
from upstation.accounts.models import Company
from upstation.api import views
from upstation.catalog.versions import current_catalog

pytestmark = pytest.mark.django_db
CLUSTER = {"workloads": [{"kind": "training", "model": {"params_b": 70}}], "gpus": 256, "platform": "h200"}
ROUTES = ["size", "predict", "pdf"]


def post(route, body, content_type="application/json"):
    data = body if isinstance(body, str | bytes) else json.dumps(body)
    return Client(enforce_csrf_checks=True).post(f"/api/v1/{route}", data, content_type)


def fields(response):
    assert all(error.keys() == {"field", "message"} for error in response.json()["errors"])
    return [error["field"] for error in response.json()["errors"]]


@pytest.mark.parametrize("content_type", ["application/json", "application/x-www-form-urlencoded"])
def test_256_h200s_are_32_nodes_on_8_leaves_and_4_spines(content_type):
    design = post("size", CLUSTER, content_type).json()
    fabric = design["networks"]["gpu_fabric"]
    assert (design["pools"][0]["nodes"], fabric["leaves"], fabric["spines"]) == (32, 8, 4)


def test_a_design_that_cannot_be_built_is_still_an_answer():
    response = post("size", {**CLUSTER, "site": {"rack_kw": 8}})
    assert (response.status_code, response.json()["buildable"]) == (200, False)


def test_prices_are_the_live_catalogs_and_costs_stay_out():
    server = current_catalog().platforms["h200"][0].server.sku
    edit_part(server, None, price="300001.00", cost="234567.89")
    reply = post("size", CLUSTER).text
    assert '"unit_price":"300001.00"' in reply
    assert "234567" not in reply


@pytest.mark.parametrize(
    ("route", "body", "field"),
    [
        ("size", {"workloads": [{"model": "llama-3.1-8b", "precision": "fp7"}]}, "workloads.0.precision"),
        ("size", {"workloads": [{"model": "no-such-model"}]}, "workloads.0.model"),
        ("size", {"gpus": 8, "colour": "red"}, "colour"),
        ("size", {"gpus": True}, "gpus"),
        ("size", {"gpus": 65_537}, "gpus"),
        ("size", {"gpus": 8, "platform": "h200\0"}, "platform"),
        ("size", '{"budget_usd": NaN}', "budget_usd"),
        ("size", '{"gpus": 1e999999999}', "gpus"),
        ("size", '{"gpus": 8', ""),
        ("size", "null", ""),
        ("size", "", ""),
        ("size", b"\xff\xfe\x00", ""),
        ("predict", {"model": "llama-3.1-8b", "gpu": "no-such-gpu"}, "gpu"),
        ("predict", {"kind": "hpc", "gpu": "h200"}, "kind"),
        ("pdf", {}, "workloads"),
    ],
)
def test_a_bad_request_names_its_field(route, body, field):
    response = post(route, body)
    assert (response.status_code, fields(response)) == (422, [field])


@pytest.mark.parametrize("route", ROUTES)
def test_every_other_refusal_has_the_same_form(client, settings, route):
    settings.RATE_LIMITS = {**settings.RATE_LIMITS, "api": (1, 60)}
    post(route, {})
    refusals = {
        404: post(f"{route}/", {}),
        405: client.get(f"/api/v1/{route}"),
        413: post(route, " " * (11 * 2**20 + 1)),
        429: post(route, {}),
    }
    for status, response in refusals.items():
        assert (response.status_code, fields(response)) == (status, [""])
    assert int(refusals[429]["Retry-After"]) > 0


def test_the_pdf_carries_the_companys_name_and_counts_as_a_pdf(settings):
    settings.RATE_LIMITS = {**settings.RATE_LIMITS, "pdfs": (1, 600)}
    Company.objects.create(pk=1, name="Example Racks")
    assert "Example Racks" in PdfReader(BytesIO(post("pdf", {"gpus": 8}).content)).pages[0].extract_text()
    assert post("pdf", {"gpus": 8}).status_code == 429


def test_a_failed_render_asks_the_caller_to_try_again(monkeypatch):
    def crash(*args):
        raise RenderError("The renderer is busy.")

    monkeypatch.setattr(views, "estimate_pdf", crash)
    response = post("pdf", {"gpus": 8})
    assert (response.status_code, fields(response)) == (503, [""])


@pytest.mark.parametrize(
    ("field", "megabytes", "status"), [("config", 3, 200), ("config", 9, 413), ("x", 1, 413)]
)
def test_only_a_config_makes_a_request_large(field, megabytes, status):
    config = LLAMA | {"notes": "x" * megabytes * 2**20}
    assert post("predict", json.dumps({"model": {field: config}, "gpu": "h200"})).status_code == status
