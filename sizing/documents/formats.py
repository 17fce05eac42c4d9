"""Figures as documents write them. The engine's `common.words` has `dollars`, `number` and the like."""

from datetime import date
from decimal import Decimal

from sizing.engine.common.words import rough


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
