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
