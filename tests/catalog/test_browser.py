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


def test_match_a_suppliers_columns_once(new_page, administrator, axe):
    page = new_page(administrator, width=360)

    def preview(price):
        rows = f"Artikelnummer;Bezeichnung;Preis\nMCX75310AAS-NEAT;Karte;{price}\nX-1;Kabel;5,50\n;Summe;9\n"
        page.goto("/staff/catalog/import/")
        file = {"name": "liste.csv", "mimeType": "text/csv", "buffer": rows.encode()}
        page.get_by_label("CSV file or Excel workbook").set_input_files(file)
        page.get_by_role("button", name="Preview the changes").click()

    def apply():
        page.get_by_label("Leave out the rows").check()
        page.get_by_role("button", name="Preview again").click()
        expect(page.get_by_text("Row 4 is a total")).to_be_visible()
        page.get_by_role("button", name="Apply 1 change").click()
        expect(page.get_by_role("link", name="Review or undo")).to_be_visible()
        return Part.objects.get(sku="cx7-400").cost

    preview("1.600,00")
    expect(page.get_by_label("Artikelnummer")).to_have_value("artikelnummer=sku")
    axe(page)
    page.get_by_label("Preis").select_option(label="Cost (USD)")
    page.get_by_role("button", name="Preview with these columns").click()
    assert apply() == 1600
    preview("1.500,00")
    expect(page.get_by_text("“Preis” is the cost")).to_be_visible()
    assert apply() == 1500


def test_confirm_an_unlikely_figure(new_page, administrator, axe):
    page = new_page(administrator)
    page.goto("/admin/catalog/part/?q=hgx-b300")
    page.get_by_role("link", name="8x B300 HGX server", exact=True).click()
    page.get_by_role("textbox", name="Power supply rating").fill("6.6")
    page.get_by_role("button", name="Save").click()
    axe(page)
    page.get_by_label("6.6 may be in another unit").check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("link", name="Review or undo")).to_be_visible()


@pytest.mark.parametrize(
    "path",
    ["/catalog/gpu/", "/sizing/", "/builds/", "/staff/catalog/", "/admin/catalog/part/add/?kind=gpu_server"],
)
def test_pages_are_accessible_on_a_phone(new_page, administrator, axe, path):
    page = new_page(administrator, width=360)
    assert page.goto(path).ok
    axe(page)
