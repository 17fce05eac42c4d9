"""Finding the best of many without working each one out."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from heapq import heapify, heappop, heappush
from typing import TypeVar

Option = TypeVar("Option")
Rank = tuple[float | Decimal, ...]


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


def most_within(strain: Callable[[int], float], most: int) -> int:
    """The largest count up to `most` whose strain, which never falls, is at most 1; 0 if there is none.

    Strain rises almost in a straight line, so aiming along it takes half the tries that halving does.

    >>> most_within(lambda count: count / 300, 1024), most_within(lambda count: 2, 1024)
    (300, 0)
    """
    if most < 1 or (at_low := strain(1)) > 1:
        return 0
    if (at_high := strain(most)) <= 1:
        return most
    low, high, tries = 1, most, 0
    while high - low > 1:
        tries += 1
        # A curve can keep the aim on one side for long, so after a few tries it is halving after all.
        share = (1 - at_low) / (at_high - at_low) if tries <= 4 else 0.5
        count = min(high - 1, low + max(1, int((high - low) * share)))
        if (at_count := strain(count)) <= 1:
            low, at_low = count, at_count
        else:
            high, at_high = count, at_count
    return low
