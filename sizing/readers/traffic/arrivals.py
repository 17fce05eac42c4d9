"""When a log's requests came, counted in ten-second bins so that memory doesn't grow with their number."""

import math
from array import array
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, compress, count, islice
from operator import sub

from sizing.readers.evidence import EvidenceError

BIN_S = 10
PEAK_S = 60
MAX_DAYS = 400
CHART_POINTS = 96


def _zeros(length: int) -> "array[int]":
    return array("I", [0]) * length


@dataclass
class Arrivals:
    """Add every time before reading a figure. They may come in any order."""

    first_s: float = math.inf
    last_s: float = -math.inf
    requests: int = 0
    _first_bin: int = 0
    _bins: "array[int]" = field(default_factory=lambda: _zeros(0))

    @property
    def span_s(self) -> float:
        return self.last_s - self.first_s

    def add(self, times_s: list[float]) -> None:
        if not times_s:
            return
        self.first_s, self.last_s = min(self.first_s, *times_s), max(self.last_s, *times_s)
        if self.span_s > MAX_DAYS * 86_400:
            raise EvidenceError(
                f"Its times cover more than {MAX_DAYS} days. Look for a wrong date, or shorten it."
            )
        first, last = int(self.first_s // BIN_S), int(self.last_s // BIN_S)
        if self.requests and first < self._first_bin:
            self._bins = _zeros(self._first_bin - first) + self._bins
        self._bins.extend(_zeros(last - first + 1 - len(self._bins)))
        self._first_bin, self.requests = first, self.requests + len(times_s)
        for number, requests in Counter([time_s // BIN_S for time_s in times_s]).items():
            self._bins[int(number) - first] += requests

    @property
    def rounded_to_s(self) -> int:
        """The step of a clock so coarse that requests pile up on its ticks; else 0."""
        step = 0
        for place in compress(count(), self._bins):
            if (step := math.gcd(step, place)) and step * BIN_S <= PEAK_S:
                return 0
        is_on_a_tick = self.first_s % PEAK_S == 0 == self.last_s % PEAK_S
        return step * BIN_S if is_on_a_tick and max(self._bins) > 1 else 0

    @property
    def mean_per_s(self) -> float:
        return (self.requests - 1) / self.span_s

    @cached_property
    def _by_minute(self) -> "array[int]":
        """The requests in the minute that starts at each bin."""
        so_far = array("I", accumulate(self._bins, initial=0))
        width = min(PEAK_S // BIN_S, len(self._bins))
        return array("I", map(sub, islice(so_far, width, None), so_far))

    @property
    def peak_per_s(self) -> float:
        """In the busiest minute, or over the whole of a shorter log."""
        return max(max(self._by_minute) / PEAK_S, self.mean_per_s)

    def chart(self) -> list[float]:
        """The busiest minute of each equal part of the log, in requests a second."""
        minutes = self._by_minute
        parts = min(CHART_POINTS, len(minutes))
        if parts == 1:
            return [self.peak_per_s] * 2
        edges = [len(minutes) * part // parts for part in range(parts + 1)]
        return [max(minutes[edges[part] : edges[part + 1]]) / PEAK_S for part in range(parts)]
