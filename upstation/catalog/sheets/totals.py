"""The rows that add a price list up."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from upstation.catalog.columns import COST
from upstation.catalog.sheets.cells import CellError, CellReader
from upstation.catalog.sheets.grid import Row, text_of
from upstation.catalog.sheets.header import is_number
from upstation.catalog.sheets.matching import MONEY
from upstation.catalog.sheets.reading import Sheet

_TOTAL = re.compile(
    r"(?:grand |net |sub[- ]?|sous[- ]|zwischen|gesamt|end|netto|brutto)?"
    r"(?:totals?|totale|totaal|totalt|sum|summe|summa|somme|suma|gesamt|betrag)(?:$|[ :(])",
    re.IGNORECASE,
)


def _is_called_a_total(row: Row) -> bool:
    first_words = next((cell for cell in row.cells if isinstance(cell, str) and cell), "")
    return bool(_TOTAL.match(first_words))


def _last_is_the_sum(sheet: Sheet, reader: CellReader) -> bool:
    """A last row of figures alone, whose amounts are the sums of those above."""
    last = sheet.rows[-1].cells
    money = [i for i, name in enumerate(sheet.header.names) if name in MONEY and last[i:] and last[i] != ""]
    if money and all(cell == "" or is_number(cell) for cell in last):
        with suppress(CellError):
            columns = [[Decimal(str(reader.read(COST, cell))) for cell in sheet.column(i)] for i in money]
            return all(len(amounts) > 2 and sum(amounts[:-1]) == amounts[-1] for amounts in columns)
    return False


def totals_rows(sheet: Sheet, reader: CellReader, is_a_part: Callable[[str], bool]) -> list[int]:
    """Their numbers. A row that names a part of ours, or a new one with its kind, is never one."""
    names = sheet.header.names
    if sheet.header.table != "part" or not sheet.rows:
        return []

    def says(row: Row, name: str) -> str:
        return text_of(dict(zip(names, row.cells, strict=False)).get(name, ""))

    found = [row for row in sheet.rows if _is_called_a_total(row)]
    if not says(sheet.rows[-1], "sku") and _last_is_the_sum(sheet, replace(reader, rounded=[])):
        found.append(sheet.rows[-1])
    return [
        row.number
        for row in found
        if not (says(row, "kind") or is_a_part(says(row, "sku")) or is_a_part(says(row, "part_number")))
    ]
