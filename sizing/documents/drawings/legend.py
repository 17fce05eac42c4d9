"""The key beneath a drawing."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from sizing.documents.drawings import palette, svg
from sizing.documents.drawings.lettering import shorten, width_of

ROW = 18
_SWATCH = 21
_GAP = 14


class Key(NamedTuple):
    label: str
    colour: str
    look: Literal["box", "line", "dashed", "dot", "empty"] = "box"


def _swatch(key: Key, x: float, y: float) -> str:
    if key.look in ("line", "dashed"):
        return svg.lines([[(x, y), (x + 15, y)]], key.colour, 2, dashed=key.look == "dashed")
    if key.look == "dot":
        return svg.element("circle", cx=x + 8, cy=y, r=4, fill=key.colour)
    edge = palette.RULE if key.look == "empty" else None
    return svg.rect(x + 1, y - 5, 14, 10, key.colour, rx=2, stroke=edge)


def legend(keys: Iterable[Key], top: float, width: float) -> tuple[list[str], float]:
    """The marks, flowed into rows, and the y at which they end."""
    marks: list[str] = []
    x, bottom = width, top
    for key in keys:
        label = shorten(key.label, width - _SWATCH, svg.SMALL_SIZE)
        needed = _SWATCH + width_of(label, svg.SMALL_SIZE)
        if x + needed > width:
            x, bottom = 0, bottom + ROW
        middle = bottom - ROW / 2
        marks += [_swatch(key, x, middle), svg.text(x + _SWATCH, middle + 4, label, size=svg.SMALL_SIZE)]
        x += needed + _GAP
    return marks, bottom
