import re

import pytest
from django.urls import reverse

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.prediction.shipped import FITTED
from tests.catalog.edits import edit_part
from upstation.accounts.models import Company
from upstation.catalog.public.tables import KINDS
from upstation.catalog.versions import current_catalog

PRICED = ["/catalog/", "/catalog/gpu_server/", "/catalog.md"]
pytestmark = pytest.mark.usefixtures("starter")


@pytest.mark.parametrize("path", PRICED)
def test_prices_come_with_their_terms(client, path):
    Company(pk=1, region="Lower 48", meeting_url="https://example.com/meet").save()
    edit_part("hgx-b300", None, price="123456.78")
    day, page = current_catalog().price_date, client.get(path).text
    dated = f"{day.day} {day:%B %Y}"
    for words in (
        "$123,456.78",
        dated,
        "confirmed on order",
        "Lower 48",
        "planning estimates",
        "example.com/meet",
    ):
        assert words in page


@pytest.mark.parametrize("path", PRICED)
def test_real_prices_are_not_called_planning_estimates(client, import_file, path):
    import_file("convention,value\nplanning_prices,no")
    assert "planning estimates" not in client.get(path).text


@pytest.mark.parametrize(
    "path", [*PRICED, "/catalog.json", "/sizing/", "/sizing.md", "/builds/", "/llms.txt"]
)
def test_no_cost_is_shown_even_to_staff(administrator_client, path):
    edit_part("hgx-b300", None, cost="432109.87")
    response = administrator_client.get(path)
    assert response.status_code == 200
    assert not re.search(r'432,?109|"cost"', response.text)


@pytest.mark.parametrize("path", PRICED)
def test_names_stay_text_and_retired_parts_are_left_out(client, path):
    edit_part("hgx-b300", None, name="<b>Big</b> | server")
    assert "<b>Big" not in client.get(path).text
    edit_part("hgx-b300", None, retired=True)
    assert not re.search(r"hgx-b300(?!-liquid)", client.get(path).text)


def test_an_estimated_figure_is_marked(client):
    edit_part("hgx-b300", None, ram_gb=7777, cpu_cores=333, estimated=["ram_gb"])
    page, markdown = client.get("/catalog/").text, client.get("/catalog.md").text
    assert "est.</abbr> 7,777" in page
    assert "est.</abbr> 333" not in page
    assert "| 333 | 7,777 (est.) |" in markdown


def test_every_kind_has_its_page(client):
    assert {client.get(reverse("catalog:kind", args=[kind])).status_code for kind in KINDS} == {200}
    assert client.get("/catalog/cable/?page=" + "9" * 5000).status_code == 200
    assert client.get("/catalog/planning/").status_code == 404


def test_catalog_json_is_the_catalog_that_the_site_sizes_with(client):
    response = client.get("/catalog.json")
    assert Catalog.model_validate_json(response.content).model_dump() == current_catalog().model_dump()
    assert response.json()["sizing"]["memory_factor"] == 1.2
    assert client.get("/catalog.json", headers={"If-None-Match": response["ETag"]}).status_code == 304


def test_catalog_json_shows_the_fitted_constants_and_nothing_reads_them_back(client):
    served = client.get("/catalog.json").json()
    assert served["prediction"] == FITTED.model_dump(mode="json")
    other_release = served | {"prediction": {"serving": {"bandwidth_share": 0.01, "since_removed": 1}}}
    assert Catalog.model_validate(other_release).model_dump() == current_catalog().model_dump()


@pytest.mark.parametrize("path", ["/sizing/", "/sizing.md"])
def test_the_method_gives_the_conventions_in_force(client, import_file, path):
    import_file("convention,value\nrack_kw,17.5\nstorage_fill,0.7")
    page = client.get(path).text
    assert "assumed to be 17.5 kW" in page
    assert "filling at most 70%" in page


def test_llms_txt_follows_its_convention_and_its_links_work(client):
    title, quote, paragraph, *sections = client.get("/llms.txt").text.strip().split("\n\n")
    assert re.fullmatch(r"# .+", title)
    assert re.fullmatch(r"> .+", quote)
    assert re.fullmatch(r"\w.+", paragraph)
    assert all(re.fullmatch(r"## .+", heading) for heading in sections[::2])
    for line in "\n".join(sections[1::2]).splitlines():
        address = re.fullmatch(r"- \[[^]]+\]\(http://testserver(/\S*)\): .+", line)[1]
        assert client.get(address).status_code == 200, address


def test_a_retired_gpu_or_model_leaves_every_public_page(client, import_file):
    import_file("sku,retired\nh200,yes\nh200-nvl,yes")
    import_file("slug,retired\nllama-3.1-8b,yes")
    gone = r"h200|llama-3\.1-8b|Llama 3\.1 8B|training-256|team-assistant|private-llm-platform"
    for path in "/catalog/", "/catalog/gpu_server/", "/catalog.md", "/builds/", "/llms.txt":
        assert re.findall(gone, client.get(path).text, re.IGNORECASE) == [], path
    assert "large-model-serving" in client.get("/llms.txt").text
    kept_link = client.get(reverse("projects:start"), {"build": "training-256"}, follow=True)
    assert "is no longer offered" in kept_link.text


def test_the_apis_examples_still_run_when_their_gpu_and_models_are_retired(client, import_file):
    import_file("sku,retired\nh200,yes\nh200-nvl,yes")
    import_file("slug,retired\nllama-3.1-8b,yes\nllama-3.1-70b,yes")
    paths = client.get("/api/v1/openapi.json").json()["paths"]
    for path in "/api/v1/size", "/api/v1/predict":
        examples = paths[path]["post"]["requestBody"]["content"]["application/json"]["examples"]
        assert not re.search("h200|llama", str(examples), re.IGNORECASE)
        for example in examples.values():
            answer = client.post(path, example["value"], "application/json").json()
            assert answer.get("buildable") or answer["fits"]
    assert "256 B300s" in client.get("/api/").text


def test_the_new_hardware_has_its_reference_builds_and_its_tables(client):
    builds, catalog = client.get("/builds/").text, client.get("/catalog.md").text
    assert all(said in builds for said in ("1 GB300 NVL72 rack (72 GPUs)", "128 B200 servers (1,024 GPUs)"))
    assert "be built as it stands" not in builds
    assert all(slug in client.get("/llms.txt").text for slug in ("nvl72", "infiniband-1024"))
    assert all(f"| {sku} |" in catalog for sku in ("gb300-nvl72", "oam-mi355x", "qm9700", "cdu-rack-250"))
