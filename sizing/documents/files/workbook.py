"""The bill as an Excel workbook. Formulas carry their values, for readers that do not recalculate."""

from collections.abc import Sequence
from decimal import Decimal
from io import BytesIO
from math import ceil

from xlsxwriter import Workbook

from sizing.documents.drawings import palette
from sizing.documents.files.bill_words import COLUMNS, OPTIONAL, footnotes, headings, line_note
from sizing.engine.design.result import Design
from sizing.quote.currency import Currency
from sizing.quote.pricing import Quote, QuoteLine

_WIDTHS = (23, 22, 48, 10, 17, 13, 19, 42)
_GROUP, _SKU, _DESCRIPTION, _QUANTITY, _PRICE, _PERCENT, _TOTAL, _NOTE = range(len(COLUMNS))
_HEADER_ROW = 3

_Style = dict[str, object]
_HEADER: _Style = {"bold": True, "bg_color": palette.INK, "font_color": palette.WHITE}
_SUBTOTAL: _Style = {"bold": True, "bg_color": palette.SUNKEN}
_GRAND: _Style = {"bold": True, "bg_color": palette.GREEN_SOFT, "top": 1, "bottom": 6}
_RATE: _Style = {"num_format": 'General"%";General"%";"–"', "align": "right"}
_QUIET: _Style = {"font_color": palette.MUTED, "text_wrap": True}


def bill_workbook(quote: Quote, title: str = "", design: Design | None = None) -> bytes:
    content = BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        sheet = _Sheet(book, quote.currency)
        sheet.heading(title)
        first = sheet.row
        for group in quote.groups:
            sheet.lines(group.name, group.lines, f"{group.name} subtotal", group.subtotal)
        _totals(sheet, quote, first)
        if quote.optional_lines:
            sheet.row += 1
            sheet.lines("Optional", quote.optional_lines, OPTIONAL, quote.optional_total)
        sheet.row += 1
        for note in footnotes(quote, design):
            sheet.paragraph(note)
    return content.getvalue()


def _totals(sheet: "_Sheet", quote: Quote, first: int) -> None:
    """The discount and tax are there even at nothing, so that a reader can try a rate."""
    last, places = sheet.row, quote.currency.places
    sheet.row += 1
    subtotal, discount, tax = sheet.row, sheet.row + 1, sheet.row + 2
    # SUBTOTAL skips other SUBTOTALs, and takes in any row that is inserted later.
    sheet.summary("Subtotal", f"SUBTOTAL(9,G{first}:G{last})", quote.subtotal, {"bold": True})
    sheet.figure(_PERCENT, quote.discount_pct, _RATE)
    sheet.summary("Discount", f"-ROUND(G{subtotal}*F{discount}/100,{places})", -quote.discount, {})
    if quote.tax_pct is not None:
        sheet.figure(_PERCENT, quote.tax_pct, _RATE)
    sheet.summary("Tax", f"ROUND((G{subtotal}+G{discount})*F{tax}/100,{places})", quote.tax, {})
    sheet.summary("Total", f"SUM(G{subtotal}:G{tax})", quote.total, _GRAND)


class _Sheet:
    """Writes down the page. `row` counts from 1, as formulas do."""

    def __init__(self, book: Workbook, currency: Currency) -> None:
        self._currency = currency
        self._money = "#,##0.00" if currency.places else "#,##0"
        self._book = book
        self._sheet = book.add_worksheet("Bill of materials")
        self.row = 1

    def heading(self, title: str) -> None:
        sheet = self._sheet
        for column, width in enumerate(_WIDTHS):
            sheet.set_column(column, column, width)
        sheet.set_row(0, 26)
        sheet.set_row(1, 22)
        sheet.hide_gridlines(2)
        sheet.freeze_panes(_HEADER_ROW, 0)
        sheet.repeat_rows(_HEADER_ROW - 1)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.set_footer("&RPage &P of &N")
        self._text(0, "Bill of materials", {"bold": True, "font_size": 16, "font_color": palette.GREEN})
        self.row += 1
        self._text(0, title, {})
        self.row = _HEADER_ROW
        for column, name in enumerate(headings(self._currency)):
            self._text(column, name, _HEADER | _alignment(column))
        self.row += 1

    def lines(self, group: str, lines: Sequence[QuoteLine], label: str, subtotal: Decimal) -> None:
        first = self.row
        for line in lines:
            self._line(group, line)
        self.summary(label, f"SUBTOTAL(9,G{first}:G{self.row - 1})", subtotal, _SUBTOTAL)

    def _line(self, group: str, line: QuoteLine) -> None:
        self._text(_GROUP, group, _QUIET)
        self._text(_SKU, line.sku, {})
        self._text(_DESCRIPTION, line.description, {"text_wrap": True})
        self.figure(_QUANTITY, line.quantity, {"num_format": "#,##0"})
        self.figure(_PRICE, line.unit_price, {"num_format": self._money})
        self.figure(_PERCENT, line.discount_pct, _RATE)
        gross = f"D{self.row}*E{self.row}"
        self._formula(f"{gross}-ROUND({gross}*F{self.row}/100,{self._currency.places})", line.total, {})
        self._text(_NOTE, line_note(line, self._currency), _QUIET | _alignment(_NOTE))
        self.row += 1

    def summary(self, label: str, formula: str, amount: Decimal, style: _Style) -> None:
        if "bg_color" in style:
            for column in range(len(COLUMNS)):
                self._text(column, "", style)
        self._text(_DESCRIPTION, label, style)
        self._formula(formula, amount, style)
        self.row += 1

    def paragraph(self, words: str) -> None:
        # Excel fits the height of a row to its text, except in merged cells.
        self._sheet.set_row(self.row - 1, 15 * ceil(len(words) / sum(_WIDTHS)))
        self._sheet.merge_range(self.row - 1, 0, self.row - 1, _NOTE, "")
        self._text(0, words, _QUIET)
        self.row += 1

    def figure(self, column: int, value: Decimal | int, style: _Style) -> None:
        self._sheet.write_number(self.row - 1, column, float(value), self._format(style))

    def _formula(self, formula: str, amount: Decimal, style: _Style) -> None:
        look = self._format(style | {"num_format": self._money})
        self._sheet.write_formula(self.row - 1, _TOTAL, f"={formula}", look, float(amount))

    def _text(self, column: int, words: str, style: _Style) -> None:
        if not words:
            self._sheet.write_blank(self.row - 1, column, None, self._format(style))
            return
        # The quote prefix keeps text as text even after someone edits the cell.
        self._sheet.write_string(self.row - 1, column, words, self._format(style | {"quote_prefix": True}))

    def _format(self, style: _Style) -> object:
        return self._book.add_format({"valign": "top"} | style)


def _alignment(column: int) -> _Style:
    if column == _NOTE:
        return {"indent": 1, "align": "left"}
    return {"align": "right"} if _QUANTITY <= column <= _TOTAL else {}
