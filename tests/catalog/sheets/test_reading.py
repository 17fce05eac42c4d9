import io
import zipfile
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from upstation.catalog.sheets.grid import FileError
from upstation.catalog.sheets.reading import read_sheets


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize(("separator", "line_end"), [(",", "\n"), (";", "\r\n"), ("\t", "\r")])
def test_a_price_list_as_people_save_it(plan_of, encoding, separator, line_end):
    rows = [
        ["Supplier’s list; March, 2024"],
        [],
        [" List Price ", "NAME", "Sku", ""],
        ["", "", ""],
        ['"1.234,50"', "Baie à 42U", "RACK-42U", ""],
    ]
    [change] = plan_of(line_end.join(map(separator.join, rows)).encode(encoding)).changes
    assert (change.key, change.after["price"], change.after["name"]) == ("rack-42u", "1234.50", "Baie à 42U")


def test_a_workbook_with_a_title_and_typed_cells(plan_of, workbook):
    rows = [["Prices"], [], [None, "SKU", "Price", "Price date"], [None, "rack-42u", 12.5, date(2024, 1, 2)]]
    [change] = plan_of(workbook(rows)).changes
    assert (change.after["price"], change.after["price_date"]) == ("12.50", "2024-01-02")


WORDS = ["Baie à 42U", "Größe", "Supplier’s", "€", "Müller & Söhne", "–", "½", "°C", "µs", "ÉTÉ", "ñ", "™"]


def zipped(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr(name, content)
    return file.getvalue()


def long_workbook():
    rows = "".join(f'<row r="{n}"><c><v>{n}</v></c></row>' for n in range(51_000))
    return zipped("xl/worksheets/sheet1.xml", f"<sheetData>{rows}</sheetData>")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"", "empty"),
        (lambda: b"sku,price\n", "no rows"),
        (lambda: b"1,2\n3,4\n", "No header"),
        (lambda: b"sku,price\na,1\0\n", "NUL"),
        (lambda: b'sku,price\na,"1\nb,2\n', "Row 2 .* quotation mark"),
        (lambda: b"%PDF-1.7", "PDF"),
        (lambda: b"\xd0\xcf\x11\xe0", "old Excel"),
        (lambda: b"PK\x03\x04 cut short", "damaged"),
        (lambda: zipped("word/document.xml", "<w/>"), "damaged"),
        (lambda: zipped("xl/sharedStrings.xml", " " * 2**24), "unpacks"),
        (long_workbook, "more than 50,000 rows"),
        (lambda: b"sku,price\n" + b"a,1\n" * 50_001, "more than 50,000 rows"),
        (lambda: b"x" * (10 * 2**20 + 1), "larger than 10 MB"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(make, message):
    with pytest.raises(FileError, match=message):
        read_sheets(make())


def test_fifty_thousand_rows_are_allowed():
    [sheet], _ = read_sheets(b"A title\nsku,price\n" + b"a,1\n" * 50_000)
    assert len(sheet.rows) == 50_000


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@settings(max_examples=40)
@given(names=st.lists(st.sampled_from(WORDS), min_size=1, max_size=4))
def test_short_files_keep_their_accents(encoding, names):
    text = "sku;name\n" + "".join(f"rack-42u;{name}\n" for name in names)
    [sheet], _ = read_sheets(text.encode(encoding))
    assert sheet.column(1) == names
