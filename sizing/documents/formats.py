"""Figures as documents write them. The engine's `common.words` has `number`, `count` and the like."""

from datetime import date
from decimal import ROUND_HALF_UP, Decimal

from sizing.engine.common.words import rough

_MINUS = "−"


def money(amount: Decimal) -> str:
    """
    >>> money(Decimal("1234.5")), money(Decimal(-3))
    ('$1,234.50', '−$3.00')
    """
    return f"{_MINUS if amount < 0 else ''}${abs(amount):,.2f}"


def whole_dollars(amount: Decimal) -> str:
    """For headlines and comparisons; a bill shows cents.

    >>> whole_dollars(Decimal("1234.50"))
    '$1,235'
    """
    rounded = amount.quantize(Decimal(1), ROUND_HALF_UP)
    return f"{_MINUS if rounded < 0 else ''}${abs(rounded):,}"


def percent(pct: Decimal) -> str:
    """
    >>> percent(Decimal("8.875")), percent(Decimal("10.00"))
    ('8.875%', '10%')
    """
    return f"{pct.normalize():f}%"


def share(fraction: float) -> str:
    """
    >>> share(0.4), share(0.0187)
    ('40%', '1.9%')
    """
    return f"{rough(fraction * 100)}%"


def day(when: date) -> str:
    """
    >>> day(date(2026, 3, 5))
    'March 5, 2026'
    """
    return f"{when:%B} {when.day}, {when.year}"
