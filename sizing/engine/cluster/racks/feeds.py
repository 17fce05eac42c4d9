"""A and B feeds, either of which carries the whole rack and has an outlet for each of its cords."""

from collections.abc import Sequence
from typing import NamedTuple

from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.parts import Circuit, Outlet, Pdu, Whip
from sizing.engine.catalog.snapshot import Catalog, CatalogGapError
from sizing.engine.common.exact import exact, round_up


class Feed(NamedTuple):
    kw: float  # a PDU may carry less than its circuit
    circuit: Circuit
    pdu: Pdu
    whip: Whip


class Cords(NamedTuple):
    """The cords that like devices have on one feed, and the load on them all when the other feed is lost."""

    outlet: Outlet
    cords: int
    kw: float


@once_per_catalog
def feeds(catalog: Catalog) -> list[Feed]:
    """Every circuit that has a PDU and a whip on sale, smallest first."""
    found = []
    for circuit in catalog.on_sale(Circuit):
        pdu = next((pdu for pdu in catalog.on_sale(Pdu) if pdu.circuit == circuit.sku), None)
        whip = next((whip for whip in catalog.on_sale(Whip) if whip.circuit == circuit.sku), None)
        if pdu and whip:
            found.append(Feed(min(circuit.usable_kw, pdu.rated_kw), circuit, pdu, whip))
    return sorted(found, key=lambda feed: feed.kw)


def feed_of(circuit_sku: str, catalog: Catalog) -> Feed:
    return next(feed for feed in feeds(catalog) if feed.circuit.sku == circuit_sku)


def feeds_at(catalog: Catalog, volts: int) -> list[Feed]:
    if usable := [feed for feed in feeds(catalog) if feed.circuit.volts == volts]:
        return usable
    raise CatalogGapError(f"a {volts} V circuit with a PDU and a whip")


def _busiest_kw(loads: Sequence[Cords], pairs: int) -> float:
    """The cords for each type of outlet are dealt out to a feed's PDUs in turn, as the power schedule does.

    >>> _busiest_kw([Cords("C19", 3, 6), Cords("C13", 1, 0.5)], pairs=2)
    4.5
    """
    kw, dealt = [0.0] * pairs, {"C13": 0, "C19": 0}
    for load in loads:
        for pdu in range(pairs):
            cords = len(range((pdu - dealt[load.outlet]) % pairs, load.cords, pairs))
            kw[pdu] += load.kw * cords / load.cords
        dealt[load.outlet] += load.cords
    return exact(max(kw))


def choose_feed(loads: Sequence[Cords], volts: int, catalog: Catalog) -> tuple[Feed, int]:
    """The fewest pairs, and for those the smallest circuit that has the rating and the outlets."""
    usable = feeds_at(catalog, volts)
    c19 = sum(load.cords for load in loads if load.outlet == "C19")
    c13 = sum(load.cords for load in loads) - c19
    fewest = max(1, round_up(sum(load.kw for load in loads) / usable[-1].kw))
    for pairs in range(fewest, fewest + c13 + c19):
        busiest_kw = _busiest_kw(loads, pairs)
        for feed in usable:
            pdu = feed.pdu
            if feed.kw >= busiest_kw and pdu.c13_outlets * pairs >= c13 and pdu.c19_outlets * pairs >= c19:
                return feed, pairs
    cord_kw = max(load.kw / load.cords for load in loads)
    outlets = " and ".join(sorted({load.outlet for load in loads}))
    raise CatalogGapError(f"a {volts} V PDU with {outlets} outlets that carries {cord_kw:.1f} kW on one cord")
