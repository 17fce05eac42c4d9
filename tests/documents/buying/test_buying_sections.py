import re

from django.template.loader import render_to_string

from sizing.documents.sections.view import design_view
from sizing.quote.adjustments import Adjustments
from sizing.quote.pricing import quote
from tests.documents.sections.samples import page_html, words
from tests.engine.properties.proving import sized

CHAT = {"workloads": [{"model": "llama-3.1-8b"}]}
ONE_SERVER = {
    "gpus": 8,
    "platform": "h200",
    "site": {"racks_from": "customer"},
    "ownership": {"utilization": 0.5, "idle_power_fraction": 0},
}


def buttons(design, **context):
    buying = design_view(design).buying
    html = render_to_string("documents/buying/comparison.html", {"buying": buying, **context})
    return set(re.findall(r'name="adopt" value="([^"]+)"', html))


def test_a_cluster_page_offers_the_box_with_its_price():
    assert "A desk-side box does this work for $9,997" in words(page_html(sized(CHAT)))


def test_a_box_page_names_its_parts_and_both_ways_to_run_a_large_model():
    text = words(page_html(sized({"deployment": "workstation", "workloads": [{"model": "mixtral-8x7b"}]})))
    for said in ("2 × RTX PRO 6000 Max-Q", "Power supply", "Wall circuit", "BTU/h", "Hot storage"):
        assert said in text
    assert "Split across cards (this design)" in text
    assert "Offloaded to RAM" in text


def test_work_that_fits_no_box_is_offered_servers():
    design = sized(
        {"deployment": "workstation", "workloads": [{"kind": "training", "model": "llama-3.1-70b"}]}
    )
    assert "Servers do this work for $" in words(page_html(design))


def test_ownership_shows_the_sums_the_break_even_month_and_its_sources():
    html = page_html(sized(ONE_SERVER))
    # The server with its front-end card and cords, then $1,372.33 of support and $662.33 of power a month.
    assert "Owning $329,360 $2,035 $353,776 $402,608 $451,440" in words(html)
    assert "Break-even, on demand: month 30" in html
    assert "EIA, February 2026" in html
    assert 'href="https://gpurentalprices.com"' in html
    assert "CC BY 4.0" in html


def test_a_missing_cloud_price_is_shown_as_missing():
    assert "Renting long term No cloud price was found Missing" in words(page_html(sized(CHAT)))


def test_ownership_follows_the_discount_but_not_the_tax():
    design = sized(ONE_SERVER)
    text = words(page_html(design, quote(design, Adjustments(discount_pct=20, tax_pct=10))))
    assert "Purchase Before tax and support $263,488" in text  # 80% of $329,360
    assert "the others are at list prices" in text


def test_only_someone_who_can_edit_can_adopt_and_only_what_is_for_sale():
    design = sized(CHAT)
    assert buttons(design, adopt_url="/adopt/") >= {"h200", "b300", "rtx-5090", "box"}
    assert not buttons(design, adopt_url="/adopt/") & {"rent", design.pools[0].platform}
    assert buttons(design) == buttons(design, adopt_url="/adopt/", pdf=True) == set()


def test_a_workload_name_stays_text():
    work = {"model": "mixtral-8x7b", "name": "<i>ours</i>"}
    html = page_html(sized({"deployment": "workstation", "workloads": [work]}))
    assert "<i>" not in html
    assert "&lt;i&gt;ours&lt;/i&gt;: split or offload" in html


def test_a_box_that_cannot_be_built_is_offered_another():
    work = {"model": "llama-3.3-70b", "concurrent_requests": 4, "max_itl_ms": 70}
    offloaded = sized({"workloads": [work], "deployment": "workstation", "box": {"oversize": "offload"}})
    assert "Another box does this work for" in words(page_html(offloaded))


def test_what_must_be_owned_says_nothing_of_renting():
    text = words(page_html(sized(CHAT | {"ownership": {"must_own": True}})))
    assert not re.search(r"\b(rent|renting|cloud)\b", text, re.IGNORECASE)
