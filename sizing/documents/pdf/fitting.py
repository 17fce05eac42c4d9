"""How a document is fitted to its pages. An estimate has ten: it gives up detail, least useful first.

The summary, the facilities sheet, the bill and the design's figures are never given up.
"""

import re
from dataclasses import replace
from math import ceil

from sizing.documents.drawings import svg
from sizing.documents.pdf.cover import Cover, Proposal
from sizing.documents.proposal.front import Front
from sizing.documents.sections.room import DrawingKind, Room

MAX_ESTIMATE_PAGES = 10

_VIEW_BOX = re.compile(r'<svg [^>]*viewBox="0 0 ([\d.]+) ([\d.]+)"')
_MARKUP = re.compile(r"<svg .*?</svg>|<[^>]+>", re.DOTALL)
# Points of a page's height for one unit of a drawing's, with its heading. Narrow ones stand three abreast.
_WIDE_SCALE, _NARROW_SCALE = 0.83, 0.25
_POINTS_A_PAGE, _CHARACTERS_A_PAGE, _ROWS_A_PAGE = 700, 3600, 45
_PAGES_LEFT_BLANK = 1
_CHARACTERS_A_LINE, _LINES_OF_OPTIONS, _LINES_AROUND_BLOCKERS = 80, 8, 3
_ROOMY_LINES, _CROWDED_LINES = 24, 42


def _without(room: Room, *kinds: DrawingKind) -> Room:
    return replace(room, without_drawings=room.without_drawings.union(kinds))


_FULL = _without(Room(workload_panels=2, elevations=6), "oob")
_TRIMMED = replace(_FULL, specialist_notes=False, software=False, elevations=3)
_SHORT = replace(_without(_TRIMMED, "rack_power", "other_networks"), workload_panels=1, terms_chars=8000)
_SHORTER = replace(
    _SHORT, expansion_lines=False, requirements=6, assumptions=9, workload_rows=16, findings=12
)
_TERSE = replace(
    _without(_SHORTER, "elevations", "workload"),
    requirements=3,
    assumptions=5,
    workload_rows=8,
    terms_chars=2500,
)
_BARE = replace(
    _without(_TERSE, "fabric"),
    comparisons=False,
    offers=False,
    requirements=1,
    assumptions=3,
    workload_rows=4,
    findings=6,
    terms_chars=0,
)
ESTIMATE_ROOMS = (_FULL, _TRIMMED, _SHORT, _SHORTER, _TERSE, _BARE)


def may_fit(html: str) -> bool:
    """A guess, which spares laying out what is plainly too long. The renderer's count is what decides."""
    sizes = [(float(width), float(height)) for width, height in _VIEW_BOX.findall(html)]
    drawn = sum(height * (_WIDE_SCALE if width > svg.NARROW else _NARROW_SCALE) for width, height in sizes)
    characters = len(" ".join(_MARKUP.sub(" ", html).split()))
    pages = drawn / _POINTS_A_PAGE + characters / _CHARACTERS_A_PAGE + html.count("<tr") / _ROWS_A_PAGE
    return pages + _PAGES_LEFT_BLANK <= MAX_ESTIMATE_PAGES


def page_one_fullness(front: Front, cover: Cover, proposal: Proposal) -> str:
    """The classes of a proposal's body. A crowded page one has smaller type, and one that overflows even
    so is followed at once by the contents, not by a blank. It is a guess, from a count of lines."""
    texts = [proposal.summary, proposal.blocker_reason, front.need, front.offer, front.arrival]
    texts += [*front.blockers, *front.shortfalls, *front.price, *front.ready]
    lines = sum(ceil(len(line) / _CHARACTERS_A_LINE) for text in texts for line in text.splitlines())
    lines += len(cover.title) // 40 + max(len(cover.customer), len(proposal.contact)) // 25
    lines += _LINES_OF_OPTIONS * bool(front.options) + _LINES_AROUND_BLOCKERS * bool(front.blockers)
    if lines <= _ROOMY_LINES:
        return ""
    return "crowded" if lines <= _CROWDED_LINES else "crowded overflowing"
