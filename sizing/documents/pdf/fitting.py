"""How an estimate is kept to ten pages."""

from dataclasses import replace

from sizing.documents.quote import Quote
from sizing.documents.sections.room import Room
from sizing.engine.design.result import Design

MAX_ESTIMATE_PAGES = 10
PROPOSAL_ROOM = Room()

_ROOMY = Room(without_drawings=frozenset({"oob"}), workload_panels=2, specialist_notes=False, software=False)


def estimate_rooms(design: Design, quote: Quote) -> list[Room]:
    return [_ROOMY]
