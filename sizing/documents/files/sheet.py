"""One sheet of a workbook, written down the page."""

from collections.abc import Sequence
from decimal import Decimal
from math import ceil

from xlsxwriter import Workbook

from sizing.documents.drawings import palette
from sizing.quote.currency import Currency

Style = dict[str, object]
SUBTOTAL: Style = {"bold": True, "bg_color": palette.SUNKEN}
GRAND: Style = {"bold": True, "bg_color": palette.GREEN_SOFT, "top": 1, "bottom": 6}
QUIET: Style = {"font_color": palette.MUTED, "text_wrap": True}
WRAPPED: Style = {"text_wrap": True}
WHOLE: Style = {"num_format": "#,##0"}
_HEADER: Style = {"bold": True, "bg_color": palette.INK, "font_color": palette.WHITE}
_HEADER_ROW = 3


class Sheet:
    """`row` counts from 1, as formulas do. Columns count from 0."""

    def __init__(self, book: Workbook, name: str, widths: Sequence[int], currency: Currency) -> None:
        self.money: Style = {"num_format": "#,##0.00" if currency.places else "#,##0"}
        self.name, self.currency, self.row = name, currency, 1
        self._book, self._widths, self._sheet = book, widths, book.add_worksheet(name)

    def heading(self, title: str, headings: Sequence[str], figures: range) -> None:
        """`figures` are the columns that hold numbers."""
        sheet = self._sheet
        for column, width in enumerate(self._widths):
            sheet.set_column(column, column, width)
        sheet.set_row(0, 26)
        sheet.set_row(1, 22)
        sheet.hide_gridlines(2)
        sheet.freeze_panes(_HEADER_ROW, 0)
        sheet.repeat_rows(_HEADER_ROW - 1)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.set_footer("&RPage &P of &N")
        self.text(0, self.name, {"bold": True, "font_size": 16, "font_color": palette.GREEN})
        self.row += 1
        self.text(0, title, {})
        self.row = _HEADER_ROW
        for column, name in enumerate(headings):
            side: Style = {"align": "right"} if column in figures else {"indent": int(column == figures.stop)}
            self.text(column, name, _HEADER | side)
        self.row += 1

    def summary(
        self, columns: tuple[int, int], label: str, formula: str, amount: Decimal, style: Style
    ) -> None:
        """`columns` are the label's and the amount's."""
        if "bg_color" in style:
            for column in range(len(self._widths)):
                self.text(column, "", style)
        self.text(columns[0], label, style)
        self.formula(columns[1], formula, amount, style | self.money)
        self.row += 1

    def paragraph(self, words: str) -> None:
        # Excel fits the height of a row to its text, except in merged cells.
        self._sheet.set_row(self.row - 1, 15 * ceil(len(words) / sum(self._widths)))
        self._sheet.merge_range(self.row - 1, 0, self.row - 1, len(self._widths) - 1, "")
        self.text(0, words, QUIET)
        self.row += 1

    def figure(self, column: int, value: Decimal | int, style: Style) -> None:
        self._sheet.write_number(self.row - 1, column, float(value), self._format(style))

    def formula(self, column: int, formula: str, value: Decimal | int, style: Style) -> None:
        """It carries its value, for readers that do not recalculate."""
        self._sheet.write_formula(self.row - 1, column, f"={formula}", self._format(style), float(value))

    def text(self, column: int, words: str, style: Style) -> None:
        if not words:
            self._sheet.write_blank(self.row - 1, column, None, self._format(style))
            return
        # The quote prefix keeps text as text even after someone edits the cell.
        self._sheet.write_string(self.row - 1, column, words, self._format(style | {"quote_prefix": True}))

    def _format(self, style: Style) -> object:
        return self._book.add_format({"valign": "top"} | style)
