"""A quote, written out."""

from collections.abc import Sequence
from dataclasses import dataclass

from sizing.documents.formats import percent
from sizing.documents.sections.blocks import Column, Fact, Row, Table
from sizing.documents.sections.source import joined
from sizing.quote.currency import Currency
from sizing.quote.pricing import Quote, QuoteLine


@dataclass(frozen=True)
class LineView:
    description: str
    sku: str
    to_order: str
    marks: str
    quantity: str
    unit_price: str
    total: str
    estimated: bool
    basis: Sequence[str]


@dataclass(frozen=True)
class GroupView:
    name: str
    lines: Sequence[LineView]
    subtotal: str


@dataclass(frozen=True)
class BillView:
    groups: Sequence[GroupView]
    sums: Sequence[Fact]
    total: Fact
    optional: Sequence[GroupView]
    offers: Table | None
    shortfalls: Sequence[str]


def bill_view(quote: Quote, *, working: bool, offers: bool) -> BillView:
    write = quote.currency.write

    def group(name: str, lines: Sequence[QuoteLine], subtotal: str) -> GroupView:
        return GroupView(name, [_line(line, quote.currency, working=working) for line in lines], subtotal)

    optional = group("Optional, not in the total", quote.optional_lines, write(quote.optional_total))
    return BillView(
        groups=[group(each.name, each.lines, write(each.subtotal)) for each in quote.groups],
        sums=_sums(quote),
        total=_total(quote),
        optional=[optional] if optional.lines else [],
        offers=_offers(quote) if offers else None,
        shortfalls=[shortfall.message for shortfall in quote.shortfalls],
    )


def _offers(quote: Quote) -> Table | None:
    rows = [Row(each.name, [quote.currency.write(each.total)], each.description) for each in quote.offers]
    columns = [Column("On offer, not in the total"), Column("Estimated price", numeric=True)]
    return Table("Extras", columns, rows) if rows else None


def _line(line: QuoteLine, currency: Currency, *, working: bool) -> LineView:
    write = currency.write
    marks = [
        f"Quantity changed from the design’s {line.computed_quantity:,}" if line.quantity_overridden else "",
        "Price set for this quote" if line.price_overridden else "",
        f"Less {percent(line.discount_pct)} ({write(line.discount)})" if line.discount else "",
    ]
    return LineView(
        description=line.description,
        sku=line.sku,
        to_order=line.to_order,
        marks=joined(marks),
        quantity=f"{line.quantity:,}",
        unit_price=write(line.unit_price),
        total=write(line.total),
        estimated=line.price_estimated,
        basis=line.basis if working else (),
    )


def _sums(quote: Quote) -> list[Fact]:
    """The steps from the lines to the total, where there are any."""
    write, sums = quote.currency.write, []
    if quote.discount:
        sums.append(Fact(f"Discount, {percent(quote.discount_pct)}", write(-quote.discount)))
    if quote.tax_pct is not None:
        sums += [Fact("Before tax", write(quote.net))] if sums else []
        sums.append(Fact(f"Tax, {percent(quote.tax_pct)}", write(quote.tax)))
    return [Fact("Subtotal", write(quote.subtotal)), *sums] if sums else []


def _total(quote: Quote) -> Fact:
    return Fact(
        "Total, tax excluded" if quote.tax_pct is None else "Total with tax",
        quote.currency.write(quote.total),
    )
