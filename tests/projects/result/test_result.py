import pytest
from playwright.sync_api import expect

from tests.catalog.edits import edit_part
from tools.benchmark.tenfold import VARIANTS, variant, with_own_gpu
from upstation.catalog import changes
from upstation.catalog.changes import Change, read_records
from upstation.catalog.versions import current_version
from upstation.projects.access import by_link
from upstation.projects.answers.requirement import answers_from
from upstation.projects.models import Link
from upstation.projects.services.creating import create_project
from upstation.projects.services.links import ensure_link
from upstation.projects.services.saving import save

CHAT = {"workloads": [{"model": "llama-3.1-8b", "precision": "fp8", "concurrent_requests": 50}]}


@pytest.fixture
def link(db):
    return create_project(answers_from(CHAT))


def url_of(link):
    return f"/p/{link.token}/"


def read_only(link):
    return ensure_link(link.project, Link.Kind.VIEW)


def test_the_page_offers_the_three_next_steps(client, link):
    text = client.get(url_of(link)).text
    assert all(call in text for call in ("Download the PDF", "Change an answer", "Ask for a quote"))


def test_a_read_only_link_shows_the_design_and_edits_nothing(client, link):
    url = url_of(read_only(link))
    text = client.get(url).text
    assert "Download the PDF" in text
    assert not any(word in text for word in (link.token, "Change an answer", "adopt-form", "/details/"))
    for path in ("adopt/", "answer/", "undo/", "questions/models/", "details/site/"):
        assert client.post(url + path).status_code == 403


def test_incomplete_answers_lead_back_to_the_questions(client, db):
    assert "Finish the answers" in client.get(url_of(create_project())).text


@pytest.mark.parametrize(
    ("column", "deployment", "platform"), [("box", "workstation", None), ("h200", "cluster", "h200")]
)
def test_one_click_adopts_another_column(client, link, column, deployment, platform):
    page = client.post(url_of(link) + "adopt/", {"adopt": column, "version": 1}, follow=True)
    design = page.context["design"]
    assert design.deployment == deployment
    assert platform in (None, design.pools[0].platform)
    assert "Undo" in page.text


@pytest.mark.parametrize("sent", [{"adopt": "h200", "version": 0}, {"adopt": "rent", "version": 1}, {}])
def test_a_stale_or_unknown_column_changes_nothing(client, link, sent):
    assert "This is the latest" in client.post(url_of(link) + "adopt/", sent, follow=True).text
    assert by_link(link.token).scenario.version == 1


def test_a_retired_part_is_pointed_out_and_keeps_its_price(client, link):
    before = client.get(url_of(link))
    assert "no longer on sale" not in before.text
    edit_part(before.context["design"].pools[0].server, None, retired=True)
    after = client.get(url_of(link))
    assert "no longer on sale" in after.text
    assert after.context["design"].bom == before.context["design"].bom


def test_markup_in_a_name_stays_text(client, db):
    name = "<img src=x onerror=alert(1)>"
    link = create_project(answers_from({"workloads": [{"model": "phi-4", "name": name}]}), name=name)
    for path in ("", "check/", "questions/split/", "questions/load/", "details/workload-0001/"):
        text = client.get(url_of(link) + path).text
        assert "&lt;img src=x" in text
        assert name not in text


def test_an_open_page_follows_an_edit_and_announces_it(page):
    link = create_project(answers_from({"gpus": 16}))
    page.goto(url_of(read_only(link)))
    save(by_link(link.token).scenario, {"gpus": 64}, base=1)
    expect(page.locator("#announcements")).to_contain_text("64 GPUs, 8 nodes")
    expect(page.locator(".recommendation")).to_contain_text("64")


def test_a_slow_pdf_shows_progress_and_a_refusal_its_cause(page, settings):
    settings.RATE_LIMITS = {**settings.RATE_LIMITS, "pdfs": (0, 60)}
    held = []
    page.route("**/estimate.pdf", lambda route, _request: held.append(route))
    page.goto(url_of(create_project(answers_from(CHAT))))
    page.get_by_role("link", name="Download the PDF").click()
    expect(page.locator("#download-status")).to_contain_text("Preparing your PDF")
    held[0].continue_()
    expect(page.locator("#download-status")).to_contain_text("Too many requests. Try again in a minute")


def test_of_many_platforms_the_page_compares_five_and_links_to_the_rest(client, db):
    current_version()
    records = read_records()
    gpu, server = (
        next(part for part in records["part"].values() if part.get(name) == "h200") for name in ("sku", "gpu")
    )
    added = [new for n in VARIANTS for new in (variant(gpu, n), with_own_gpu(variant(server, n), n))]
    changes.save([Change("part", new["sku"], None, new) for new in added], None, "Nine more")
    link = create_project(answers_from(CHAT))
    url = url_of(link) + "design/alternatives/"
    short, whole = client.get(url), client.get(url, {"platforms": "all"})
    assert len(short.context["design"].alternatives) == 5
    assert f"Compare {len(whole.context['design'].alternatives) - 5} more platforms" in short.text
    assert "more platform" not in whole.text
    client.post(f"{url_of(link)}adopt/", {"adopt": "b300", "version": 1})
    assert by_link(link.token).scenario.answers["platform"] == "b300"


def test_opening_a_project_reads_neither_its_catalog_nor_the_import_that_made_it(link):
    assert by_link(link.token).scenario.catalog_version.get_deferred_fields() == {"snapshot", "changes"}
