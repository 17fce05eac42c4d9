"""Hebrew and Arabic among English words and figures."""

import re
from unicodedata import bidirectional

_MARK = "\N{LEFT-TO-RIGHT MARK}"
_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
# From one right-to-left letter to another, with no Latin letter or markup between them.
_RUN = rf"{_LETTER}(?:(?:[^<>A-Za-z]|&#?\w+;){{0,40}}?{_LETTER})*"
_ANY_LETTER = re.compile(_LETTER)
_RUN_OR_PARAGRAPH = re.compile(rf'<p dir="rtl">.*?</p>|({_RUN})', re.DOTALL)


def left_to_right(html: str) -> str:
    """Unicode draws the figures that follow a right-to-left name to its left. A mark on each side stops that.

    >>> left_to_right("<td>שלום עולם: 33 to 48 ms</td>").replace(_MARK, "|")
    '<td>|שלום עולם|: 33 to 48 ms</td>'
    """
    if not _ANY_LETTER.search(html):
        return html
    return _RUN_OR_PARAGRAPH.sub(lambda found: f"{_MARK}{found[1]}{_MARK}" if found[1] else found[0], html)


def reads_right_to_left(paragraph: str) -> bool:
    """By most of its letters: an English sentence may start with a Hebrew name.

    >>> reads_right_to_left("שלום needs 8 GPUs"), reads_right_to_left("אנחנו צריכים 8 GPU")
    (False, True)
    """
    kinds = [bidirectional(char) for char in paragraph]
    return kinds.count("R") + kinds.count("AL") > kinds.count("L")
