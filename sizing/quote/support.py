"""The cost of owning at a quote's own prices, so that support has one figure on every page."""

from dataclasses import replace

from sizing.engine.design.advice import Support
from sizing.engine.design.result import Design
from sizing.engine.report.ownership.buying import at_price
from sizing.engine.values import CENT
from sizing.quote.pricing import CUSTOM_GROUP, ZERO, Quote


def as_quoted(design: Design, quote: Quote) -> Design:
    """Before tax."""
    return at_price(design, quote.usd.net, _quoted_support(design, quote))


def _quoted_support(design: Design, quote: Quote) -> Support | None:
    """From the support in the total, or else from the optional. A custom line covers the usual term."""
    bought = [line for line in quote.lines if line.kind == "support" and line.quantity]
    lines = bought or [line for line in quote.optional_lines if line.kind == "support" and line.quantity]
    if not (listed := design.headline.support):
        return None
    if not lines:
        return replace(listed, in_total=ZERO)
    amount = sum((line.total for line in lines), ZERO)
    if bought:
        amount -= quote.currency.percent_of(amount, quote.discount_pct)
    usd = amount / quote.currency.rate
    years = next((line.quantity for line in lines if line.group != CUSTOM_GROUP), listed.years)
    return Support(
        a_year=(usd / years).quantize(CENT), years=years, in_total=usd.quantize(CENT) * bool(bought)
    )
