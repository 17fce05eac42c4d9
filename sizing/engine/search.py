"""Finding the best of many without working each one out."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from decimal import Decimal
from typing import TypeVar

Option = TypeVar("Option")
Rank = tuple[int | Decimal, ...]


def least(
    options: Sequence[Option], rank: Callable[[Option], Rank], at_best: Callable[[Option], Rank]
) -> Option:
    """`min(options, key=rank)`, given a quick `at_best` that is never above `rank`. Ties go to the first.

    >>> least([30, 11, 12], rank=lambda n: (n + 5,), at_best=lambda n: (n,))  # 30 is never ranked
    11
    """
    hopes = sorted((at_best(option), place) for place, option in enumerate(options))
    first = hopes[0][1]
    best = rank(options[first]), first
    for hope, place in hopes[1:]:
        if (hope, place) > best:
            break
        best = min(best, (rank(options[place]), place))
    return options[best[1]]


def first_of_each(options: Iterable[Option], kind: Callable[[Option], Hashable]) -> list[Option]:
    """Parts come cheapest first, so of those that do the same job only the first can win.

    >>> first_of_each(["a1", "b2", "a3"], kind=lambda name: name[0])
    ['a1', 'b2']
    """
    firsts: dict[Hashable, Option] = {}
    for option in options:
        firsts.setdefault(kind(option), option)
    return list(firsts.values())
