from decimal import Decimal

import pytest
from playwright.sync_api import expect

from tests.catalog.edits import edit_part
from tests.projects.editor.screens import LIVE, field, saved
from upstation.projects.models import Proposal
from upstation.projects.services.creating import create_project
from upstation.projects.services.issuing import issue
from upstation.projects.services.scenarios import copy_scenario


def test_two_engineers_edit_at_once_and_nothing_is_lost(open_editor, colleague, stored):
    first, second = open_editor(), open_editor(colleague)
    field(first, "gpus").fill("")
    field(second, "budget_usd").focus()
    for mine, theirs in zip("128", "20M", strict=True):
        first.keyboard.type(mine)
        second.keyboard.type(theirs)
    expect(field(first, "budget_usd")).to_have_value("20,000,000")
    expect(field(second, "gpus")).to_have_value("128")
    assert (stored()["gpus"], stored()["budget_usd"]) == (128, 20_000_000)

    for mine, theirs, choice, kept in [("256", "64", "Keep mine", 256), ("8", "32", "Use theirs", 32)]:
        first.context.set_offline(True)
        field(first, "gpus").fill(mine)
        field(second, "gpus").fill(theirs)
        saved(second)
        first.context.set_offline(False)
        expect(first.locator("#id_gpus_error")).to_contain_text(
            f"Second Engineer changed this to {theirs} GPUs first"
        )
        expect(first.locator("#save-state")).to_have_text("Not saved")
        expect(field(first, "gpus")).to_have_value(mine)
        assert stored()["gpus"] == int(theirs)
        first.get_by_role("button", name=choice).click()
        saved(first)
        assert (stored()["gpus"], field(first, "gpus").input_value()) == (kept, str(kept))
        expect(field(second, "gpus")).to_have_value(str(kept))


def test_typing_over_a_slow_connection_keeps_the_focus_and_every_keystroke(open_editor, stored):
    page = open_editor()
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    slow = {"offline": False, "latency": 700, "downloadThroughput": 50_000, "uploadThroughput": 20_000}
    network.send("Network.emulateNetworkConditions", slow)
    field(page, "gpus").fill("")
    page.keyboard.type("1,024", delay=400)
    expect(field(page, "gpus")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.type("$90 million", delay=250)
    saved(page)
    expect(field(page, "budget_usd")).to_be_focused()
    expect(field(page, "budget_usd")).to_have_value("$90 million")
    expect(page.locator("#figures")).to_contain_text("1,024")
    assert (stored()["gpus"], stored()["budget_usd"]) == (1024, 90_000_000)


def test_a_failed_save_says_so_until_a_retry_lands(open_editor, stored):
    page = open_editor()
    page.context.set_offline(True)
    field(page, "gpus").fill("32")
    expect(page.locator("#save-state")).to_have_text("Not saved")
    page.route(LIVE, lambda route: route.fulfill(status=503, headers={"X-Failure": "Disk%20full"}))
    with page.expect_response(lambda response: response.status == 503):
        page.context.set_offline(False)
    expect(page.get_by_role("alert")).to_contain_text("Disk full. What you typed is kept here, and is being")
    assert stored()["gpus"] == 16
    page.unroute(LIVE)
    saved(page)
    assert stored()["gpus"] == 32
    expect(page.locator("#announcements")).to_contain_text("+16 GPUs, +2 nodes")


def test_leaving_straight_after_typing_saves_first(open_editor, stored):
    page = open_editor()
    field(page, "gpus").fill("32")
    page.get_by_role("link", name="History").click()
    expect(page.locator(".history")).to_contain_text("32 GPUs")


def test_a_workload_is_added_sized_and_removed(open_editor, stored):
    page, before = open_editor(), stored()
    page.get_by_role("button", name="Inference", exact=True).click()
    model = page.get_by_label("Model", exact=True)
    expect(model).to_be_focused()
    model.select_option("llama-3.1-8b")
    expect(page.locator("#brief table")).to_contain_text("Llama 3.1 8B")
    expect(model).to_be_focused()
    page.get_by_role("button", name="Remove Inference").click()
    expect(model).to_have_count(0)
    assert stored() == before


def test_the_customers_view_follows(open_editor, new_page, view_link):
    page, customer = open_editor(), new_page()
    customer.clock.install()
    customer.goto(view_link.get_absolute_url() + "design/compute/")
    customer.wait_for_selector("#announcements", state="attached")
    unfolded = customer.locator("#followed details:visible").first
    unfolded.locator("summary").first.click()
    # The customer's clock stands still, and is then given the two seconds that are promised.
    customer.clock.pause_at(customer.evaluate("Date.now() / 1000 + 60"))
    field(page, "gpus").fill("64")
    saved(page)
    customer.clock.run_for(2000)
    expect(customer.locator(".headline .stat").first).to_contain_text("64")
    expect(customer.locator("#announcements")).to_contain_text("64")
    expect(unfolded).to_have_attribute("open", "")


def test_pricing_moves_the_total_and_keeps_margin_folded_away(open_editor, project):
    edit_part("hgx-h200", None, cost="271828.00")
    page = open_editor(pane="pricing")
    page.get_by_role("button", name="Support").click()
    expect(page.get_by_label("Description: Custom item")).to_be_focused()
    page.keyboard.type("Three years on site", delay=60)
    page.get_by_label("Unit price: Three years on site").fill("10k")
    expect(page.locator("#total")).to_have_text(f"${project.total + Decimal(10_000):,.2f}")
    assert "271,828" not in page.content()
    page.get_by_text("Cost and margin").click()
    page.get_by_label("Unit cost: Three years on site").fill("7,500")
    expect(page.locator("#margin")).to_contain_text("$2,500.00")
    page.get_by_text("Cost and margin").click()
    expect(page.locator("#margin")).not_to_contain_text("271,828")


def test_issue_change_prices_and_download_again_gives_the_same_bytes(open_editor, at):
    def download():
        with page.expect_download() as started:
            page.get_by_role("link", name="Download the PDF").click()
        return started.value.path().read_bytes()

    page = open_editor(pane="proposal")
    page.get_by_label("Summary").fill("Two servers now, with room to grow.")
    saved(page)
    page.get_by_role("button", name="Issue the proposal").dblclick(timeout=120_000)
    expect(page.get_by_text("Two servers now, with room to grow.")).to_be_visible(timeout=120_000)
    address, first = page.url, download()

    edit_part("hgx-h200", None, price="400000.00")
    page.goto(at("reprice"))
    page.get_by_role("button", name="Reprice the draft").click()
    page.get_by_role("link", name="Pricing", exact=True).click()
    page.get_by_label("Discount on the proposal").fill("12")
    expect(page.locator("#totals")).to_contain_text("Discount, 12%")
    page.goto(address)
    assert first.startswith(b"%PDF")
    assert download() == first
    assert Proposal.objects.count() == 1


@pytest.mark.parametrize("width", [1280, 360])
def test_every_page_passes_axe(new_page, administrator, axe, at, edit, scenario, edit_link, issued, width):
    edit(
        {
            "workloads.1.kind": "inference",
            "workloads.1.model": "llama-3.1-8b",
            "quote.custom.1.kind": "support",
        }
    )
    issue(scenario, administrator)
    copy_scenario(scenario, "Second", administrator)
    edit_part("hgx-h200", None, price="400000.00")
    staff, customer = scenario.project.get_absolute_url(), edit_link.get_absolute_url()
    page = new_page(administrator, width=width)
    for address in [
        *map(at, ["edit_design", "edit_pricing", "edit_proposal", "scenarios", "history", "reprice"]),
        *(staff + path for path in ["../", "about/", "erase/", "proposals/1/", "proposals/compare/"]),
        customer + "share/",
        create_project({"gpus": 8}).get_absolute_url() + "quote/",
    ]:
        page.goto(address)
        axe(page)


def test_the_unfolded_parts_and_a_refusal_pass_axe(open_editor, axe, edit):
    edit(
        {
            "workloads.1.kind": "inference",
            "workloads.1.model": "llama-3.1-8b",
            "quote.custom.1.kind": "support",
        }
    )
    page = open_editor()
    page.get_by_text("The whole design").click()
    expect(page.locator("#full-design .design")).to_be_visible()
    field(page, "gpus").fill("lots")
    expect(page.locator("#id_gpus_error")).to_contain_text("number")
    axe(page)
    page = open_editor(pane="pricing")
    page.get_by_text("Cost and margin").click()
    expect(page.locator("#margin table")).to_be_visible()
    axe(page)
