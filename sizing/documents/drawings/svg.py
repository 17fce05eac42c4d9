"""SVG elements, with no ids and no style attributes, which the content security policy forbids."""

import re
from collections.abc import Callable, Iterable
from html import escape

from django.utils.safestring import SafeString

from sizing.documents.drawings import palette

WIDE = 640
NARROW = 300
FONT = "Inter, system-ui, sans-serif"
TEXT_SIZE = 12
SMALL_SIZE = 11

Point = tuple[float, float]
Value = str | float | None

_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def _written(value: str | float) -> str:
    if isinstance(value, str):
        return escape(_NOT_XML.sub(" ", value))
    return f"{round(value, 2):g}"


def element(tag: str, *children: str, **attributes: Value) -> str:
    """Children are markup; attributes are escaped.

    >>> element("circle", r=2.5, stroke_width=1, fill=None)
    '<circle r="2.5" stroke-width="1"/>'
    """
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{_written(value)}"'
        for name, value in attributes.items()
        if value is not None
    )
    return f"<{tag}{written}>{''.join(children)}</{tag}>" if children else f"<{tag}{written}/>"


def text(
    x: float,
    y: float,
    words: str,
    *,
    anchor: str | None = None,
    size: float = TEXT_SIZE,
    colour: str = palette.TEXT,
    bold: bool = False,
) -> str:
    """`y` is the baseline. WeasyPrint doesn't inherit every font attribute, so each text carries its own."""
    return element(
        "text",
        _written(words),
        x=x,
        y=y,
        text_anchor=anchor,
        font_family=FONT,
        font_size=size,
        font_weight=600 if bold else None,
        fill=colour,
    )


def caption(x: float, y: float, words: str, anchor: str | None = None) -> str:
    return text(x, y, words, anchor=anchor, size=SMALL_SIZE, colour=palette.MUTED)


def rect(x: float, y: float, width: float, height: float, fill: str, **attributes: Value) -> str:
    return element("rect", x=x, y=y, width=width, height=height, fill=fill, **attributes)


def outline(runs: Iterable[Iterable[Point]]) -> str:
    """Path data for several runs of points. One path of many runs prints far faster than many paths.

    >>> outline([[(0, 0), (1, 2.26)], [(3, 3), (4, 4)]])
    'M0 0L1 2.3M3 3L4 4'
    """
    return "".join("M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in run) for run in runs).replace(".0", "")


def lines(runs: Iterable[Iterable[Point]], colour: str, weight: float = 1, *, dashed: bool = False) -> str:
    data = outline(runs)
    if not data:
        return ""
    return element(
        "path",
        d=data,
        fill="none",
        stroke=colour,
        stroke_width=weight,
        stroke_linejoin="round",
        stroke_dasharray="5 4" if dashed else None,
    )


def drawing(title: str, description: str, width: float, height: float, marks: Iterable[str]) -> SafeString:
    """The title and description are what a screen reader says in place of the picture."""
    return SafeString(
        element(
            "svg",
            element("title", _written(title)),
            element("desc", _written(description)),
            *marks,
            xmlns="http://www.w3.org/2000/svg",
            class_="drawing",
            role="img",
            viewBox=f"0 0 {_written(width)} {_written(height)}",
            width=width,
            height=height,
        )
    )


def responsive(draw: Callable[[int], str]) -> SafeString:
    """Both widths, of which drawings.css shows the one that fits. Scaling one would shrink its text."""
    return SafeString(
        f'<div class="drawing-frame"><div class="drawing-wide">{draw(WIDE)}</div>'
        f'<div class="drawing-narrow">{draw(NARROW)}</div></div>'
    )
