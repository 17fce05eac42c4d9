"""How an estimate is kept to ten pages."""

from sizing.documents.quote import Quote
from sizing.documents.sections.room import Room
from sizing.engine.design.result import Design

MAX_ESTIMATE_PAGES = 10
PROPOSAL_ROOM = Room()

_ROOMY = Room(without_drawings=frozenset({"oob"}), workload_panels=2)


def estimate_rooms(design: Design, quote: Quote) -> list[Room]:
    return [_ROOMY]
