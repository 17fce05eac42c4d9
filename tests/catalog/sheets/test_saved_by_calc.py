"""Price lists as LibreOffice Calc saves them, in English and in German."""

import io
from datetime import date

import pytest
import xlsxwriter

from tests.libreoffice import saved_by_calc
from upstation.catalog.changes import read_records
from upstation.catalog.sheets.export import export_workbook

pytestmark = pytest.mark.server
# Semicolons, UTF-8, the language by its Windows number, and dates recognised as if typed.
TYPED_IN = {"en-US": "CSV:59,34,76,1,,1033,false,true", "de-DE": "CSV:59,34,76,1,,1031,false,true"}
AS_SHOWN = "csv:Text - txt - csv (StarCalc):59,34,1,1,,0,false,true,true"
TYPED = {
    "en-US": ("298,000.50", "12/1/2026", "FALSE"),
    "de-DE": ("298.000,50", "01.12.2026", "FALSCH"),
}
EXPECTED = {"price": "298000.50", "cost": "238400.40", "price_date": "2026-12-01", "retired": False}


def suppliers_workbook(price_format, **options):
    """With a formula that nothing has calculated, and an old price on a hidden row and a hidden sheet."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, options) as book:
        sheet, old = book.add_worksheet(), book.add_worksheet("Old")
        sheet.write_row(0, 0, ["sku", "price", "cost", "price_date", "retired", "notes"])
        sheet.write_row(1, 0, ["hgx-h200", None, "=B2*0.8", None, False, "one\r\ntwo"])
        sheet.write(1, 1, 298000.5, book.add_format({"num_format": price_format}))
        sheet.write(1, 3, date(2026, 12, 1), book.add_format({"num_format": "dd\\. mmm yy"}))
        sheet.write_row(2, 0, ["hgx-b300", 1])
        sheet.set_row(2, options={"hidden": True})
        old.write_row(0, 0, ["sku", "price"])
        old.write_row(1, 0, ["hgx-b300", 2])
        old.hide()
    return file.getvalue()


@pytest.fixture(scope="module", params=TYPED_IN)
def locale(request):
    return request.param


@pytest.fixture(scope="module")
def saved(locale, tmp_path_factory):
    folder = tmp_path_factory.mktemp("calc")
    price, day, no = TYPED[locale]
    typed = {"typed.csv": f"sku;price;price_date;retired\nhgx-h200;{price};{day};{no}\n".encode()}
    books = {
        "plain.xlsx": suppliers_workbook("#,##0.00"),
        "dollars.xlsx": suppliers_workbook("[$$-409]#,##0.00"),
        "mac.xlsx": suppliers_workbook("0.00", date_1904=True),
        "euros.xlsx": suppliers_workbook("#,##0.00\\ [$€-407]"),
        "pounds.xlsx": suppliers_workbook('"£"#,##0'),
    }
    files = saved_by_calc(folder, typed, "xlsx", locale, TYPED_IN[locale])
    files |= saved_by_calc(folder, books, "xlsx", locale)
    return files | {"shown": saved_by_calc(folder, {"s.xlsx": books["plain.xlsx"]}, AS_SHOWN, locale)["s"]}


def values(change, names):
    return {name: change.after[name] for name in names}


@pytest.mark.parametrize("name", ["plain", "dollars", "mac"])
def test_a_workbook_reads_as_it_looks(saved, plan_of, name):
    plan = plan_of(saved[name])
    [change] = plan.changes
    assert (plan.problems, change.key, change.after["notes"]) == ([], "hgx-h200", "one\ntwo")
    assert values(change, EXPECTED) == EXPECTED


def test_typed_cells_read_the_same_in_both_languages(saved, plan_of):
    [change] = plan_of(saved["typed"]).changes
    assert values(change, EXPECTED) == EXPECTED | {"cost": None}


def test_a_csv_file_holds_the_words_of_its_language(saved, plan_of, locale):
    assert (b"01. Dez 26;FALSCH" if locale == "de-DE" else b"01. Dec 26;FALSE") in saved["shown"]
    assert values(plan_of(saved["shown"]).changes[0], EXPECTED) == EXPECTED


def test_only_dollars_are_taken(saved, plan_of):
    for name in "euros", "pounds":
        causes = {problem.cause[-15:] for problem in plan_of(saved[name]).problems}
        assert causes == {"Give US dollars"}


def test_an_export_that_calc_has_saved_again_changes_nothing(plan_of, tmp_path):
    files = saved_by_calc(tmp_path, {"all.xlsx": export_workbook(read_records())}, "xlsx", "de-DE")
    plan = plan_of(files["all"])
    assert (plan.changes, plan.problems, plan.questions, plan.notes) == ([], [], {}, [])
