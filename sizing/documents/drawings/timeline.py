"""Jobs against their deadlines, on one scale of days."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.utils.safestring import SafeString

from sizing.documents.drawings import palette, svg
from sizing.documents.drawings.axes import linear_axis
from sizing.documents.drawings.legend import Key, legend
from sizing.documents.drawings.lettering import shorten, width_of

_ROW_HEIGHT, _BAR_HEIGHT = 40, 14
_MARGIN_COLOUR = "#a5d6cc"
_MOST_RUNS_MARKED = 24


class Span(NamedTuple):
    """In days from the first. It is likeliest to end on `likely`, and promised by `promised`."""

    label: str
    note: str
    start: float
    likely: float
    promised: float
    deadline: float | None
    rounds: int = 1  # runs in turn


def timeline(spans: Sequence[Span], width: int = svg.WIDE) -> SafeString:
    last_day = max(max(span.promised, span.deadline or 0) for span in spans)
    unit, per_day = ("Hours", 24) if last_day < 2 else ("Days", 1)
    axis = linear_axis(unit, [last_day * per_day])
    scale = (width - 2) * per_day / axis.ticks[-1]
    marks = [mark for row, span in enumerate(spans) for mark in _row(span, row * _ROW_HEIGHT, scale, width)]
    bottom = len(spans) * _ROW_HEIGHT + 10
    for tick in axis.ticks:
        anchor = "start" if not tick else "end" if tick == axis.ticks[-1] else "middle"
        words = axis.label(tick) if tick else unit
        marks.append(svg.caption(1 + tick / per_day * scale if tick else 0, bottom, words, anchor))
    keys = [Key("Likeliest", palette.GREEN), Key("Margin, up to the promise", _MARGIN_COLOUR)]
    keys += [Key("Deadline", palette.RED, "line")] * any(span.deadline for span in spans)
    key_marks, height = legend(keys, bottom + 6, width)
    description = " ".join(f"{span.label}: {span.note}." for span in spans)
    return svg.drawing("The jobs against their deadlines", description, width, height, marks + key_marks)


def _row(span: Span, top: float, scale: float, width: int) -> Iterator[str]:
    note_width = width_of(span.note, svg.SMALL_SIZE)
    yield svg.text(0, top + 12, shorten(span.label, width - note_width - 8))
    yield svg.caption(width, top + 12, span.note, "end")
    top, left = top + 18, 1 + span.start * scale
    yield svg.rect(1, top, width - 2, _BAR_HEIGHT, palette.SUNKEN)
    for end, colour in ((span.promised, _MARGIN_COLOUR), (span.likely, palette.GREEN)):
        yield svg.rect(left, top, max(1.5, (end - span.start) * scale), _BAR_HEIGHT, colour)
    if span.rounds <= _MOST_RUNS_MARKED:
        ends = (left + (span.likely - span.start) * scale * n / span.rounds for n in range(1, span.rounds))
        yield svg.lines([[(x, top), (x, top + _BAR_HEIGHT)] for x in ends], palette.WHITE)
    if span.deadline:
        x = 1 + span.deadline * scale
        yield svg.lines([[(x, top - 3), (x, top + _BAR_HEIGHT + 3)]], palette.RED, 2)
