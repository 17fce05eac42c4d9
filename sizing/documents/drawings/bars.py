"""Horizontal bars, each with its name and figure."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.utils.safestring import SafeString

from sizing.documents.drawings import palette, svg
from sizing.documents.drawings.legend import Key, legend
from sizing.documents.drawings.lettering import shorten, width_of

_THICKNESS = 14


class Bar(NamedTuple):
    label: str
    value: float
    figure: str
    colour: str = palette.GREEN


class Limit(NamedTuple):
    label: str
    value: float


def bar_chart(
    title: str, bars: Sequence[Bar], width: int = svg.WIDE, limit: Limit | None = None
) -> SafeString:
    """Names stand beside the bars where there is room, and above them where there is not."""
    stacked = width < svg.WIDE
    row = 40 if stacked else 26
    left = 0 if stacked else min(max((width_of(bar.label) for bar in bars), default=0) + 14, width * 0.4)
    right = width - (1 if stacked else max((width_of(bar.figure) for bar in bars), default=0) + 20)
    scale = (right - left) / (max([limit.value if limit else 0, *(bar.value for bar in bars)]) or 1)
    tops = [index * row + (20 if stacked else 6) for index in range(len(bars))]

    marks: list[str] = []
    for bar, top in zip(bars, tops, strict=True):
        marks += _lettering(bar, top - 6 if stacked else top + 11, width, left)
        marks.append(svg.rect(left, top, right - left, _THICKNESS, palette.SUNKEN, rx=2))
        if bar.value > 0:
            marks.append(svg.rect(left, top, max(bar.value * scale, 1.5), _THICKNESS, bar.colour, rx=2))
    bottom: float = row * len(bars)
    described = [f"{bar.label}: {bar.figure}." for bar in bars]
    if limit:
        x = left + limit.value * scale
        marks.append(svg.lines([[(x, top - 3), (x, top + _THICKNESS + 3)] for top in tops], palette.INK, 2))
        keys, bottom = legend([Key(limit.label, palette.INK, "line")], bottom + 4, width)
        marks += keys
        described.append(f"{limit.label}.")
    return svg.drawing(title, " ".join(described), width, max(bottom, 1), marks)


def _lettering(bar: Bar, baseline: float, width: int, label_room: float) -> Iterator[str]:
    room = label_room or width - width_of(bar.figure) - 8
    yield svg.text(0, baseline, shorten(bar.label, room - 8))
    yield svg.text(width - 1, baseline, bar.figure, anchor="end", bold=True, colour=palette.INK)
