"""Figures as documents write them. The engine's `common.words` has `dollars`, `number` and the like."""

from datetime import date
from decimal import Decimal

from sizing.engine.common.words import rough
from sizing.engine.design.compute import Range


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


def spread(best: float, likely: Range | None, unit: str) -> str:
    """
    >>> spread(28.2, Range(low=22.4, high=36.1), "ms"), spread(28.2, None, "ms")
    ('22 to 36 ms', 'about 28 ms')
    """
    if likely is None or rough(likely.low) == rough(likely.high):
        return f"about {rough(best)} {unit}"
    return f"{rough(likely.low)} to {rough(likely.high)} {unit}"
