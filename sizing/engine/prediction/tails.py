"""The slowest requests, as multiples of the mean. The figures are medians of published runs."""

from math import hypot
from typing import NamedTuple

from sizing.engine.values import Percentile


class Tail(NamedTuple):
    share: float  # of requests, that are slower still
    least_ttft: float  # under arrivals; a long queue makes it more
    itl: float  # with every request of one length
    speculative_itl: float
    varied_itl: float


# Two of p90's figures were not published: they are p99's, scaled as in a normal distribution.
TAILS: dict[Percentile, Tail] = {
    "p90": Tail(0.1, 1.66, 1.05, 1.16, 1.18),
    "p99": Tail(0.01, 2.2, 1.06, 1.25, 1.33),
}


def itl_tail(percentile: Percentile, *, speculative: bool, varied: bool) -> float:
    """Speculation and varied lengths each widen the spread, independently of one another.

    >>> round(itl_tail("p99", speculative=True, varied=True), 2)
    1.41
    """
    if percentile == "mean":
        return 1.0
    tail = TAILS[percentile]
    if not varied:
        return tail.speculative_itl if speculative else tail.itl
    return 1 + hypot(tail.varied_itl - 1, tail.speculative_itl - 1 if speculative else 0)
