"""The bill as CSV. It has no subtotals, so the rows above `Total` add up to it."""

from collections.abc import Iterator
from decimal import Decimal

from sizing.documents.files.bill_words import (
    MAKER_COLUMNS,
    OPTIONAL,
    footnotes,
    headings,
    line_note,
    maker_cells,
    offer_name,
)
from sizing.documents.files.csv_text import as_text, csv_chunks
from sizing.documents.formats import percent
from sizing.engine.design.result import Design
from sizing.quote.currency import Currency
from sizing.quote.pricing import Quote, QuoteLine

_Row = tuple[object, ...]


def bill_csv(quote: Quote, design: Design | None = None) -> bytes:
    return b"".join(csv_chunks(_rows(quote, design)))


def _rows(quote: Quote, design: Design | None) -> Iterator[_Row]:
    yield headings(quote.currency)
    for group in quote.groups:
        yield from (_line(group.name, line, quote.currency) for line in group.lines)
    if quote.discount:
        yield _summary("Discount", f"Discount of {percent(quote.discount_pct)}", -quote.discount)
    if quote.tax_pct is not None:
        yield _summary("Tax", f"Tax at {percent(quote.tax_pct)}", quote.tax)
    yield _summary("Total", "Total", quote.total)
    yield from (_line(OPTIONAL, line, quote.currency) for line in quote.optional_lines)
    for offer in quote.offers:
        yield from (_line(offer_name(offer), line, quote.currency) for line in offer.lines)
    yield from (_summary("Note", as_text(note)) for note in footnotes(quote, design))


def _line(group: str, line: QuoteLine, currency: Currency) -> _Row:
    figures = (line.quantity, f"{line.unit_price:.2f}", f"{line.discount_pct:f}", f"{line.total:.2f}")
    maker = map(as_text, maker_cells(line))
    return group, as_text(line.sku), as_text(line.description), *figures, line_note(line, currency), *maker


def _summary(group: str, words: str, amount: Decimal | None = None) -> _Row:
    return (
        group,
        "",
        words,
        "",
        "",
        "",
        "" if amount is None else f"{amount:.2f}",
        "",
        *[""] * len(MAKER_COLUMNS),
    )
