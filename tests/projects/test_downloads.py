import csv
from io import BytesIO, StringIO

import pytest
from django.urls import reverse
from openpyxl import load_workbook
from pypdf import PdfReader

from sizing.documents.pdf import Pdf, RenderError
from tests.catalog.edits import edit_part
from upstation.accounts.models import Company
from upstation.projects.outcome import outcome_of
from upstation.projects.services.lifecycle import change


@pytest.fixture
def download(client, view_link):
    return lambda name: client.get(reverse("projects:file", args=[view_link.token, name]))


def test_a_pdf_is_rendered_again_only_when_something_on_it_changes(download, renders, edit):
    first = download("estimate.pdf").getvalue()
    assert download("estimate.pdf").getvalue() == first
    edit({"gpus": 32})
    download("estimate.pdf")
    Company.objects.create(pk=1, logo=b"another logo")
    download("estimate.pdf")
    assert len(renders) == 3


def test_renders_are_rate_limited_and_repeat_downloads_are_not(download, renders, edit, settings):
    settings.RATE_LIMITS = {**settings.RATE_LIMITS, "pdfs": (1, 60)}
    assert [download("estimate.pdf").status_code for _ in range(3)] == [200] * 3
    edit({"gpus": 32})
    refused = download("estimate.pdf")
    assert refused.status_code == 429
    assert int(refused["Retry-After"]) > 0


def test_a_failed_render_costs_only_that_request(download, monkeypatch):
    def crash(*arguments):
        raise RenderError("The PDF took too long.")

    monkeypatch.setattr("upstation.projects.downloads.estimate_pdf", crash)
    response = download("estimate.pdf")
    assert response.status_code == 503
    assert "took too long" in response.text
    assert download("bill.csv").status_code == 200


def test_unprintable_characters_are_reported_with_every_download(download, monkeypatch):
    pdf = Pdf(content=b"%PDF", pages=1, missing_characters="ᚠ")
    monkeypatch.setattr("upstation.projects.downloads.estimate_pdf", lambda *arguments: pdf)
    assert all("%E1%9A%A0" in download("estimate.pdf")["X-Pdf-Warning"] for _ in range(2))


@pytest.mark.parametrize(
    "name", ["estimate.pdf", "bill.csv", "bill.xlsx", "cables.csv", "power.csv", "netbox.zip"]
)
def test_files_are_streamed_under_a_name_that_holds_nobodys_words(download, renders, project, name):
    change(project, name='../"><b>\r\nX-Evil: 1', customer="=1+1")
    response = download(name)
    assert response.streaming
    assert response["Content-Disposition"] == f'attachment; filename="{project.number}-{name}"'


def test_the_page_and_the_spreadsheets_agree_to_the_cent(download, edit, scenario, client, view_link):
    edit({"quote.discount_pct": "3.33", "quote.tax_pct": "8.875"})
    total = outcome_of(scenario).quote.total
    assert f"${total:,.2f}" in client.get(view_link.get_absolute_url() + "design/bill/").text
    rows = csv.reader(StringIO(download("bill.csv").getvalue().decode("utf-8-sig")))
    assert str(total) in [cell for row in rows for cell in row]
    assert load_workbook(BytesIO(download("bill.xlsx").getvalue())).active.max_row > 10


def test_the_proposals_preview_is_for_staff(download, engineer_client, at, renders):
    assert download("preview.pdf").status_code == 404
    assert engineer_client.get(at("staff_file", "preview.pdf")).status_code == 200
    assert renders[0][2].draft


def test_incomplete_answers_have_no_files(download, edit):
    edit({"gpus": None})
    assert download("bill.csv").status_code == 409


def test_a_bill_says_when_its_design_cannot_be_built(engineer_client, edit, at):
    def words():
        sheet = load_workbook(BytesIO(engineer_client.get(at("staff_file", "bill.xlsx")).getvalue())).active
        return engineer_client.get(at("staff_file", "bill.csv")).getvalue().decode(), str(list(sheet.values))

    assert not any("be built" in each for each in words())
    edit({"site.rack_kw": 5})
    assert all("be built as it stands. The site gives a rack 5 kW" in each for each in words())


def test_a_drafts_pdf_names_the_parts_retired_since(download, scenario):
    def first_page():
        return PdfReader(BytesIO(download("estimate.pdf").getvalue())).pages[0].extract_text()

    assert "no longer on sale" not in first_page()
    edit_part("rack-42u", None, retired=True)
    assert "A part is no longer on sale\n42U cabinet." in first_page()
