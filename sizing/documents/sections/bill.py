"""A quote, written out."""

from collections.abc import Sequence
from dataclasses import dataclass

from sizing.documents.formats import percent
from sizing.documents.sections.blocks import Column, Fact, Row, Table
from sizing.documents.sections.source import Source, joined
from sizing.engine.common.words import dollars
from sizing.quote.pricing import ZERO, Quote, QuoteLine


@dataclass(frozen=True)
class LineView:
    description: str
    sku: str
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
    shortfalls: Sequence[str]


def bill_view(source: Source, quote: Quote) -> BillView:
    def group(name: str, lines: Sequence[QuoteLine], subtotal: str) -> GroupView:
        return GroupView(name, [_line(line, working=source.working) for line in lines], subtotal)

    optional = group(
        "Optional, not in the total", quote.optional_lines, dollars(quote.optional_total, cents=True)
    )
    return BillView(
        groups=[group(each.name, each.lines, dollars(each.subtotal, cents=True)) for each in quote.groups],
        sums=_sums(quote),
        total=_total(quote),
        optional=[optional] if optional.lines else [],
        shortfalls=[shortfall.message for shortfall in quote.shortfalls],
    )


def _line(line: QuoteLine, *, working: bool) -> LineView:
    marks = [
        f"Quantity changed from the design’s {line.computed_quantity:,}" if line.quantity_overridden else "",
        "Price set for this quote" if line.price_overridden else "",
        f"Less {percent(line.discount_pct)} ({dollars(line.discount, cents=True)})" if line.discount else "",
    ]
    return LineView(
        description=line.description,
        sku=line.sku,
        marks=joined(marks),
        quantity=f"{line.quantity:,}",
        unit_price=dollars(line.unit_price, cents=True),
        total=dollars(line.total, cents=True),
        estimated=line.price_estimated,
        basis=line.basis if working else (),
    )


def _sums(quote: Quote) -> list[Fact]:
    """The steps from the lines to the total, where there are any."""
    sums = []
    if quote.discount:
        sums.append(Fact(f"Discount, {percent(quote.discount_pct)}", dollars(-quote.discount, cents=True)))
    if quote.tax_pct is not None:
        sums += [Fact("Before tax", dollars(quote.net, cents=True))] if sums else []
        sums.append(Fact(f"Tax, {percent(quote.tax_pct)}", dollars(quote.tax, cents=True)))
    return [Fact("Subtotal", dollars(quote.subtotal, cents=True)), *sums] if sums else []


def _total(quote: Quote) -> Fact:
    return Fact(
        "Total, tax excluded" if quote.tax_pct is None else "Total with tax", dollars(quote.total, cents=True)
    )


def commercials(quote: Quote) -> Table:
    """From the undiscounted price to the total, with no parts in the way."""
    line_discounts = sum((line.discount for line in quote.lines), ZERO)
    gross = [
        Fact("All items, before discounts", dollars(quote.subtotal + line_discounts, cents=True)),
        Fact("Discounts on single lines", dollars(-line_discounts, cents=True)),
    ]
    rows = [Row(fact.label, [fact.value]) for fact in [*(gross if line_discounts else []), *_sums(quote)]]
    total = _total(quote)
    rows.append(Row(total.label, [total.value], total=True))
    if quote.optional_lines:
        rows.append(Row("Optional items, not in the total", [dollars(quote.optional_total, cents=True)]))
    return Table("Commercials", [Column("Price"), Column("US dollars", numeric=True)], rows)
