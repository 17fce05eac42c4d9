"""Axes with round ticks."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from sizing.documents.drawings.lettering import compact

Label = Callable[[float], str]


@dataclass(frozen=True)
class Axis:
    """Runs from its first tick to its last."""

    title: str
    ticks: tuple[float, ...]
    label: Label = compact
    logarithmic: bool = False

    def fraction(self, value: float) -> float:
        """How far along a value lies. One beyond an end is held at that end."""
        low, high = self.ticks[0], self.ticks[-1]
        value = min(max(value, low), high)
        if self.logarithmic:
            return math.log(value / low) / math.log(high / low)
        return (value - low) / (high - low)


def linear_axis(title: str, values: Iterable[float], label: Label = compact, *, whole: bool = False) -> Axis:
    """An axis that covers zero and the values. `whole` keeps ticks off fractions, for things counted.

    >>> linear_axis("kW", [37.2]).ticks
    (0, 10, 20, 30, 40)
    >>> linear_axis("Requests", [2], whole=True).ticks
    (0, 1, 2)
    """
    covered = [0, *values]
    low, high = min(covered), max(covered)
    if low == high:
        high = 1
    least_step = max((high - low) / 6, 1 if whole else 0)
    power = 10 ** math.floor(math.log10(least_step))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least_step)
    steps = range(math.floor(low / step), math.ceil(high / step) + 1)
    return Axis(title, tuple(index * step for index in steps), label)


def log_axis(title: str, values: Iterable[float], label: Label = compact) -> Axis:
    """An axis that covers the positive values.

    >>> log_axis("ms", [3, 4200]).ticks
    (1, 10, 100, 1000, 10000)
    >>> log_axis("ms", [6, 70]).ticks
    (5, 10, 20, 50, 100)
    """
    covered = [value for value in values if value > 0] or [1]
    low, high = min(covered), max(covered)
    if low == high:
        high *= 2
    factors = (1, 2, 5) if high / low <= 200 else (1,)
    powers = range(math.floor(math.log10(low)) - 1, math.ceil(math.log10(high)) + 2)
    ticks = [factor * 10**power for power in powers for factor in factors]
    first = max(tick for tick in ticks if tick <= low)
    last = min(tick for tick in ticks if tick >= high)
    return Axis(title, tuple(tick for tick in ticks if first <= tick <= last), label, logarithmic=True)
