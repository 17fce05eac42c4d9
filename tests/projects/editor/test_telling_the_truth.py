"""In Chromium: the editor shows what is stored, or says that it doesn't."""

from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from tests.projects.editor.screens import LIVE, field, saved, says
from upstation.projects.commercials import CUSTOM, items_under
from upstation.projects.models import Proposal
from upstation.projects.proposals.content import content_of
from upstation.projects.services.details import edit_project
from upstation.projects.services.scenarios import copy_scenario, delete_scenario

SERVERS = "quote.lines.compute:hgx-h200"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_field_with_the_caret_follows_a_colleague_and_issue_freezes_nothing_unseen(
    open_editor, edit, renders
):
    page = open_editor(pane="proposal")
    field(page, "quote.terms").fill("Net 30.")
    saved(page)
    edit({"quote.terms": "Net 90."})
    expect(field(page, "quote.terms")).to_have_value("Net 90.")
    expect(field(page, "quote.terms")).to_be_focused()

    # The press waits for a keystroke to be saved, and the reply brings a colleague's change.
    held = []
    page.route(LIVE, lambda route, _: held.append(route))
    with page.expect_request(lambda request: request.method == "POST"):
        field(page, "quote.summary").fill("Two servers.")
    press(page, "Issue the proposal")
    edit({"quote.terms": "Net 180."})
    held[-1].continue_()
    expect(page.locator("#issue-progress")).to_contain_text("the draft has just changed")
    assert not Proposal.objects.exists()
    press(page, "Issue the proposal")
    expect(page.get_by_text("revision 1 is issued")).to_be_visible()
    assert content_of(Proposal.objects.get()).quote.terms == "Net 180."


def test_use_theirs_shows_theirs_even_if_the_caret_never_leaves_the_field(open_editor, edit):
    page = open_editor()
    page.context.set_offline(True)
    field(page, "gpus").fill("8")
    edit({"gpus": 32})
    page.context.set_offline(False)
    page.get_by_role("button", name="Use theirs").dispatch_event("click")
    saved(page)
    expect(field(page, "gpus")).to_have_value("32")


def test_a_signed_out_editor_says_so_and_issues_after_signing_in_again(
    open_editor, engineer, password, renders
):
    page = open_editor(pane="proposal")
    Session.objects.all().delete()
    says(page, "Out of date")
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Sign in, in a new tab").click()
    field(opened.value, "login").fill(engineer.email)
    field(opened.value, "password").fill(password)
    press(opened.value, "Sign in")
    saved(page)
    press(page, "Issue the proposal")
    expect(page.get_by_text("revision 1 is issued")).to_be_visible()


def test_the_editor_follows_its_project_until_its_scenario_is_deleted(
    open_editor, scenario, project, colleague
):
    side, page = copy_scenario(scenario, "Side", colleague), open_editor()
    page.goto(side.get_absolute_url())
    edit_project(project, {"owner": colleague}, colleague)
    expect(page.locator("#heading")).to_contain_text("Second Engineer")
    expect(page.get_by_role("button", name="Take over")).to_have_count(0)
    edit_project(project, {"owner": None}, colleague)
    press(page, "Take over")
    expect(page.get_by_text("It is yours")).to_be_visible()
    assert page.url.endswith(side.get_absolute_url())
    delete_scenario(side, base=1)
    says(page, "Out of date")
    expect(page.get_by_role("alert")).to_contain_text("has been deleted")


def test_what_is_done_offline_all_arrives_and_a_reset_spares_a_later_price(open_editor, edit, stored):
    edit({f"{SERVERS}.discount_pct": "5.00"})
    page = open_editor(pane="pricing")
    page.context.set_offline(True)
    for kind in ("Support", "Freight", "Support"):
        press(page, kind)
    page.get_by_role("button", name="Reset").click()
    edit({f"{SERVERS}.unit_price": "300000.00"})
    page.context.set_offline(False)
    expect(page.get_by_role("alert")).to_contain_text("to $300,000.00 first")
    assert [line["kind"] for line in items_under(CUSTOM, stored()).values()] == [
        "support",
        "freight",
        "support",
    ]
    assert stored()[f"{SERVERS}.unit_price"] == "300000.00"
    press(page, "Do it anyway")
    saved(page)
    expect(field(page, f"{SERVERS}.unit_price")).to_have_value("")
    page.get_by_role("button", name="Freight", exact=True).dblclick()
    saved(page)
    assert len(items_under(CUSTOM, stored())) == 4


def test_a_save_whose_reply_was_lost_is_not_reported_as_unsaved(open_editor, edit, stored):
    def lose_the_reply(route):
        if route.request.method == "POST":
            route.fetch()
        route.abort()

    page = open_editor()
    page.route(LIVE, lose_the_reply)
    with page.expect_event("requestfailed", lambda request: request.method == "POST"):
        field(page, "gpus").fill("32")
    assert stored()["gpus"] == 32
    edit({"gpus": 64})
    page.unroute(LIVE)
    saved(page)
    assert (stored()["gpus"], field(page, "gpus").input_value()) == (64, "64")


def test_a_value_on_the_way_to_a_refused_one_leaves_the_total(open_editor):
    page = open_editor(pane="pricing")
    field(page, "quote.discount_pct").fill("5")
    saved(page)
    field(page, "quote.discount_pct").fill("12")
    expect(page.locator("#totals")).to_contain_text("Discount, 12%")
    page.keyboard.type("x")
    expect(page.locator("#totals")).to_contain_text("It stays at 5% for now")
    expect(page.locator("#totals")).to_contain_text("Discount, 5%")
    page.keyboard.press("Backspace")
    page.keyboard.type(".5")
    expect(page.locator("#totals")).to_contain_text("Discount, 12.5%")
    saved(page)


def test_an_error_in_a_folded_section_is_pointed_to(open_editor):
    page = open_editor()
    field(page, "gpus").fill("lots")
    page.locator("#section-hardware > summary").click()
    expect(page.get_by_role("alert")).to_contain_text("Number of GPUs: ")
    page.get_by_role("link", name="Show it").click()
    expect(field(page, "gpus")).to_be_focused()
    expect(page.locator("#save-alert")).to_be_hidden()


def test_the_customers_page_keeps_its_place_while_a_workload_is_incomplete(new_page, view_link, edit):
    page = new_page()
    page.goto(view_link.get_absolute_url() + "design/bill/")
    page.wait_for_selector("#announcements", state="attached")
    page.locator("#bill").evaluate("bill => bill.scrollIntoView({behavior: 'instant'})")
    place = page.locator("#bill").bounding_box()
    edit({"workloads.1.kind": "inference"})
    expect(page.get_by_text("This is the last complete design")).to_be_in_viewport(timeout=30_000)
    assert abs(page.locator("#bill").bounding_box()["y"] - place["y"]) < 2
