"""From the home page to the PDF, as a customer goes."""

import re
import subprocess

import pytest
from playwright.sync_api import expect

from sizing.engine.common.words import dollars
from upstation.projects.access import by_link
from upstation.projects.models import Link, Project
from upstation.projects.outcome import outcome_of
from upstation.projects.services.links import ensure_link


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def choose_model(page, name, precision):
    page.goto("/")
    page.get_by_role("link", name="New estimate").click()
    search = page.get_by_label("Search by name")
    search.fill(name)
    search.press("Enter")
    expect(page.locator("#matches li")).to_have_count(1)
    page.get_by_role("button", name=f"Add {name}").click()
    page.get_by_role("radio", name=re.compile(f"^{precision}")).check()


def serve_chat(page, name, precision, users):
    choose_model(page, name, precision)
    press(page, "Continue")
    press(page, "Continue")
    page.get_by_role("radio", name="Chat").check()
    page.get_by_label("Requests at once").fill(users)
    press(page, "Continue")
    press(page, "Continue")


def train_on_256_h200s(page):
    choose_model(page, "Llama 3.1 70B", "BF16")
    page.get_by_text("I already know my GPU count").click()
    page.get_by_label("Number of GPUs").fill("256")
    page.get_by_label("GPU", exact=True).select_option("h200")
    press(page, "Continue")
    page.get_by_role("checkbox", name="Training Train one like it").check()
    page.get_by_role("checkbox", name="Inference").uncheck()
    press(page, "Continue")
    expect(page.get_by_role("heading", level=1)).to_contain_text("eighteen months")
    press(page, "Continue")


def finish(page):
    """The design, once its page and its PDF are seen to agree with it; and the PDF's text."""
    page.get_by_role("link", name="See the design").click()
    with page.expect_download(timeout=120_000) as download:
        page.get_by_role("link", name="Download the PDF").click()
    assert download.value.suggested_filename.endswith(".pdf")
    pdf = subprocess.run(
        ["pdftotext", download.value.path(), "-"], capture_output=True, check=True, text=True
    )
    printed = " ".join(pdf.stdout.split())
    design = outcome_of(by_link(page.url.split("/")[4]).scenario).design
    for said in (design.summary, dollars(design.bom.total)):
        expect(page.locator("main")).to_contain_text(said)
        assert said in printed
    assert pdf.stdout.count("\f") <= 10
    return design, printed


def test_a_small_chat_model_gets_one_pcie_node(page):
    serve_chat(page, "Llama 3.1 8B", "FP8", "50")
    design, _ = finish(page)
    assert [(pool.platform, pool.nodes) for pool in design.pools] == [("rtx-pro-6000-server", 1)]
    assert (design.buildable, design.networks.gpu_fabric, design.storage) == (True, None, None)
    assert (design.workloads[0].precision, design.workloads[0].concurrent_requests) == ("fp8", 50)


def test_a_70b_chat_model_gets_hgx_even_without_scripts(new_page):
    page = new_page(java_script_enabled=False)
    serve_chat(page, "Llama 3.1 70B", "BF16", "500")
    design, _ = finish(page)
    assert design.buildable
    assert [pool.hgx for pool in design.pools] == [True]
    assert design.workloads[0].concurrent_requests == 500


def test_training_on_256_h200s(page):
    train_on_256_h200s(page)
    design, _ = finish(page)
    fabric = design.networks.gpu_fabric
    assert (design.headline.nodes, fabric.leaves, fabric.spines, design.management_nodes) == (32, 8, 4, 3)
    assert design.buildable
    assert design.storage.nodes > 0


def test_the_same_in_a_hall_of_8_kw_racks_cannot_be_built(new_page):
    page = new_page(width=360)
    train_on_256_h200s(page)
    page.get_by_role("link", name="Change Power for one rack").click()
    page.get_by_label("Power for one rack").fill("8 kW")
    expect(page.locator("#estimate")).to_contain_text("Can’t be built")
    press(page, "Save")
    design, printed = finish(page)
    blocker = design.findings[0]
    assert not design.buildable
    assert "8 kW" in blocker.message
    assert "coloc" in blocker.remedy.lower()
    for change in blocker.changes:
        expect(page.locator("#decision").get_by_role("button", name=change.label)).to_be_visible()
    assert blocker.remedy[:40] in printed


def test_the_estimate_follows_typing_and_back_and_reload_keep_it(page):
    choose_model(page, "Llama 3.1 70B", "BF16")
    press(page, "Continue")
    press(page, "Continue")
    page.get_by_role("radio", name="Documents and RAG").check()
    expect(page.get_by_label("Prompt length")).to_have_attribute("placeholder", "6,000")
    people = page.get_by_label("people with access")
    people.press_sequentially("20,000 staff", delay=60)
    # 20,000 people x 0.9 an hour / 3,600 x a burst of 1.5.
    expect(page.locator(".sized-for")).to_contain_text("7.5 requests a second")
    expect(page.locator("#estimate-news")).to_contain_text(re.compile(r"Estimate: \d+ GPUs"))
    expect(people).to_be_focused()
    page.reload()
    expect(people).to_have_value("20,000")
    people.fill("1.000")
    expect(people).to_have_accessible_description(re.compile("could be read two ways"))
    people.fill("4k")
    people.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text("eighteen months")
    page.go_back()
    expect(people).to_have_value(re.compile("4,000|4k"))
    expect(page.get_by_role("radio", name="Documents and RAG")).to_be_checked()


def test_back_to_the_first_page_opens_the_same_estimate(page):
    page.goto("/start/")
    page.get_by_text("I already know my GPU count").click()
    page.get_by_label("Number of GPUs").fill("64")
    press(page, "Continue")
    page.wait_for_url("**/growth/")
    project = page.url.removesuffix("growth/")
    page.go_back(wait_until="commit")
    expect(page).to_have_url(project + "models/")
    expect(page.get_by_label("Number of GPUs")).to_have_value("64")
    page.get_by_role("link", name="New estimate").click()
    expect(page.get_by_label("Number of GPUs")).to_have_value("")


def test_the_keyboard_is_enough(page):
    def tab_to(target):
        expect(target).to_be_visible()
        for _ in range(40):
            page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return
        pytest.fail(f"Tab never reached {target}")

    page.goto("/start/")
    tab_to(page.get_by_label("Search by name"))
    page.keyboard.type("phi")
    expect(page.locator("#matches li")).to_have_count(1)
    tab_to(page.get_by_role("button", name="Add Phi-4"))
    page.keyboard.press("Enter")
    tab_to(page.get_by_role("radio", name="Not sure"))
    page.keyboard.press("ArrowDown")
    for title in ("work divide", "How busy", "eighteen months", "Check your answers"):
        tab_to(page.get_by_role("button", name="Continue"))
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", level=1)).to_contain_text(title)
    tab_to(page.get_by_role("link", name="See the design"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Download the PDF")).to_be_visible()


@pytest.mark.parametrize("width", [360, 1280])
def test_every_page_is_accessible(new_page, axe, width):
    page = new_page(width=width)
    page.goto("/start/?build=team-assistant")
    axe(page)
    page.goto("/start/")
    press(page, "Continue")
    expect(page.get_by_role("alert").first).to_be_focused()
    axe(page)
    page.get_by_role("button", name="Add Llama 3.1 8B").click()
    axe(page)
    press(page, "Continue")
    page.get_by_role("checkbox", name="Fine-tuning").check()
    for title in ("work divide", "How busy", "eighteen months"):
        expect(page.get_by_role("heading", level=1)).to_contain_text(title)
        axe(page)
        press(page, "Continue")
    page.wait_for_url("**/check/")
    project = page.url.removesuffix("check/")
    for path in ("check/", "details/site/", ""):
        page.goto(project + path)
        axe(page)
    page.goto(project + "questions/growth/")
    page.get_by_role("radio", name="beside a desk").check()
    press(page, "Continue")
    expect(page.get_by_label("The outlet in the room")).to_be_visible()
    axe(page)
    page.goto(f"/p/{ensure_link(Project.objects.get(), Link.Kind.VIEW).token}/check/")
    expect(page.get_by_text("This link only shows the design")).to_be_visible()
    axe(page)
