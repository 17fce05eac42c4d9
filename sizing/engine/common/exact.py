"""Rounding that float error can't tip.

A figure goes through a 12-digit decimal string before it is rounded or compared: far more digits than any
input has, and far fewer than the place where a short chain of float operations goes wrong.
"""

import math
from functools import lru_cache

# Below _LARGE, 12 digits can't carry a figure over the last hundredth of the way to a whole number.
_CLEAR, _LARGE = 0.99, 10**9


@lru_cache(maxsize=4096)  # the candidates of one sizing round many of the same figures
def exact(value: float) -> float:
    """
    >>> exact(0.1 + 0.2)
    0.3
    """
    return float(f"{value:.12g}") or 0.0


def round_up(value: float) -> int:
    """
    >>> round_up(50 * 1.1)
    55
    """
    whole = math.ceil(value)
    return whole if whole - value < _CLEAR and whole < _LARGE else math.ceil(exact(value))


def round_down(value: float) -> int:
    """
    >>> round_down(30.6 / 10.2), round_down(0.3 / 0.1)
    (3, 3)
    """
    whole = math.floor(value)
    return whole if value - whole < _CLEAR and whole < _LARGE else math.floor(exact(value))


def divide_up(count: int, size: int) -> int:
    """How many containers of `size` hold `count` things.

    >>> divide_up(17, 8)
    3
    """
    return -(-count // size)


def figure(value: float) -> float:
    """Four digits are more than any prediction here can vouch for."""
    return float(f"{value:.4g}")
