"""The proposal as a PDF and as a Word file."""

import io
import re
import subprocess
from datetime import date

import docx
import pytest
from lxml import html
from PIL import Image

from sizing.documents.pdf import Cover, Pdf, Proposal, Seller, proposal_docx, proposal_pdf
from sizing.documents.pdf.documents import proposal_html
from sizing.documents.proposal.contents import SECTIONS
from sizing.documents.proposal.offer import Demand, Option, Wording
from sizing.quote.adjustments import Adjustments, CustomLine
from sizing.quote.payments import read_schedule
from sizing.quote.pricing import quote
from tests.deployment.programs import program
from tests.documents.pdf.printed import Printed
from tests.documents.sections.samples import ADJUSTMENTS, sized, words
from tests.libreoffice import saved_by_calc

COVER = Cover(reference="UP-0042", title="Research cluster", customer="Example Labs", dated=date(2026, 3, 5))
WORDING = Wording(
    need="Train our next model by the summer.",
    tender=(Demand(asked="3.2 Redundant power supplies", given="A and B feeds", verdict="met"),),
    payments=read_schedule("30% on order\n70% on delivery"),
    warranty="Three years.",
    our_work="Deliver it",
)


def offer(name, cover=COVER, adjustments=ADJUSTMENTS, wording=WORDING, **details):
    option = Option(design=sized(name), quote=quote(sized(name), adjustments))
    return [option], cover, Proposal(revision=2, valid_until=date(2026, 4, 4), wording=wording, **details)


def with_logo():
    logo = io.BytesIO()
    Image.new("RGB", (200, 60), "teal").save(logo, "PNG")
    seller = Seller(name="Example Systems", email="sales@example.com", logo_png=logo.getvalue())
    return COVER.model_copy(update={"seller": seller})


def placed_words(pdf):
    """Each page's words, with their left and right edges and their bottom."""
    boxes = subprocess.run(
        [program("pdftotext"), "-bbox", "-", "-"], input=pdf.content, capture_output=True, check=True
    )
    return [
        [(word.text, *(float(word.get(edge)) for edge in ("xmin", "xmax", "ymax"))) for word in page]
        for page in html.fromstring(boxes.stdout.decode()).iter("page")
    ]


def test_page_one_has_all_that_the_signer_needs_and_the_rest_follows_in_order():
    summary = "We sized this together on the call. " * 41
    everything = WORDING.model_copy(update={"sections": tuple(SECTIONS)})
    options, *rest = offer("training", with_logo(), wording=everything, summary=summary)
    printed = Printed(proposal_pdf(options, *rest))
    first = printed.pages[0]
    for said in (
        "Example Systems",
        "Revision 2",
        "April 4, 2026",
        WORDING.need,
        summary.strip(),
        options[0].price,
    ):
        assert said in first
    for said in (
        "30% on order",
        "Not included: support",
        "weeks after you decide",
        "kW of power",
        "On your network",
    ):
        assert said in first
    assert len(printed.reader.pages[0].images) == 1
    assert printed.bookmarks["Contents"] == 1
    parts = [
        "Your requirements",
        "Price and payment",
        "Bill of materials",
        "Networks",
        "Own or rent",
        "Schedule",
    ]
    parts += ["Who does what", "Warranty", "Terms", "Signatures", "Facilities sheet", "The working"]
    assert [mark for mark in printed.bookmarks if mark in parts] == parts
    assert printed.has("Title passes on payment in full.")


@pytest.mark.parametrize("name", ["one_node", "serving", "box"])
def test_by_default_it_does_not_argue_against_itself(name):
    text = words(proposal_html(*offer(name)))
    for phrase in (
        "Ways to spend less",
        "Renting",
        "largest caveat",
        "box does this work",
        "also fits a desk",
    ):
        assert phrase not in text


@pytest.mark.parametrize("name", ["too_fast", "everything"])
def test_no_choice_of_sections_hides_a_blocker_or_what_the_price_leaves_out(name):
    text = words(proposal_html(*offer(name, wording=Wording(sections=()), blocker_reason="Under review.")))
    blockers = [finding.message for finding in sized(name).findings if finding.severity == "blocker"]
    assert blockers
    for said in (*blockers, "Under review.", "Not included: support", "Bill of materials", "Title passes"):
        assert said in text
    assert "Assumptions" not in text


def test_what_a_later_deadline_saves_goes_out_only_with_the_ways_to_spend_less():
    without, with_ = (
        words(proposal_html(*offer("growth", wording=Wording(sections=("compute", *more)))))
        for more in ((), ("savings",))
    )
    assert ("further week" in without, "further week" in with_) == (False, True)


@pytest.mark.server
@pytest.mark.parametrize(("name", "paper"), [("training", "letter"), ("one_node", "a4"), ("box", "letter")])
def test_no_page_is_half_empty_but_the_last_before_a_sheet_of_its_own(name, paper):
    pdf = proposal_pdf(*offer(name, COVER.model_copy(update={"paper": paper})))
    printed = Printed(pdf)
    width, height = {"letter": (612, 792), "a4": (595, 842)}[paper]
    assert {(round(page.mediabox.width), round(page.mediabox.height)) for page in printed.reader.pages} == {
        (width, height)
    }
    filled = [max(y for *_, y in page if y < height - 50) / height for page in placed_words(pdf)]
    last = printed.bookmarks["Signatures"]
    assert min(filled[:last]) > 0.6
    assert min(filled[last:]) > 0.25


@pytest.mark.server
def test_a_long_name_wraps_and_a_hebrew_one_leaves_the_figures_beside_it_in_order():
    lines = [
        CustomLine(id="long", description="W" * 120, unit_price=1),
        CustomLine(id="hebrew", description="Setup for מעבדת מחקר 111 222 days", unit_price=2),
    ]
    cover = COVER.model_copy(update={"title": "N" * 120, "customer": "C" * 120})
    options, *rest = offer("one_node", cover, Adjustments(custom_lines=lines), summary="S" * 300)
    pages = placed_words(proposal_pdf(options, *rest))
    everywhere = [word for page in pages for word in page]
    assert max(right for _, _, right, _ in everywhere) < 612 - 40
    assert options[0].price in [text for text, *_ in pages[0]]
    left = {text.strip("\u200e"): x for text, x, *_ in everywhere}
    name = max(x for text, x in left.items() if re.search("[א-ת]", text) and len(text) < 6)
    assert name < left["111"] < left["222"]


def test_the_word_file_has_real_headings_tables_and_the_drawings():
    arguments = offer("two_nodes", with_logo(), summary="<b>Bold</b> & \x0b{PAGE}")
    source, document = (
        html.fromstring(proposal_html(*arguments)),
        docx.Document(io.BytesIO(proposal_docx(*arguments))),
    )
    headings = [each.text for each in document.paragraphs if each.style.name == "Heading 1"]
    assert headings == [each.text for each in source.iter("h2") if each.text != "Contents"]
    rows = [[cell.text for cell in row.cells] for table in document.tables for row in table.rows]
    assert ["3.2 Redundant power supplies", "A and B feeds", "Met"] in rows
    assert len(document.inline_shapes) == len(source.findall(".//svg")) + 1
    assert "<b>Bold</b> & {PAGE}" in [each.text for each in document.paragraphs]


def test_the_word_file_loses_no_word_of_any_section():
    arguments = offer("growth", wording=WORDING.model_copy(update={"sections": tuple(SECTIONS)}))
    body = html.fromstring(proposal_html(*arguments)).body
    for unwritten in body.xpath(".//svg | .//nav"):
        unwritten.drop_tree()
    written = docx.Document(io.BytesIO(proposal_docx(*arguments))).element.body.xpath(".//w:t/text()")
    assert "".join("".join(written).split()) == "".join(body.text_content().split())


def test_a_launch_command_can_be_pasted_from_the_word_file():
    (launch,) = sized("one_node").workloads[0].launch
    paragraphs = docx.Document(io.BytesIO(proposal_docx(*offer("one_node")))).paragraphs
    assert launch.command in [paragraph.text for paragraph in paragraphs]


@pytest.mark.server
def test_libreoffice_opens_the_word_file(tmp_path):
    options, *rest = offer("two_nodes", COVER.model_copy(update={"paper": "a4"}))
    converted = saved_by_calc(tmp_path, {"proposal.docx": proposal_docx(options, *rest)}, "pdf")["proposal"]
    printed = Printed(Pdf(converted, 0))
    assert round(printed.reader.pages[0].mediabox.width) == 595
    assert options[0].price in printed.pages[0]
    assert "Page 2" in printed.pages[1]
