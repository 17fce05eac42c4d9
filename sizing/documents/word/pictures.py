"""Drawings as PNG images, which every version of Word shows."""

from collections.abc import Sequence
from functools import cache
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from django.contrib.staticfiles import finders
from fontTools.ttLib import TTFont
from resvg_py import svg_to_bytes

_PIXELS_A_UNIT = 2


@cache
def _true_type(weight: int) -> bytes:
    """The bundled font, out of its WOFF2 wrapping, which resvg can't read."""
    font, unwrapped = TTFont(finders.find(f"fonts/inter-{weight}.woff2"), recalcBBoxes=False), BytesIO()
    font.flavor = None
    font.save(unwrapped)
    return unwrapped.getvalue()


def as_pngs(drawings: Sequence[str]) -> list[bytes]:
    with TemporaryDirectory() as folder:
        for weight in (400, 600):
            Path(folder, f"{weight}.ttf").write_bytes(_true_type(weight))
        return [
            bytes(svg_to_bytes(svg_string=svg, zoom=_PIXELS_A_UNIT, background="#fff", font_dirs=[folder]))
            for svg in drawings
        ]
