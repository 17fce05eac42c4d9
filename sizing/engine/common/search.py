"""Finding the best of many without working each one out."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from heapq import heapify, heappop, heappush
from math import ceil, inf, log
from typing import TypeVar

Option = TypeVar("Option")
Rank = tuple[float | Decimal, ...]
_MOST_TRIES = 60
_CLOSE = 1e-6
RUNG = 2 ** (-1 / 128)  # each is 0.5% below the last
_AIMED_TRIES = 7


def ranked(options: Sequence[Option], *guesses: Callable[[Option], Rank]) -> Iterator[Option]:
    """`sorted(options, key=guesses[-1])`. Each earlier guess is quicker, and never above the last.

    Only the most promising option is looked at more closely, so the first few come cheaply.

    >>> next(ranked([30, 11, 12], lambda n: (n,), lambda n: (n + 5,)))  # 30 is never looked at again
    11
    """
    queue = [(guesses[0](option), place, 1) for place, option in enumerate(options)]
    heapify(queue)
    while queue:
        _, place, looks = heappop(queue)
        if looks == len(guesses):
            yield options[place]
        else:
            heappush(queue, (guesses[looks](options[place]), place, looks + 1))


def highest_within(strain: Callable[[float], float], least: float, most: float) -> float:
    """The highest load from `least` to `most` whose strain, which never falls, is at most 1; 0 if none is.

    Loads are rungs of a ladder down from `most`, so that a greater strain can never find a higher one.
    It aims along the line through its last two tries, which takes half as many as halving does.

    >>> round(highest_within(lambda load: load / 300, 1, 1024)), highest_within(lambda _: 2, 1, 9)
    (300, 0)
    """
    most = max(least, most)
    if (at_most := strain(most)) <= 1:
        return most
    if (at_least := strain(least)) > 1:
        return 0

    def rung_below(load: float) -> int:
        return ceil(log(load / most, RUNG) - _CLOSE)

    too_high, allowed = 0, rung_below(least)
    tries = [(most, at_most), (least, at_least)]
    while allowed - too_high > 1:
        (before, at_before), (last, at_last) = tries[-2:]
        slope = (at_last - at_before) / (last - before or inf)
        aim = last + (1 - at_last) / slope if 0 < slope < inf and len(tries) < 2 + _AIMED_TRIES else 0
        if aim > 0 and too_high <= (rung := rung_below(aim)) <= allowed:
            rung = min(max(rung, too_high + 1), allowed - 1)
        else:
            rung = (too_high + allowed) // 2
        load = most * RUNG**rung
        tries.append((load, strain(load)))
        too_high, allowed = (too_high, rung) if tries[-1][1] <= 1 else (rung, allowed)
    return max(least, most * RUNG**allowed)


def root(rising: Callable[[float], float], low: float, high: float) -> float:
    """Where `rising` crosses 0, or the end of the range that is nearest to that.

    This is false position, with the Illinois rule that halves the value at an end that is not moving.

    >>> round(root(lambda x: x * x - 2, 0, 100), 6), root(lambda x: x - 7, 0, 5)
    (1.414214, 5)
    """
    if (at_low := rising(low)) >= 0:
        return low
    if (at_high := rising(high)) <= 0:
        return high
    guess, last = low, 0.0
    for _ in range(_MOST_TRIES):
        before, guess = guess, low + (high - low) * at_low / (at_low - at_high)
        value = rising(guess)
        if abs(guess - before) <= _CLOSE * guess and abs(value) <= _CLOSE * max(1, guess):
            break
        if value < 0:
            low, at_low, at_high = guess, value, at_high / (2 if last < 0 else 1)
        else:
            high, at_high, at_low = guess, value, at_low / (2 if last > 0 else 1)
        last = value
    return guess
