"""A list that says, away from its figures, that they are not US dollars."""

from collections.abc import Iterator

from openpyxl.utils import get_column_letter

from sizing.readers.locales import DOLLARS, currency_codes, other_currency_in
from upstation.catalog.sheets.grid import quoted, text_of
from upstation.catalog.sheets.matching import MONEY
from upstation.catalog.sheets.plan import Place
from upstation.catalog.sheets.reading import Sheet

GIVE_DOLLARS = "Give US dollars"
SAY_DOLLARS = "Give US dollars, or if these are, put USD in their heading"


def _is_currency(text: str) -> bool:
    return (
        text.upper() in currency_codes() or bool(DOLLARS.fullmatch(text)) or other_currency_in(text) == text
    )


def _in_titles(sheet: Sheet) -> Iterator[tuple[Place, str]]:
    for number, cells in sheet.titles:
        text = " ".join(map(text_of, cells))
        if (sign := other_currency_in(text)) and "USD" not in text:
            yield Place(sheet.name, number), f"It speaks of {quoted(sign)}. {SAY_DOLLARS}"


def _in_a_column(sheet: Sheet) -> Iterator[tuple[Place, str]]:
    """A column that isn't imported and holds only currencies. The first row in another is enough."""
    for index in (index for index, name in enumerate(sheet.header.names) if not name):
        values = set(map(text_of, sheet.column(index)))
        if all(map(_is_currency, values)) and (others := {v for v in values if not DOLLARS.fullmatch(v)}):
            number, cells = next(
                r for r in sheet.rows if r.cells[index:] and text_of(r.cells[index]) in others
            )
            place = Place(sheet.name, number, get_column_letter(index + 1))
            yield place, f"The row is priced in {quoted(text_of(cells[index]))}. {SAY_DOLLARS}"


def other_currencies(sheet: Sheet) -> Iterator[tuple[Place, str]]:
    _, row, names = sheet.header
    headings = {index: text_of(row.cells[index]) for index, name in enumerate(names) if name in MONEY}
    for index, heading in headings.items():
        if other_currency_in(heading):
            place = Place(sheet.name, row.number, get_column_letter(index + 1))
            yield place, f"{quoted(heading)} is in another currency. {GIVE_DOLLARS}"
    if not all("USD" in heading.upper() for heading in headings.values()):
        yield from _in_titles(sheet)
        yield from _in_a_column(sheet)
