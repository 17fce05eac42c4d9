import pytest
from playwright.sync_api import expect

from tests.documents.sections.samples import REQUESTS
from upstation.projects.answers.requirement import answers_from
from upstation.projects.services.creating import create_project


def result_url(name):
    return f"/p/{create_project(answers_from(REQUESTS[name])).token}/"


def test_a_quantity_opens_to_its_working_without_javascript(new_page):
    page = new_page(java_script_enabled=False)
    page.goto(result_url("training") + "design/networks/")
    leaves = page.locator("#networks details").filter(has_text="Leaves").first
    expect(leaves.locator(".step")).to_be_hidden()
    leaves.locator("summary").press("Enter")
    expect(leaves.locator(".step")).to_contain_text("leaves: 8")


@pytest.mark.parametrize(
    ("name", "part", "width"),
    [
        ("growth", "compute", 360),
        ("weak_racks", "bill", 1280),
        ("rack_scale", "racks", 360),
        ("amd", "facilities", 360),
    ],
)
def test_with_everything_unfolded_the_page_is_accessible_and_fits(new_page, axe, name, part, width):
    page = new_page(width=width)
    assert page.goto(f"{result_url(name)}design/{part}/").ok
    page.locator(".design details").evaluate_all("all => all.forEach(details => details.open = true)")
    axe(page)
