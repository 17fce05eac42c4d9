"""Cost and margin, for staff only. No document imports this module."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from sizing.quote.pricing import ZERO, Quote, QuoteLine


@dataclass(frozen=True)
class Margin:
    revenue: Decimal
    cost: Decimal

    @property
    def amount(self) -> Decimal:
        return self.revenue - self.cost

    @property
    def pct(self) -> Decimal | None:
        """Of revenue.

        >>> Margin(revenue=Decimal(200), cost=Decimal(150)).pct
        Decimal('25.0')
        """
        if not self.revenue:
            return None
        return (self.amount * 100 / self.revenue).quantize(Decimal("0.1"), ROUND_HALF_UP)


@dataclass(frozen=True)
class Margins:
    """`overall` leaves out the `uncosted` lines: counted as free, they would flatter it."""

    overall: Margin | None
    lines: dict[str, Margin]
    uncosted: tuple[QuoteLine, ...]


def margins(quote: Quote, costs: Mapping[str, Decimal]) -> Margins:
    """After every discount and before tax. `costs` has unit costs by SKU, or by a custom line's key."""
    lines = {
        line.key: Margin(_after_discount(line.total, quote), cost * line.quantity)
        for line in (*quote.lines, *quote.optional_lines)
        # The cost of a card that comes in a server is part of the server's.
        if (cost := ZERO if line.included else costs.get(line.sku or line.key)) is not None
    }
    costed = [line for line in quote.lines if line.key in lines]
    overall = Margin(
        revenue=_after_discount(sum((line.total for line in costed), ZERO), quote),
        cost=sum((lines[line.key].cost for line in costed), ZERO),
    )
    uncosted = tuple(line for line in quote.lines if line.key not in lines)
    return Margins(overall if costed else None, lines, uncosted)


def _after_discount(amount: Decimal, quote: Quote) -> Decimal:
    return amount - quote.currency.percent_of(amount, quote.discount_pct)
