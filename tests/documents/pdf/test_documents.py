import re
from datetime import date
from functools import cache

import pytest

from sizing.documents.pdf import Cover, estimate_pdf
from sizing.quote.adjustments import Adjustments, CustomLine
from sizing.quote.pricing import quote
from tests.documents.pdf.printed import Printed
from tests.documents.sections.samples import page_html, sized, words

COVER = Cover(reference="UP-0042", title="Research cluster", customer="Example Labs", dated=date(2026, 3, 5))
CENTS = r"\$[\d,]+\.\d\d"


@cache
def estimate(name):
    return Printed(estimate_pdf(sized(name), COVER))


@pytest.mark.parametrize("name", ["training", "largest", "growth", "box", "too_fast", "rack_scale"])
def test_an_estimate_is_ten_letter_pages_at_most_each_with_its_reference_and_price_date(name):
    printed, priced = estimate(name), sized(name).bom.price_date
    assert len(printed.pages) <= 10
    assert list(printed.reader.pages[0].mediabox) == [0, 0, 612, 792]
    for number, page in enumerate(printed.pages, 1):
        assert "UP-0042 · Prices are planning estimates" in page
        assert f"{priced:%B} {priced.day}, {priced.year}" in page
        assert f"Page {number} of {len(printed.pages)}" in page


def test_the_fullest_estimate_fits_too_and_keeps_its_whole_bill():
    design = sized("everything")
    extras = [CustomLine(id=f"n{n}", description="Extra work " * 10, unit_price=n) for n in range(50)]
    priced = quote(design, Adjustments(custom_lines=extras, terms="A clause.\n\n" * 1800))
    printed = Printed(estimate_pdf(design, Cover(title="Long " * 24, customer="Name " * 24), priced))
    assert len(printed.pages) <= 10
    assert all(printed.has(f"${line.total:,}") for line in priced.lines)
    assert printed.has("of 32 workloads are shown")


@pytest.mark.parametrize("name", ["training", "growth", "box"])
def test_its_figures_equal_the_pages(name):
    html, printed = page_html(sized(name), working=False), estimate(name)
    headline = re.search(r'<dl class="stats headline">.*?</dl>', html, re.DOTALL)[0]
    bill = words(re.search(r'<div class="bill">.*?</table>', html, re.DOTALL)[0])
    assert words(headline).replace(" ", "") in printed.pages[0].replace(" ", "")
    assert " ".join(re.findall(CENTS, bill)) in " ".join(re.findall(CENTS, printed.text))
    assert set(re.findall(CENTS, printed.text)) <= set(re.findall(CENTS, words(html)))


def test_every_figure_of_the_design_is_printed_beside_its_label():
    html, _ = page_html(sized("training"), working=False).split('id="bill"')
    figures = re.findall(r'"figure-label">(.*?)</span>\s*<b>(?:<abbr.*?</abbr>)?(.*?)</b>', html)
    assert len(figures) > 30
    assert [figure for figure in figures if not estimate("training").has(words(" ".join(figure)))] == []


def test_it_is_tagged_bookmarked_and_set_in_the_bundled_font():
    printed = estimate("training")
    assert printed.reader.root_object["/MarkInfo"]["/Marked"]
    assert printed.reader.root_object["/Lang"] == "en"
    assert {"Summary", "Compute", "Facilities sheet", "Bill of materials", "Assumptions", "Terms"} <= set(
        printed.bookmarks
    )
    fonts = printed.reader.pages[0]["/Resources"]["/Font"].values()
    assert all("Inter" in font.get_object()["/BaseFont"] for font in fonts)


@pytest.mark.parametrize("name", ["training", "largest", "growth"])
def test_the_summary_and_the_facilities_sheet_each_have_one_page_to_themselves(name):
    marks = estimate(name).bookmarks
    assert marks["Your requirement"] == 1
    assert marks["Facilities sheet"] == len(estimate(name).pages) - 1
    assert list(marks.values()).count(marks["Facilities sheet"]) == 1


def test_a_bill_that_runs_over_repeats_its_headings():
    printed = estimate("largest")
    last = next(n for n, page in enumerate(printed.pages) if "Total, tax excluded" in page)
    assert all(
        "Item Qty Unit price Amount" in page
        for page in printed.pages[printed.bookmarks["Bill of materials"] : last + 1]
    )


def test_customers_text_stays_text_in_any_script():
    title, customer = '<b>R&D</b> "x"; } <img src=a>', "Société Ünï Київ 東京"
    pdf = estimate_pdf(sized("too_fast"), Cover(title=title, customer=f"\a{customer}\u202e"))
    if pdf.missing_characters == "東京":
        pytest.skip("The Noto CJK fonts are not installed")
    printed = Printed(pdf)
    assert printed.has(title)
    assert printed.has(customer)
