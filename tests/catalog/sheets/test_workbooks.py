"""What a workbook holds besides its values."""

import io
import zipfile
from datetime import datetime

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from upstation.catalog.sheets import workbook as reader
from upstation.catalog.sheets.formats import label_of
from upstation.catalog.sheets.grid import FileError
from upstation.catalog.sheets.reading import read_sheets


def book_of(*rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    return book


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def written(*rows, **options):
    """By XlsxWriter, which stores 0 for a formula unless a cell is (formula, result)."""
    with xlsxwriter.Workbook(file := io.BytesIO(), options) as book:
        sheet = book.add_worksheet()
        for r, row in enumerate(rows):
            for c, cell in enumerate(row):
                sheet.write(r, c, *((cell[0], None, cell[1]) if isinstance(cell, tuple) else (cell,)))
    return file.getvalue()


def formatted(heading, value, number_format):
    book = book_of(["sku", heading], ["hgx-h200", value])
    book.active["B2"].number_format = number_format
    return saved(book)


@pytest.mark.parametrize(
    "number_format",
    [
        *(
            "#,##0.00\\ [$€-407]",
            '"£"#,##0',
            "£#,##0",
            "[$EUR]\\ #,##0",
            '#,##0\\ "kr"',
            "[$¥-411]#,##0",
            "0%",
        ),
        *(
            "[$$-1009]#,##0",
            "[$$-C09]#,##0",
            "[$$-en-NZ]#,##0",
            '"R$"\\ #,##0',
            '_-* #,##0\\ "€"_-;\\-* #,##0',
        ),
    ],
)
def test_a_price_formatted_as_anything_but_us_dollars_is_refused(plan_of, number_format):
    [problem] = plan_of(formatted("price", 298000, number_format)).problems
    assert problem.cause.startswith("It is formatted as “298000 ")


@pytest.mark.parametrize(
    "number_format",
    [
        *("General", "@", "0.00E+00", '"$"#,##0_);[Red]\\("$"#,##0\\)', "[$$-409]#,##0", "[$USD]\\ #,##0"),
        *("[$$-en-US]0", "0\\ [$$-407]", "[$-407]#,##0", '_("$"* #,##0.00_);_("$"* "-"??_)', "#\\ ##0"),
        # German Excel's plain number, padded by the width of a euro sign that it doesn't show.
        "_-* #,##0.00\\ _€_-;\\-* #,##0.00\\ _€_-",
    ],
)
def test_a_price_formatted_as_dollars_or_a_number_is_read(plan_of, number_format):
    assert plan_of(formatted("price", 298000, number_format)).changes[0].after["price"] == "298000.00"


@given(st.text('[]$-"\\_*;0#.,€ 409CenUS_', max_size=16))
def test_any_number_format_has_a_label(number_format):
    assert isinstance(label_of(number_format), str)


def test_a_unit_in_the_format_counts(plan_of):
    assert plan_of(formatted("provisioned_kw", 11500, '0 "W"')).changes[0].after["provisioned_kw"] == 11.5


@pytest.mark.parametrize("write", [written, lambda *rows: saved(book_of(*rows))])
@pytest.mark.parametrize("column", ["cost", "lead_time_weeks", "notes"])
def test_a_formula_that_was_never_calculated_is_refused(plan_of, write, column):
    [problem] = plan_of(write(["sku", "price", column], ["hgx-h200", 5, "=B2*2"])).problems
    assert (problem.place.column, problem.cause[:37]) == (column, "Its formula has never been calculated")


def test_a_formula_with_a_result_is_read_and_one_in_an_unused_column_does_no_harm(plan_of):
    plan = plan_of(written(["sku", "price", "cost", "Margin"], ["hgx-h200", 5, ("=B2-1", 4), "=B2-C2"]))
    assert (plan.problems, plan.changes[0].after["cost"]) == ([], "4.00")


def test_a_stand_in_zero_is_refused_after_a_spreadsheet_has_saved_it_again(plan_of):
    book = book_of(["sku", "cost"], ["hgx-h200", 0])
    book.calculation.fullCalcOnLoad = False
    resaved = replaced(saved(book), b"<v>0</v>", b"<f>1+1</f><v>0</v>")
    assert plan_of(resaved).problems[0].cause.startswith("Its formula gives 0")
    assert plan_of(saved(book)).changes[0].after["cost"] == "0.00"


def test_an_error_is_not_taken_for_text(plan_of):
    [problem] = plan_of(saved(book_of(["sku", "name"], ["hgx-h200", "#N/A"]))).problems
    assert problem.cause == "It shows the error “#N/A”"


def test_what_is_hidden_is_left_out_and_named(plan_of):
    book = book_of(["sku", "cost", "price"], ["rack-42u", 1, 5], ["hgx-h200", 1, 1], ["hgx-b300", 1, 1])
    book.active.row_dimensions[3].hidden = book.active.column_dimensions["B"].hidden = True
    old = book.create_sheet("Last year")
    old.append(["sku", "price"])
    old.append(["mgmt-1u", 1])
    old.sheet_state = "veryHidden"
    plan = plan_of(replaced(saved(book), b'<row r="4"', b'<row r="4" ht="0"'))
    assert [(c.key, c.after["price"], c.after["cost"]) for c in plan.changes] == [("rack-42u", "5.00", None)]
    for mention in "2 rows, from row 3", "column B", "“Last year” is hidden":
        assert mention in " ".join(plan.notes)


def test_a_file_whose_rows_are_all_hidden_says_so():
    book = book_of(["sku", "price"], ["rack-42u", 5])
    book.active.row_dimensions[2].hidden = True
    with pytest.raises(FileError, match=r"no rows below it\. Hidden"):
        read_sheets(saved(book))


def test_a_carriage_return_is_a_line_break(plan_of):
    [change] = plan_of(written(["sku", "notes"], ["rack-42u\r", "one\r\ntwo\rthree"])).changes
    assert (change.key, change.after["notes"]) == ("rack-42u", "one\ntwo\nthree")


@pytest.mark.parametrize(("date_1904", "serial"), [(False, 45372), (True, 45372 - 1462)])
def test_a_bare_date_serial_counts_from_the_workbooks_own_epoch(plan_of, date_1904, serial):
    rows = ["sku", "price_date"], ["rack-42u", serial], ["mgmt-1u", datetime(2024, 3, 21)]  # noqa: DTZ001
    plan = plan_of(written(*rows, date_1904=date_1904, default_date_format="d/m/yy"))
    assert [change.after["price_date"] for change in plan.changes] == ["2024-03-21"] * 2


def replaced(data, old, new):
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(old, new))
    return file.getvalue()


def test_formatted_empty_cells_are_never_parsed(plan_of, monkeypatch):
    empty = "".join(
        f'<row r="{n}" s="0"><c r="A{n}" s="0"/><c r="B{n}" s="0"></c></row>' for n in range(3, 60_000)
    )
    data = saved(book_of(["sku", "price"], ["rack-42u", 5]))
    parse, parsed = reader._SheetReader.parse_row, []
    monkeypatch.setattr(reader._SheetReader, "parse_row", lambda *args: parsed.append(1) or parse(*args))
    assert len(plan_of(replaced(data, b"</sheetData>", f"{empty}</sheetData>".encode())).changes) == 1
    assert len(parsed) == 2


def test_empty_cells_keep_their_places_where_cells_have_no_address(plan_of):
    data = saved(book_of(["sku", "cost", "price"], ["rack-42u", 1, 5]))
    data = replaced(replaced(data, b' t="n"><v>1</v></c>', b"/>"), b' r="C2"', b"")
    [change] = plan_of(data).changes
    assert (change.after["price"], change.after["cost"]) == ("5.00", None)
