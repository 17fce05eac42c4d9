import pytest
from playwright.sync_api import expect

from upstation.catalog.models import Part


def test_import_a_price_list_answer_its_question_and_undo_it(new_page, administrator, axe):
    page = new_page(administrator)
    page.goto("/staff/catalog/import/")
    file = {"name": "list.csv", "mimeType": "text/csv", "buffer": b"SKU;Price\nrack-42u;9.500\nother;1\n"}
    page.get_by_label("CSV file or Excel workbook").set_input_files(file)
    page.get_by_role("button", name="Preview the changes").click()
    page.get_by_label("Decimal comma").check()
    page.get_by_label("Leave out the rows").check()
    axe(page)
    page.get_by_role("button", name="Preview again").click()
    expect(page.get_by_text("1 price moves by more than half")).to_be_visible()
    axe(page)
    listed = Part.objects.get(sku="rack-42u").price
    page.get_by_role("button", name="Apply 1 change").click()
    page.get_by_role("link", name="Review or undo").click()
    assert Part.objects.get(sku="rack-42u").price == 9500
    page.get_by_role("button", name="Undo this change").click()
    expect(page.get_by_role("status")).to_contain_text("Undid version")
    assert Part.objects.get(sku="rack-42u").price == listed


@pytest.mark.parametrize(
    "path",
    ["/catalog/gpu/", "/sizing/", "/builds/", "/staff/catalog/", "/admin/catalog/part/add/?kind=gpu_server"],
)
def test_pages_are_accessible_on_a_phone(new_page, administrator, axe, path):
    page = new_page(administrator, width=360)
    assert page.goto(path).ok
    axe(page)
