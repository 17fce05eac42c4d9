"""A released site's data folder, and its backups, open whole on today's code."""

import hashlib
import json
import sqlite3
from contextlib import closing
from decimal import ROUND_HALF_UP, Decimal

import pytest

from tests.promises import released
from tests.promises.released import FOLDER, SITE, Browser


def dollars(total):
    return f"${Decimal(total.replace(',', '')).quantize(Decimal(1), ROUND_HALF_UP):,}"


def check_customers_links(visitor, project):
    (main,) = [scenario for scenario in project["scenarios"] if scenario["main"]]
    for link in project["links"].values():
        page = visitor.page(link).text
        # The total is either still the same, or shown beside the new one.
        assert not main["total"] or dollars(main["total"]) in page
    link = project["links"]["edit"]
    if main["total"]:
        for name in "bill.csv", "bill.xlsx", "cables.csv":
            visitor.page(f"{link}files/{name}")
    if not project["proposals"]:
        for path in "questions/models/", "questions/growth/", "check/", "share/":
            visitor.page(link + path)
    for proposal in project["proposals"]:
        address = f"{link}proposals/{proposal['revision']}/"
        assert proposal["total"] in visitor.page(address).text
        assert proposal["total"].replace(",", "") in visitor.page(f"{address}bill.csv").text
        pdf = visitor.page(f"{address}proposal.pdf").content
        assert hashlib.sha256(pdf).hexdigest() == proposal["pdf_sha256"]
        for path in f"{address}bill.xlsx", f"{address}cables.csv", f"{link}proposals/compare/":
            visitor.page(path)


def accept_latest(visitor, project):
    proposal = max(project["proposals"], key=lambda each: each["revision"])
    address = f"{project['links']['edit']}proposals/{proposal['revision']}/accept/"
    signed = {
        "name": "Buyer",
        "email": "buyer@example.com",
        "title": "CFO",
        "order_number": "1",
        "agreed": "on",
    }
    page = visitor.post(address, data=signed | {"csrfmiddlewaretoken": visitor.token_on(address)}).text
    assert proposal["pdf_sha256"] in page
    assert proposal["total"] in page


def check_staff_pages(staff, project):
    assert project["number"] in staff.page(f"/staff/projects/{project['id']}/about/").text
    for scenario in project["scenarios"]:
        for pane in "design", "pricing", "proposal", "compare", "reprice":
            staff.page(f"/staff/scenarios/{scenario['id']}/{pane}/")
        history = staff.page(f"/staff/scenarios/{scenario['id']}/history/").text
        assert not scenario["total"] or dollars(scenario["total"]) in history


@pytest.mark.parametrize("kept_as", ["data folder", "backup"])
def test_every_link_and_page_of_a_released_site_opens(kept_as, upstation, serving, tmp_path):
    if kept_as == "backup":
        restored = upstation("restore", str(FOLDER / "backup.zip"))
        assert restored.returncode == 0, restored.stderr
    else:
        released.unpack_data_folder(tmp_path / "data")
    with closing(sqlite3.connect(tmp_path / "data/upstation.sqlite3")) as database, database:
        # So that they are still valid whenever this runs.
        database.execute("UPDATE projects_proposal SET valid_until = '2999-01-01'")
    with serving(UPSTATION_WORKERS="1") as site:
        visitor, staff = Browser(site), Browser(site).sign_in("administrator@example.com")
        for project in SITE["projects"]:
            check_customers_links(visitor, project)
            check_staff_pages(staff, project)
        accept_latest(visitor, next(project for project in SITE["projects"] if project["proposals"]))
        assert visitor.get(SITE["revoked_link"]).status_code == 404
        assert "Example Clinic" in staff.page("/staff/projects/").text
        assert "/accounts/" in Browser(site).sign_in("closed@example.com").get("/staff/projects/").url
        assert visitor.page("/logo.png").content.startswith(b"\x89PNG")

        parts = {part["sku"]: part for part in visitor.page("/catalog.json").json()["parts"]}
        assert {sku: parts[sku]["price"] for sku in SITE["prices"]} == SITE["prices"]
        assert parts["pcie-rtx-5090"]["retired"]
        for platform in "b200", "mi355x", "gb300":
            asked = {"gpus": 144, "platform": platform, "options": {"fabric": "infiniband"}}
            assert visitor.post("/api/v1/size", json=asked).json()["buildable"]
        for version in SITE["catalog_versions"]:
            staff.page(f"/staff/catalog/history/{version}/")


def test_a_backup_from_before_the_last_released_migration_opens(upstation, serving):
    kept = json.loads((FOLDER / "first_backup.json").read_text(encoding="utf-8"))
    assert "Restored" in upstation("restore", str(FOLDER / "first_backup.zip")).stdout
    with serving(UPSTATION_WORKERS="1") as site:
        visitor = Browser(site)
        assert kept["project"] in visitor.page(kept["link"]).text
        assert kept["total"] in visitor.page(kept["link"] + "proposals/1/").text
        pdf = visitor.page(kept["link"] + "proposals/1/proposal.pdf").content
        assert hashlib.sha256(pdf).hexdigest() == kept["pdf_sha256"]
        assert "hgx-h200" in {part["sku"] for part in visitor.page("/catalog.json").json()["parts"]}
