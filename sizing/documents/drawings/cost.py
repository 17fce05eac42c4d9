"""Where the money goes."""

from collections.abc import Mapping
from decimal import Decimal

from django.utils.safestring import SafeString

from sizing.documents.drawings import svg
from sizing.documents.drawings.bars import Bar, bar_chart
from sizing.engine.design.bill import GROUP_NAMES
from sizing.engine.design.inventory import BillGroup
from sizing.quote.currency import USD, Currency


def _share(fraction: Decimal) -> str:
    """
    >>> [_share(Decimal(fraction)) for fraction in ("0.004", "0.25", "0.998", "1")]
    ['<1%', '25%', '>99%', '100%']
    """
    if fraction < Decimal("0.01"):
        return "<1%"
    return ">99%" if Decimal("0.99") < fraction < 1 else f"{fraction:.0%}"


def cost_by_subsystem(
    subtotals: Mapping[BillGroup, Decimal], width: int = svg.WIDE, currency: Currency = USD
) -> SafeString:
    """Dearest first."""
    total = sum(subtotals.values())
    bars = [
        Bar(
            GROUP_NAMES[group],
            float(amount),
            f"{currency.write(amount, cents=False)} · {_share(amount / total)}",
        )
        for group, amount in sorted(subtotals.items(), key=lambda item: -item[1])
        if amount
    ]
    return bar_chart("Cost by subsystem", bars, width)
