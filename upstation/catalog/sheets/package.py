"""A workbook's zip file, made safe and quick to open without parsing its XML, which is the slow part."""

import io
import re
import zipfile
from typing import NamedTuple

from upstation.catalog.sheets.grid import MAX_ROWS, MAX_TITLE_ROWS, TOO_LONG, FileError

MAX_MEMBERS = 1000
MAX_UNPACKED_BYTES = 100 * 2**20
# Real workbooks unpack to between 5 and 30 times their size.
MAX_UNPACKED_RATIO = 100
ALWAYS_SMALL_BYTES = 2 * 2**20
DAMAGED = "This workbook is damaged, or isn't an Excel one. Save it again as .xlsx or as CSV."
_SHEET_DATA = re.compile(rb"<(\w+:|)sheetData>")
_RECALCULATE = re.compile(rb'fullCalcOnLoad="(?:1|true)"')


class Package(NamedTuple):
    file: io.BytesIO
    # A program that can't calculate formulas asks the next one that opens the file to do it.
    awaits_calculation: bool


def _without_empty_cells(xml: bytes, prefix: bytes) -> bytes:
    """Formatting a whole sheet leaves a million of them. Rows that are then empty go too."""
    for tag in prefix + b"c", prefix + b"row":
        # One that doesn't give its address is placed by counting those before it.
        if not re.search(rb'<%s(?=[ />])(?![^<>]* r=")' % tag, xml):
            xml = re.sub(rb"<%s [^<>]*+(?:(?<=/)>|>\s*+</%s>)" % (tag, tag), b"", xml)
    return xml


def unpacked(data: bytes) -> Package:
    """Raises `FileError`, or whatever `zipfile` does."""
    file, rows, awaits_calculation = io.BytesIO(), 0, False
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(file, "w") as copy:
        members = {member.filename: member for member in source.infolist()}.values()
        allowed_bytes = min(MAX_UNPACKED_BYTES, max(ALWAYS_SMALL_BYTES, MAX_UNPACKED_RATIO * len(data)))
        if len(members) > MAX_MEMBERS or sum(member.file_size for member in members) > allowed_bytes:
            raise FileError("This workbook unpacks to far more than its size. Save the rows as CSV instead.")
        for member in members:
            with source.open(member) as stream:
                xml = stream.read(member.file_size)
            if b"<!ENTITY" in xml:
                raise FileError(DAMAGED)
            if sheet := _SHEET_DATA.search(xml):
                xml = _without_empty_cells(xml, sheet[1])
                rows += max(0, xml.count(b"</%srow>" % sheet[1]) - MAX_TITLE_ROWS)
                if rows > MAX_ROWS:
                    raise FileError(TOO_LONG)
            elif member.filename.endswith("workbook.xml"):
                awaits_calculation = bool(_RECALCULATE.search(xml))
            copy.writestr(member.filename, xml)
    return Package(file, awaits_calculation)
