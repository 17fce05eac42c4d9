"""A and B feeds, either of which carries the whole rack."""

from typing import NamedTuple

from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.parts import Circuit, Pdu, Whip
from sizing.engine.catalog.snapshot import Catalog, CatalogGapError
from sizing.engine.common.exact import exact, round_up


class Feed(NamedTuple):
    kw: float  # a PDU may carry less than its circuit
    circuit: Circuit
    pdu: Pdu
    whip: Whip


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


def _feeds_at(volts: int, catalog: Catalog) -> list[Feed]:
    if usable := [feed for feed in feeds(catalog) if feed.circuit.volts == volts]:
        return usable
    raise CatalogGapError(f"a {volts} V circuit with a PDU and a whip")


def fewest_outlets(volts: int, catalog: Catalog) -> int:
    """A rack is filled before its PDU is chosen, so it must suit any of them."""
    return min(feed.pdu.c13_outlets + feed.pdu.c19_outlets for feed in _feeds_at(volts, catalog))


def choose_feed(rack_kw: float, volts: int, catalog: Catalog) -> tuple[Feed, int]:
    """The fewest pairs, and for those the smallest circuit that is rated for the load."""
    usable = _feeds_at(volts, catalog)
    pairs = max(1, round_up(rack_kw / usable[-1].kw))
    return next(feed for feed in usable if exact(feed.kw * pairs) >= exact(rack_kw)), pairs
