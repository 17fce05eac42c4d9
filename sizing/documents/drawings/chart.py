"""A chart of one quantity against another."""

import math
from collections.abc import Iterable, Iterator

from django.utils.safestring import SafeString

from sizing.documents.drawings import palette, svg
from sizing.documents.drawings.axes import Axis
from sizing.documents.drawings.legend import Key, legend
from sizing.documents.drawings.lettering import shorten, width_of
from sizing.documents.drawings.svg import Point

_TOP = 28


class Chart:
    """Add marks in the axes' own units, back to front. A mark with a label gets a key in the legend."""

    def __init__(self, x: Axis, y: Axis, width: int = svg.WIDE, plot_height: int = 200) -> None:
        self._x, self._y, self._width = x, y, width
        self._left = max(width_of(y.label(tick), svg.SMALL_SIZE) for tick in y.ticks) + 10
        self._right = width - max(8, width_of(x.label(x.ticks[-1]), svg.SMALL_SIZE) / 2 + 2)
        self._bottom = _TOP + plot_height
        self._marks: list[str] = []
        self._keys: list[Key] = []

    def line(
        self, points: Iterable[Point], colour: str = palette.GREEN, label: str = "", *, dashed: bool = False
    ) -> None:
        mark = svg.lines([map(self._place, points)], colour, 1.5 if dashed else 2.25, dashed=dashed)
        self._add(mark, Key(label, colour, "dashed" if dashed else "line"))

    def scatter(self, points: Iterable[Point], colour: str = palette.GREEN, label: str = "") -> None:
        """One path, with one dot a pixel, however many points there are."""
        pixels = sorted({(round(x), round(y)) for x, y in map(self._place, points)})
        data = "".join(f"M{x} {y}h.1" for x, y in pixels)
        mark = svg.element(
            "path", d=data, fill="none", stroke=colour, stroke_width=4, stroke_linecap="round", opacity=0.6
        )
        self._add(mark if pixels else "", Key(label, colour, "dot"))

    def level(self, y: float, label: str, colour: str = palette.RED) -> None:
        """A dashed line across the chart, such as a limit."""
        self.line([(self._x.ticks[0], y), (self._x.ticks[-1], y)], colour, label, dashed=True)

    def point(self, at: Point, label: str, colour: str = palette.INK) -> None:
        """One marked point, with a line down to the axis."""
        x, y = self._place(at)
        self._marks.append(svg.lines([[(x, y), (x, self._bottom)]], palette.RULE))
        dot = svg.element("circle", cx=x, cy=y, r=5.5, fill=colour, stroke=palette.WHITE, stroke_width=2)
        self._add(dot, Key(label, colour, "dot"))

    def render(self, title: str, description: str) -> SafeString:
        keys, bottom = legend(self._keys, self._bottom + 42, self._width)
        return svg.drawing(title, description, self._width, bottom, [*self._frame(), *self._marks, *keys])

    def _add(self, mark: str, key: Key) -> None:
        self._marks.append(mark)
        if key.label:
            self._keys.append(key)

    def _place(self, point: Point) -> Point:
        return (
            self._left + self._x.fraction(point[0]) * (self._right - self._left),
            self._bottom - self._y.fraction(point[1]) * (self._bottom - _TOP),
        )

    def _frame(self) -> Iterator[str]:
        left, right, bottom = self._left, self._right, self._bottom
        xs = [(self._place((tick, 0))[0], self._x.label(tick)) for tick in self._x.ticks]
        ys = [(self._place((0, tick))[1], self._y.label(tick)) for tick in self._y.ticks]
        yield svg.lines([[(left, y), (right, y)] for y, _ in ys], palette.GRID)
        ticks = [[(x, bottom), (x, bottom + 4)] for x, _ in xs]
        yield svg.lines([[(left, bottom), (right, bottom)], *ticks], palette.RULE)
        widest = max(width_of(label, svg.SMALL_SIZE) for _, label in xs) + 6
        every = math.ceil(widest * (len(xs) - 1) / (right - left))
        yield from (svg.caption(x, bottom + 17, label, "middle") for x, label in xs[::every])
        yield from (svg.caption(left - 7, y + 4, label, "end") for y, label in ys)
        yield svg.text(0, 12, shorten(self._y.title, self._width - 12), bold=True, colour=palette.INK)
        yield svg.caption((left + right) / 2, bottom + 34, self._x.title, "middle")
