"""What the engineer and the company add to a proposal, and that Issue freezes only what was shown."""

import io
import re
from decimal import Decimal

import docx
import openpyxl
import pytest
from django.urls import reverse

from sizing.documents.pdf import Pdf
from tests.documents.pdf.printed import Printed
from tests.documents.sections.samples import words
from tests.forms import button
from upstation.accounts.models import Company
from upstation.projects.models import Project, Proposal, Scenario
from upstation.projects.proposals.content import content_of
from upstation.projects.services.creating import duplicate_project
from upstation.projects.services.erasing import erase_details
from upstation.projects.services.issuing import IssueRefusedError, issue
from upstation.projects.services.saving import save
from upstation.projects.services.scenarios import copy_scenario, delete_scenario

EUROS = {"quote.currency": "EUR", "quote.rate.EUR": "0.921300"}


@pytest.fixture
def larger(scenario, engineer, edit):
    """Another scenario, which the first offers as option B."""
    other = copy_scenario(scenario, "Larger", engineer)
    save(other, {"gpus": 32, "quote.discount_pct": "3.00"}, base=1, author=engineer)
    edit({"quote.option.b.source": f"scenario:{other.pk}"})
    return other


@pytest.fixture
def pane(engineer_client, at):
    return lambda: engineer_client.get(at("edit_proposal"))


@pytest.fixture
def read(client, view_link):
    return lambda path="": client.get(f"{view_link.get_absolute_url()}proposals/1/{path}")


def issued_content(scenario, engineer):
    return content_of(issue(scenario, engineer).proposal)


def test_each_figure_is_the_same_in_the_page_the_pdf_the_word_file_and_the_workbook(
    larger, edit, scenario, engineer, read
):
    edit(
        EUROS
        | {
            "quote.tax_pct": "19.000",
            "quote.discount_pct": "4.50",
            "quote.lines.compute:hgx-h200.discount_pct": "1.25",
        }
    )
    edit(
        {
            "quote.custom.1.kind": "support",
            "quote.custom.1.unit_price": "999.99",
            "quote.custom.1.optional": True,
        }
    )
    content = issued_content(scenario, engineer)
    body = docx.Document(io.BytesIO(read("proposal.docx").getvalue())).element.body
    texts = {
        "page": words(
            re.sub(
                r'<div class="card.*?</div>|<section class="card.*?</section>',
                "",
                read().text,
                flags=re.DOTALL,
            )
        ),
        "pdf": Printed(Pdf(read("proposal.pdf").getvalue(), 0)).text,
        "word": " ".join(body.xpath(".//w:t/text()")),
    }
    amounts = {medium: re.findall(r"€[\d,]+\.\d\d", text) for medium, text in texts.items()}
    assert amounts["pdf"] == amounts["word"]
    assert set(amounts["page"]) == set(amounts["pdf"])
    # Powers, capacities, speeds and dates.
    figures = set(re.findall(r"[\d,.]*\d (?:kW|TB|GB/s|GB|kg|BTU/h|GPUs|weeks|racks)", texts["word"]))
    assert len(figures) > 10
    for medium in ("page", "pdf"):
        unspaced = texts[medium].replace(" ", "")
        assert [figure for figure in figures if figure.replace(" ", "") not in unspaced] == []
    for prefix, option in zip(("", "option-b-"), content.options, strict=True):
        sheet = openpyxl.load_workbook(
            io.BytesIO(read(f"{prefix}bill.xlsx").getvalue()), data_only=True
        ).worksheets[0]
        headings, *rows = sheet.iter_rows(min_row=3, values_only=True)
        quantity, price, total = map(headings.index, ("Quantity", "Unit price (EUR)", "Total (EUR)"))
        # Of the extras on offer, the documents give only the totals.
        extras = {offer.name for offer in option.quote.offers}
        rows = [row for row in rows if row[0] not in extras]
        lines = [f"{row[quantity]:,} €{row[price]:,.2f} €{row[total]:,.2f}" for row in rows if row[price]]
        assert len(lines) == len(option.quote.lines) + len(option.quote.optional_lines)
        for text in texts.values():
            assert [line for line in lines if line not in " ".join(text.replace("est.", "").split())] == []
        sums = {f"€{abs(row[total]):,.2f}" for row in rows if row[total]}
        assert option.price in sums
        assert sums <= set(amounts["pdf"])


def test_options_are_named_priced_apart_and_share_the_currency_and_terms(
    larger, edit, scenario, engineer, renders
):
    edit(
        EUROS
        | {
            "quote.option.c.source": "build:lean",
            "quote.option.b.name": "Room to grow",
            "quote.terms": "Net 9.",
        }
    )
    edit({"quote.lines.compute:hgx-h200.quantity": 5})
    first, second, lean = issued_content(scenario, engineer).options
    assert (first.name, second.name) == ("Option A: 16 × H200, standard build", "Option B: Room to grow")
    assert {(each.currency, each.quote.terms) for each in (first, second, lean)} == {("EUR", "Net 9.")}
    assert (first.quote.discount_pct, second.quote.discount_pct, lean.design.build) == (0, 3, "lean")
    assert not any(line.quantity_overridden for line in lean.quote.lines)
    assert Project.objects.get().total == first.usd_total == scenario.revisions.latest("number").total


@pytest.mark.parametrize(
    "unseen", ["option's design", "option's price", "payments", "sections", "region", "paper"]
)
def test_what_changed_elsewhere_after_the_page_was_drawn_is_not_issued(
    larger, pane, engineer_client, engineer, renders, unseen
):
    shown = button(pane(), "Issue the proposal")
    {
        "option's design": lambda: save(larger, {"site.rack_kw": 45}, base=larger.version, author=engineer),
        "option's price": lambda: save(
            larger, {"quote.discount_pct": "9.00"}, base=larger.version, author=engineer
        ),
        "payments": lambda: Company(pk=1, payments="100% in advance").save(),
        "sections": lambda: Company(pk=1, sections_left_out=[]).save(),
        "region": lambda: Company(pk=1, region="Norway").save(),
        "paper": lambda: Company(pk=1, paper="a4").save(),
    }[unseen]()
    refusal = shown.press(engineer_client)
    assert (refusal.status_code, Proposal.objects.count()) == (409, 0)
    assert button(refusal, "Issue the proposal").press(engineer_client).status_code == 302


def test_a_preview_follows_an_options_scenario(larger, engineer_client, engineer, at, renders):
    def preview():
        return engineer_client.get(at("staff_file", "preview.pdf")).getvalue()

    first = preview()
    assert preview() == first
    save(larger, {"gpus": 64}, base=larger.version, author=engineer)
    assert preview() != first


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("deleted", "has been deleted"),
        ("foreign", "has been deleted"),
        ("empty", "no design yet"),
        ("same", "same bill"),
        ("rate", "how many CHF"),
        ("blocked", "has a blocker"),
    ],
)
def test_a_proposal_that_cannot_be_offered_says_why(
    larger, edit, scenario, engineer, pane, renders, fault, cause
):
    {
        "deleted": lambda: delete_scenario(larger, base=larger.version),
        "foreign": lambda: edit(
            {"quote.option.b.source": f"scenario:{duplicate_project(scenario.project, engineer).main_id}"}
        ),
        "empty": lambda: save(larger, {"gpus": None}, base=larger.version, author=engineer),
        "same": lambda: edit({"quote.option.c.source": f"scenario:{larger.pk}"}),
        "rate": lambda: edit(EUROS | {"quote.currency": "CHF"}),
        "blocked": lambda: save(larger, {"site.rack_kw": 5}, base=larger.version, author=engineer),
    }[fault]()
    assert ("Why issue it with a blocker?" if fault == "blocked" else cause) in pane().text
    with pytest.raises(IssueRefusedError, match=cause):
        issue(scenario, engineer)


def test_the_engineers_words_and_ticks_go_over_the_companys(post_live, scenario, engineer, renders, read):
    Company(
        pk=1,
        region="Germany",
        warranty="Two years.",
        payments="100% on delivery",
        sections_left_out=["networks"],
    ).save()
    post_live({"add:quote.tender.0a": "open"}, "proposal")
    typed = {"quote.with_networks": "yes", "quote.with_savings": "", "quote.payments": "25% now\n75% later"}
    assert post_live(typed | {"quote.tender.0a.asked": "<i>ISO 27001</i>"}, "proposal")["errors"] == {}
    issue(Scenario.objects.get(), engineer)
    Company(pk=1, warranty="None at all.").save()
    page = read().text
    for said in (
        "Region: Germany.",
        "Two years.",
        "25% now",
        'id="networks"',
        "&lt;i&gt;ISO 27001",
        "To confirm",
    ):
        assert said in page
    for unsaid in ("continental", "100% on delivery", "Ways to spend less"):
        assert unsaid not in page


@pytest.mark.parametrize(
    ("key", "typed", "cause"),
    [
        ("quote.payments", "60% now", "add up to 60%"),
        ("quote.rate.EUR", "0", "above 0"),
        ("quote.rate.CAD", "1,375", "Write 1375 or 1.375"),
        ("quote.rate.XYZ", "2", "no such field"),
        ("quote.currency", "DEM", "Choose one"),
        ("quote.option.b.source", "build:gold", "Choose one"),
    ],
)
def test_a_bad_entry_is_refused_beside_its_field(post_live, stored, key, typed, cause):
    assert cause in post_live({key: typed}, "proposal")["errors"][key]
    assert key not in stored()


def test_a_rate_is_kept_to_its_last_decimal(post_live, stored, pane):
    post_live({"quote.currency": "KWD", "quote.rate.KWD": "0.307125"}, "proposal")
    assert Decimal(stored()["quote.rate.KWD"]) == Decimal("0.307125")
    assert 'value="0.307125"' in pane().text


def test_a_missing_glyph_is_told_before_anything_is_issued(pane, engineer_client, renders, monkeypatch):
    monkeypatch.setattr("upstation.projects.proposals.content.proposal_pdf", lambda *_: Pdf(b"%PDF", 1, "ꙮ"))
    warned = button(pane(), "Issue the proposal").press(engineer_client)
    assert "no font on the server has them: ꙮ" in warned.text
    again = button(warned, "Issue the proposal")
    assert (again.press(engineer_client).status_code, Proposal.objects.count()) == (422, 0)
    assert again.press(engineer_client, {"boxes": "A66E"}).status_code == 302


def test_words_about_a_customer_are_erased_with_them_and_are_not_copied(edit, project, engineer, stored):
    edit(
        {
            "quote.need": "Secret",
            "quote.tender.1.kind": "met",
            "quote.tender.1.asked": "Secret",
            "quote.option.a.name": "Secret",
        }
    )
    assert "Secret" not in str(duplicate_project(project, engineer).scenario.fields)
    erase_details(project)
    assert "Secret" not in str([stored(), *(each.fields for each in project.scenario.revisions.all())])


def test_the_company_sets_its_templates_and_sections(administrator_client):
    address = reverse("accounts:company")
    form = {
        "name": "Racks",
        "region": "Germany",
        "validity_days": 14,
        "currency": "EUR",
        "paper": "a4",
        "sections": ["savings"],
    }
    assert "add up to 30%" in administrator_client.post(address, form | {"payments": "30% now"}).text
    administrator_client.post(address, form | {"payments": "100% now"})
    company = Company.current()
    assert (company.currency, company.paper, company.payments) == ("EUR", "a4", "100% now")
    assert "networks" in company.sections_left_out
    assert "savings" not in company.sections_left_out
