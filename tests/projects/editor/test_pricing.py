from decimal import Decimal
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.urls import reverse

from tests.catalog.edits import edit_part
from upstation.projects.outcome import outcome_of
from upstation.projects.services.issuing import issue

SERVERS = "quote.lines.compute:hgx-h200"
CUSTOM = "quote.custom.0001abcd"


@pytest.fixture
def price(post_live, scenario):
    """Posts to the pricing pane, and gives the quote and the pane's HTML."""

    def post(fields):
        reply = post_live(fields, pane="pricing")
        assert reply["errors"] == {}
        scenario.refresh_from_db()
        return outcome_of(scenario).quote, "".join(reply["regions"])

    return post


def servers(quote):
    return next(line for line in quote.lines if line.sku == "hgx-h200")


def test_an_override_is_marked_and_survives_resizing(price):
    price({f"{SERVERS}.unit_price": "$300k", f"{SERVERS}.discount_pct": "10%"})
    quote, html = price({"gpus": "32"})
    assert servers(quote).total == Decimal("1080000.00")
    assert "list 323,685.00" in html
    quote, _ = price({f"remove:{SERVERS}": ""})
    assert servers(quote).total == 4 * Decimal(323_685)


def test_an_override_whose_part_has_left_is_pointed_out_and_comes_back(price):
    price({f"{SERVERS}.unit_price": "300,000"})
    assert "hgx-h200 (Compute) is no longer in the design" in price({"platform": "b300"})[1]
    assert servers(price({"platform": "h200"})[0]).unit_price == 300_000


def test_a_quantity_below_the_need_gets_a_warning(price):
    assert "the design needs 2, and this quote has 1" in price({f"{SERVERS}.quantity": "1"})[1]


def test_a_custom_line_counts_until_it_is_optional(price):
    before, _ = price({f"add:{CUSTOM}": "support"})
    quote, _ = price(
        {f"{CUSTOM}.description": "Support", f"{CUSTOM}.quantity": "3", f"{CUSTOM}.unit_price": "1000"}
    )
    assert quote.total == before.total + 3000
    quote, _ = price({f"{CUSTOM}.optional": "yes"})
    assert (quote.total, quote.optional_total) == (before.total, 3000)


@pytest.mark.parametrize(
    ("key", "text", "cause"),
    [
        ("quote.discount_pct", "101", "from 0 to 100"),
        ("quote.discount_pct", "-5", "negative"),
        ("quote.tax_pct", "NaN", "Enter one number"),
        ("quote.tax_pct", "1e999999", "too large"),
        ("quote.validity_days", "0", "from 1 to 365"),
        (f"{SERVERS}.quantity", "1.5", "whole number"),
        (f"{SERVERS}.unit_price", "0.001", "2 decimals"),
        (f"{SERVERS}.cost", "1", "no such field"),
        ("quote.terms", "a\0b", "printed"),
        ("quote.summary", "x" * 1501, "1,500 characters"),
    ],
)
def test_bad_input_names_its_cause_and_saves_nothing(post_live, key, text, cause):
    reply = post_live({key: text}, pane="pricing")
    assert cause in reply["errors"][key]
    assert reply["version"] == 1


@pytest.fixture
def costed(price, project, engineer):
    edit_part("hgx-h200", None, cost="271828.00")
    price({f"add:{CUSTOM}": "services"})
    price({f"{CUSTOM}.unit_price": "50000", f"{CUSTOM}.cost": "31415"})
    project.notes.create(author=engineer, text="They would pay more")


SECRETS = ("271828", "271,828", "31415", "31,415", "They would pay more")


def test_margin_is_revenue_less_cost_over_the_lines_that_have_one(costed, engineer_client, at):
    overall = engineer_client.get(at("live_pricing"), {"margin": ""}).context["margins"].overall
    assert (overall.revenue, overall.cost) == (2 * 323_685 + 50_000, 2 * 271_828 + 31_415)


@pytest.mark.parametrize("name", ["edit_design", "edit_pricing", "edit_proposal", "history", "scenarios"])
def test_a_shared_screen_holds_no_cost_until_it_is_asked_for(costed, engineer_client, at, name):
    text = engineer_client.get(at(name)).text
    assert [secret for secret in SECRETS if secret in text] == []


def test_cost_and_notes_reach_nothing_that_a_customer_can_get(
    costed, client, edit_link, scenario, engineer, renders
):
    issue(scenario, engineer)
    files = ["bill.csv", "bill.xlsx", "cables.csv"]
    paths = ["", "share/", "proposals/1/", "proposals/compare/", "files/estimate.pdf"]
    paths += [folder + name for folder in ("files/", "proposals/1/") for name in files]
    texts = []
    for address in [*(edit_link.get_absolute_url() + path for path in paths), reverse("catalog:json")]:
        response = client.get(address)
        assert response.status_code == 200
        body = response.getvalue()
        if address.endswith(".xlsx"):
            body = b"".join(map(ZipFile(BytesIO(body)).read, ZipFile(BytesIO(body)).namelist()))
        texts.append(body.decode(errors="replace"))
    everything = "".join(texts) + repr(renders)
    assert [secret for secret in SECRETS if secret in everything] == []
