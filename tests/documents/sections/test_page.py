import re
from decimal import Decimal

import pytest
from django.utils.html import escape
from hypothesis import given, reject, settings

from sizing.engine.request.requirement import Requirement
from sizing.engine.size import size
from sizing.engine.values import RequestError, parse
from sizing.quote.pricing import quote
from sizing.starter import starter_catalog
from tests.documents.sections.samples import ADJUSTMENTS, REQUESTS, page_html, sized, words
from tests.engine.properties.strategies import requests

every_design = pytest.mark.parametrize("name", REQUESTS)


def section_ids(html):
    return re.findall(r'<section class="design-section" id="(\w+)"', html)


@every_design
def test_no_step_finding_or_assumption_is_lost(name):
    design = sized(name)
    text = words(page_html(design))
    said = [f"{step.title}: {step.result}" for step in design.working]
    said += [finding.message[1:] for finding in design.findings]
    said += [f"{each.label.rpartition(': ')[2][1:]} {each.value}" for each in design.assumptions]
    assert [each for each in said if " ".join(each.split()) not in text] == []


@every_design
def test_every_page_states_the_terms_of_its_prices(name):
    text = words(page_html(sized(name)))
    for phrase in (
        "planning estimates",
        "US dollars as of",
        "confirmed on order",
    ):
        assert phrase in text
    assert "Not included: support, installation, licences, freight and tax." in text


@every_design
def test_the_contents_link_to_sections_that_exist_and_the_page_obeys_the_security_policy(name):
    html = page_html(sized(name))
    ids = re.findall(r' id="([^"]+)"', html)
    assert set(re.findall(r'href="#([^"]+)"', html)) <= set(ids)
    assert len(ids) == len(set(ids))
    assert not re.search(r"<script|<style| style=", html)


def test_a_figure_opens_to_its_own_working():
    opened = re.findall(
        r'<details><summary class="figure">(.*?)</details>', page_html(sized("training")), re.DOTALL
    )
    by_figure = [words(each) for each in opened]
    for figure, key in (("Nodes 32", "pools.0.nodes"), ("Leaves 8", "networks.gpu_fabric.leaves")):
        rule = next(step.rule for step in sized("training").working if step.key == key)
        assert any(text.startswith(figure) and rule in text for text in by_figure)


def test_a_live_edit_has_the_same_figures_without_the_working():
    full, light = (page_html(sized("training"), working=working) for working in (True, False))
    assert 'class="step"' in full
    assert 'class="step"' not in light
    assert re.findall(r"<b>.*?</b>", light) == re.findall(r"<b>.*?</b>", full)


def test_an_unbuildable_design_leads_with_why_and_what_to_change():
    design = sized("weak_racks")
    text, blocker = words(page_html(design)), design.findings[0]
    assert text.startswith(
        f"This design can’t be built as asked {blocker.message} What to change. {blocker.remedy}"
    )


def test_predictions_are_ranges():
    text = words(page_html(sized("serving")))
    assert re.search(r"Between tokens [\d.,]+ to [\d.,]+ ms", text)
    assert re.search(r"First token [\d.,]+ to [\d.,]+ ms", text)
    assert re.search(r"One run [\d.,]+ to [\d.,]+ days", words(page_html(sized("training"))))


def test_work_outside_what_was_measured_says_so():
    notes = [note for work in sized("growth").workloads for note in work.unmeasured]
    assert notes
    assert all(note[1:] in words(page_html(sized("growth"))) for note in notes)


def test_only_estimated_prices_are_marked():
    design = sized("training")
    marked = re.findall(r'<td class="num"><span class="est">est.</span> (\S+)</td>', page_html(design))
    assert marked
    assert sorted(marked) == sorted(
        f"${line.unit_price:,}" for line in design.bom.lines if line.price_estimated
    )


def test_a_quote_shows_its_changes_and_its_own_total():
    priced = quote(sized("training"), ADJUSTMENTS)
    text = words(page_html(sized("training"), priced))
    assert "Quantity changed from the design’s 32 · Price set for this quote · Less 3%" in text
    assert "the design needs 32, and this quote has 30" in text
    assert "Optional, not in the total $90,000.00" in text
    assert f"Total with tax ${priced.total:,}" in text


def test_a_growing_platform_shows_both_bills():
    design = sized("growth")
    now, later = design.bom.total, design.growth.expansion.total
    text = words(page_html(design))
    spent = re.search(r"Total spent \$(\S+) \$(\S+) \$(\S+)", text).groups()
    assert [Decimal(amount.replace(",", "")) for amount in spent] == [now, later, now + later]
    assert f"Total added later ${later:,}" in text


def test_a_box_leaves_out_what_only_a_cluster_has():
    assert not {"networks", "storage", "racks", "facilities"} & set(section_ids(page_html(sized("box"))))


def test_a_customers_markup_stays_text():
    name = '<img src=x> & "<b>"'
    design = size(parse(Requirement, {"workloads": [{"model": "phi-4", "name": name}]}), starter_catalog())
    html = page_html(design)
    assert escape(name) in html
    assert "<img" not in html


@settings(max_examples=25)
@given(requests(whole_range=True))
def test_any_design_has_a_page(answers):
    try:
        design = size(parse(Requirement, answers), starter_catalog())
    except RequestError:
        reject()
    assert " ".join(design.summary.split()) in words(page_html(design))
