"""What is kept of a request log."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel

from sizing.engine.common.words import count, number

# A log of one day starts a little after midnight, and ends a little before.
WHOLE_DAY_S = 23 * 3600


def span_in_words(seconds: float) -> tuple[float, str]:
    """
    >>> span_in_words(90), span_in_words(7200)
    ((90.0, 'second'), (2.0, 'hour'))
    """
    units = ((86_400, "day"), (3600, "hour"), (60, "minute"))
    size, name = next((unit for unit in units if seconds >= 2 * unit[0]), (1, "second"))
    return seconds / size, name


class Traffic(BaseModel, frozen=True):
    requests: int
    left_out: int
    start: datetime | None
    span_s: float
    peak_per_s: float
    mean_per_s: float
    chart_per_s: list[float]
    input_tokens: int
    output_tokens: int
    longest_tokens: int
    cached_share: float | None = None
    # Where the share is what could have been reused: how long memory must keep a prefix for it.
    cache_pause_s: float | None = None
    assumed: list[str] = []

    def load(self) -> dict[str, Any]:
        """As the fields of a serving workload."""
        busy = max(0.001, round(self.mean_per_s / self.peak_per_s, 3))
        fields = {
            "requests_per_s": self.peak_per_s,
            "input_tokens": self.input_tokens,
            "output_tokens": self.output_tokens,
            "max_context_tokens": max(self.longest_tokens, self.input_tokens + self.output_tokens),
            "cached_share": self.cached_share,
            "cache_pause_s": self.cache_pause_s,
            "utilization": busy if self.span_s >= WHOLE_DAY_S else None,
        }
        return {name: value for name, value in fields.items() if value is not None}

    @property
    def headline(self) -> str:
        amount, unit = span_in_words(self.span_s)
        since = f", from {self.start.day} {self.start:%B %Y}" if self.start else ""
        return (
            f"{count(self.requests, 'request')} in {number(amount)} {unit}{'s' * (amount != 1)}{since}. "
            f"The busiest minute had {number(self.peak_per_s)} a second, "
            f"and the mean was {number(self.mean_per_s)}."
        )

    @property
    def notes(self) -> list[str]:
        notes = list(self.assumed)
        if self.span_s < WHOLE_DAY_S:
            notes.append("It covers less than a day, so it may have missed your peak.")
        if self.left_out:
            notes.append(f"Left out, as failed or without a time and counts: {count(self.left_out, 'row')}.")
        if self.cached_share is None:
            notes.append("It doesn’t say how much of a prompt is reused.")
        elif self.cache_pause_s:
            notes.append(
                f"{self.cached_share:.0%} of its prompt tokens repeat a prompt’s start within an hour. "
                "The design reuses as much of that as its memory keeps."
            )
        return notes
