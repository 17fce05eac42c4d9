import csv
import re
from codecs import BOM_UTF8
from decimal import ROUND_HALF_UP, Decimal
from io import BytesIO, StringIO

import pytest
from openpyxl import load_workbook

from sizing.documents.files.bill_csv import bill_csv
from sizing.documents.files.workbook import bill_workbook
from sizing.quote.adjustments import Adjustments
from sizing.quote.pricing import quote
from tests.engine.properties.proving import sized
from tests.libreoffice import saved_by_calc

AWKWARD_TEXT = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "＝1", '=HYPERLINK("x","y"),\nz']


def custom(description, unit_price="100.00", **more):
    return {"id": "a", "description": description, "unit_price": unit_price, **more}


def quoted(**adjustments):
    return quote(sized({"nodes": 4, "platform": "h200"}), Adjustments(**adjustments))


@pytest.fixture(scope="module")
def adjusted():
    return quoted(
        discount_pct="7.5",
        tax_pct="8.875",
        lines={
            "compute:hgx-h200": {"unit_price": "300000.10", "quantity": 3, "discount_pct": "5"},
            "racks:rack-42u": {"optional": True},
        },
        custom_lines=[custom("Mise en service à Montréal", "10.10", discount_pct="5")],
    )


def csv_rows(prices):
    return list(csv.DictReader(StringIO(bill_csv(prices).decode("utf-8-sig"), newline="")))


def sheet_of(prices, title="", **options):
    return load_workbook(BytesIO(bill_workbook(prices, title)), **options).active


def row_named(sheet, description):
    return next(cell.row for cell in sheet["C"] if cell.value == description)


def calculate(sheet, name):
    """The few spreadsheet functions that the bill uses, in exact decimals."""
    content = str(sheet[name].value or 0)
    if not content.startswith("="):
        return Decimal(content)

    def add(first, last, skip):
        cells = [cell for (cell,) in sheet[first:last] if not str(cell.value).startswith(skip)]
        return sum(calculate(sheet, cell.coordinate) for cell in cells)

    functions = {
        "cell": lambda name: calculate(sheet, name),
        "SUM": lambda first, last: add(first, last, ()),
        "SUBTOTAL": lambda nine, first, last: add(first, last, "=SUBTOTAL"),
        "ROUND": lambda amount, places: amount.quantize(Decimal(10) ** -places, ROUND_HALF_UP),
    }
    code = re.sub(
        r"(\w+):(\w+)|\b([A-H]\d+)", lambda m: f"cell({m[3]!r})" if m[3] else f"{m[1]!r},{m[2]!r}", content
    )
    return eval(code[1:], functions)


def test_the_csv_rows_add_up_to_the_total_with_discount_and_tax(adjusted):
    rows = csv_rows(adjusted)
    total = [row["Group"] for row in rows].index("Total")
    assert sum(Decimal(row["Total (USD)"]) for row in rows[:total]) == adjusted.total
    assert Decimal(rows[total]["Total (USD)"]) == adjusted.total
    assert (rows[total + 1]["Group"], rows[total + 1]["SKU"]) == ("Optional, not in the total", "rack-42u")


def test_the_csv_shows_what_was_changed(adjusted):
    server = csv_rows(adjusted)[0]
    # 3 x 300,000.10 is 900,000.30, and 5% of that is 45,000.015.
    assert list(server.values())[3:7] == ["3", "300000.10", "5", "855000.28"]
    assert server["Note"] == "The design needs 4. List price $323,685.00."


def test_excel_can_tell_that_the_csv_is_utf_8(adjusted):
    content = bill_csv(adjusted)
    assert content.startswith(BOM_UTF8)
    assert "Mise en service à Montréal".encode() in content


def test_both_files_say_what_is_not_included():
    sentence = "Not included: support, installation, licences, freight and tax."
    assert sentence in [row["Description"] for row in csv_rows(quoted())]
    assert sentence in [cell.value for cell in sheet_of(quoted())["A"]]


@pytest.mark.parametrize("words", AWKWARD_TEXT)
def test_text_like_a_formula_stays_text_in_the_csv(words):
    assert f"'{words}" in [row["Description"] for row in csv_rows(quoted(custom_lines=[custom(words)]))]


@pytest.mark.parametrize("words", [*AWKWARD_TEXT, "{=1}", "#REF!", "<r><t>x</t></r>", "東京 é"])
def test_text_stays_text_in_the_workbook(words):
    sheet = sheet_of(quoted(custom_lines=[custom(words)]), title=words)
    for cell in (sheet["A2"], sheet[f"C{row_named(sheet, words)}"]):
        assert (cell.value, cell.data_type) == (words, "s")


def test_characters_that_xml_forbids_leave_the_workbook_readable():
    sheet = sheet_of(quoted(custom_lines=[custom("a\x07b\uffff")]), title="a\x0bb")
    assert row_named(sheet, "Total")


@pytest.mark.parametrize("data_only", [False, True], ids=["recalculated", "as stored"])
def test_the_workbook_agrees_with_the_quote_to_the_cent(adjusted, data_only):
    sheet = sheet_of(adjusted, data_only=data_only)
    expected = {
        "8x H200 HGX server": Decimal("855000.28"),
        "Mise en service à Montréal": Decimal("9.59"),
        **{f"{group.name} subtotal": group.subtotal for group in adjusted.groups},
        "Subtotal": adjusted.subtotal,
        "Discount": -adjusted.discount,
        "Tax": adjusted.tax,
        "Total": adjusted.total,
        "Optional, not in the total": adjusted.optional_total,
    }
    assert {name: calculate(sheet, f"G{row_named(sheet, name)}") for name in expected} == expected


def test_a_quantity_changed_in_the_workbook_reaches_its_total():
    prices = quoted()
    sheet = sheet_of(prices)
    sheet[f"D{row_named(sheet, '8x H200 HGX server')}"].value += 1
    assert calculate(sheet, f"G{row_named(sheet, 'Total')}") == prices.total + 323_685


def test_a_bill_with_no_lines_totals_nothing():
    design = sized({"nodes": 1})
    empty = quote(design.model_copy(update={"bom": design.bom.model_copy(update={"lines": ()})}))
    sheet = sheet_of(empty)
    assert calculate(sheet, f"G{row_named(sheet, 'Total')}") == 0


@pytest.mark.server
def test_a_spreadsheet_recalculates_every_formula_to_our_amounts(adjusted, tmp_path):
    # Half a cent of discount and of tax, where binary fractions would round the other way.
    halves = quoted(discount_pct="0.5", tax_pct="5", custom_lines=[custom("Half", "20.10", discount_pct="5")])
    quotes, files = {"plain": quoted(), "adjusted": adjusted, "halves": halves}, {}
    for name, prices in quotes.items():
        # openpyxl saves the formulas without their results.
        sheet_of(prices).parent.save(file := BytesIO())
        files[f"{name}.xlsx"] = file.getvalue()
    saved = saved_by_calc(tmp_path, files, "xlsx", "de-DE")
    for name, prices in quotes.items():
        ours = sheet_of(prices, data_only=True)
        theirs = load_workbook(BytesIO(saved[name]), data_only=True).active
        assert [cell.value for cell in theirs["G"]] == pytest.approx([c.value for c in ours["G"]], abs=1e-4)
        assert theirs[f"G{row_named(theirs, 'Total')}"].value == pytest.approx(float(prices.total), abs=1e-4)


def test_a_line_has_its_maker_and_part_number_or_says_what_to_ask_for():
    rows = {
        row["SKU"]: [row["Maker"], row["Part number"], row["What to ask for"]] for row in csv_rows(quoted())
    }
    assert rows["cx7-400"] == ["NVIDIA", "MCX75310AAS-NEAT", ""]
    assert rows["400g-sr4"] == ["NVIDIA", "MMA4Z00-NS400 or compatible", ""]
    assert rows["400g-sr4-qdd"] == ["Generic", "", "QSFP-DD, 400G-SR4, 8 x 50G to the cage, MPO-12 APC"]


def test_the_sheet_by_maker_has_each_part_once_and_the_same_sum(adjusted):
    sheet = load_workbook(BytesIO(bill_workbook(adjusted)), data_only=True)["By maker"]
    rows = [row for row in sheet.iter_rows(min_row=4, values_only=True) if row[0]]
    makers = list(dict.fromkeys(row[0] for row in rows))
    assert makers == ["APC", "Dell", "NVIDIA", "Supermicro", "Any maker", "Services and other items"]
    (cords,) = (row[6] for row in rows if row[4] == "cord-c13-c14-2m")
    assert cords == sum(line.quantity for line in adjusted.lines if line.sku == "cord-c13-c14-2m")
    assert sum(row[7] for row in rows) == pytest.approx(float(adjusted.subtotal), abs=0.001)
