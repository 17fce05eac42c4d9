"""The bill as an Excel workbook: by subsystem, and again by maker."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from io import BytesIO

from xlsxwriter import Workbook

from sizing.documents.files.bill_words import (
    MAKER_COLUMNS,
    OPTIONAL,
    footnotes,
    headings,
    line_note,
    maker_cells,
    offer_name,
)
from sizing.documents.files.sheet import GRAND, QUIET, SUBTOTAL, WHOLE, WRAPPED, Sheet, Style
from sizing.engine.design.result import Design
from sizing.quote.pricing import ZERO, Quote, QuoteLine

_WIDTHS = (23, 22, 48, 10, 17, 13, 19, 30, 13, 20, 28, 44)
_GROUP, _SKU, _DESCRIPTION, _QUANTITY, _PRICE, _PERCENT, _TOTAL, _NOTE, _MAKER = range(9)
_SUMS = _DESCRIPTION, _TOTAL
_RATE: Style = {"num_format": 'General"%";General"%";"–"', "align": "right"}
_GENERIC, _WORK = "Any maker", "Services and other items"


def bill_workbook(quote: Quote, title: str = "", design: Design | None = None) -> bytes:
    content = BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        sheet = Sheet(book, "Bill of materials", _WIDTHS, quote.currency)
        sheet.heading(title, headings(quote.currency), range(_QUANTITY, _NOTE))
        first, rows = sheet.row, dict[str, int]()
        for group in quote.groups:
            rows |= _lines(sheet, group.name, group.lines, f"{group.name} subtotal", group.subtotal)
        _totals(sheet, quote, first)
        if quote.optional_lines:
            sheet.row += 1
            _lines(sheet, "Optional", quote.optional_lines, OPTIONAL, quote.optional_total)
        for offer in quote.offers:
            sheet.row += 1
            _lines(sheet, offer.name, offer.lines, offer_name(offer), offer.total)
        sheet.row += 1
        for note in footnotes(quote, design):
            sheet.paragraph(note)
        _by_maker(book, quote, title, {key: f"'{sheet.name}'!{{}}{row}" for key, row in rows.items()})
    return content.getvalue()


def _lines(
    sheet: Sheet, group: str, lines: Sequence[QuoteLine], label: str, subtotal: Decimal
) -> dict[str, int]:
    """Gives the row of each line, by its key."""
    first, rows = sheet.row, {}
    for line in lines:
        rows[line.key] = row = sheet.row
        sheet.text(_GROUP, group, QUIET)
        sheet.text(_SKU, line.sku, {})
        sheet.text(_DESCRIPTION, line.description, WRAPPED)
        sheet.figure(_QUANTITY, line.quantity, WHOLE)
        sheet.figure(_PRICE, line.unit_price, sheet.money)
        sheet.figure(_PERCENT, line.discount_pct, _RATE)
        formula = f"D{row}*E{row}-ROUND(D{row}*E{row}*F{row}/100,{sheet.currency.places})"
        sheet.formula(_TOTAL, formula, line.total, sheet.money)
        sheet.text(_NOTE, line_note(line, sheet.currency), QUIET | {"indent": 1, "align": "left"})
        for column, words in enumerate(maker_cells(line), start=_MAKER):
            sheet.text(column, words, WRAPPED)
        sheet.row += 1
    sheet.summary(_SUMS, label, f"SUBTOTAL(9,G{first}:G{sheet.row - 1})", subtotal, SUBTOTAL)
    return rows


def _totals(sheet: Sheet, quote: Quote, first: int) -> None:
    """The discount and tax are there even at nothing, so that a reader can try a rate."""
    last, places = sheet.row, quote.currency.places
    sheet.row += 1
    subtotal, discount, tax = sheet.row, sheet.row + 1, sheet.row + 2
    # SUBTOTAL skips other SUBTOTALs, and takes in any row that is inserted later.
    sheet.summary(_SUMS, "Subtotal", f"SUBTOTAL(9,G{first}:G{last})", quote.subtotal, {"bold": True})
    sheet.figure(_PERCENT, quote.discount_pct, _RATE)
    sheet.summary(_SUMS, "Discount", f"-ROUND(G{subtotal}*F{discount}/100,{places})", -quote.discount, {})
    if quote.tax_pct is not None:
        sheet.figure(_PERCENT, quote.tax_pct, _RATE)
    sheet.summary(_SUMS, "Tax", f"ROUND((G{subtotal}+G{discount})*F{tax}/100,{places})", quote.tax, {})
    sheet.summary(_SUMS, "Total", f"SUM(G{subtotal}:G{tax})", quote.total, GRAND)


def _orders(quote: Quote) -> dict[str, dict[str, list[QuoteLine]]]:
    """Each maker's parts, each with every line that has it. What comes in a server is not ordered."""
    orders: dict[str, dict[str, list[QuoteLine]]] = defaultdict(lambda: defaultdict(list))
    for line in quote.lines:
        if line.quantity and (line.total or not line.included):
            maker = line.manufacturer or (_GENERIC if line.generic or not line.kind else _WORK)
            orders[maker][line.sku or line.key].append(line)
    in_order = sorted(orders, key=lambda maker: (maker == _WORK, maker == _GENERIC, maker.casefold()))
    return {maker: orders[maker] for maker in in_order}


def _by_maker(book: Workbook, quote: Quote, title: str, cells: dict[str, str]) -> None:
    """Its figures follow the first sheet's. `cells` has each line's address there, but for the column."""
    sheet = Sheet(book, "By maker", (24, 22, 30, 46, 22, 46, 10, 19), quote.currency)
    names = (*MAKER_COLUMNS, "SKU", "Description", "Quantity", f"Amount ({quote.currency.code})")
    sheet.heading(title, names, range(6, 8))
    top = sheet.row
    for maker, parts in _orders(quote).items():
        first = sheet.row
        for lines in parts.values():
            for column, words in enumerate(
                (maker, *maker_cells(lines[0])[1:], lines[0].sku, lines[0].description)
            ):
                sheet.text(column, words, WRAPPED)
            quantity, amount = ("+".join(cells[line.key].format(column) for line in lines) for column in "DG")
            sheet.formula(6, quantity, sum(line.quantity for line in lines), WHOLE)
            sheet.formula(7, amount, sum((line.total for line in lines), ZERO), sheet.money)
            sheet.row += 1
        subtotal = sum((line.total for lines in parts.values() for line in lines), ZERO)
        sheet.summary(
            (5, 7), f"{maker} subtotal", f"SUBTOTAL(9,H{first}:H{sheet.row - 1})", subtotal, SUBTOTAL
        )
    sheet.row += 1
    formula = f"SUBTOTAL(9,H{top}:H{sheet.row - 1})"
    sheet.summary((5, 7), "Before the overall discount and tax", formula, quote.subtotal, GRAND)
