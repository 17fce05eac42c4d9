"""How an estimate is kept to ten pages: it gives up detail in steps, least useful first.

The summary, the facilities sheet, the bill and the design's figures are never given up.
"""

import re
from dataclasses import replace

from sizing.documents.sections.room import DrawingKind, Room

MAX_ESTIMATE_PAGES = 10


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
    requirements=1,
    assumptions=3,
    workload_rows=4,
    findings=6,
    terms_chars=0,
)
ESTIMATE_ROOMS = (_FULL, _TRIMMED, _SHORT, _SHORTER, _TERSE, _BARE)


def may_fit(html: str) -> bool:
    return True
