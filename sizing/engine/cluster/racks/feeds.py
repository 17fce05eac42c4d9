"""A and B feeds, either of which carries the whole rack and has an outlet for each of its cords."""

from collections.abc import Sequence
from math import sqrt

from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.parts import RackSystem
from sizing.engine.catalog.rack_parts import Circuit, Outlet, Pdu, Whip
from sizing.engine.catalog.snapshot import Catalog, CatalogGapError, PinError
from sizing.engine.common.exact import exact, round_up
from sizing.engine.common.records import record


@record
class Feed:
    kw: float  # a PDU may carry less than its circuit
    circuit: Circuit
    pdu: Pdu
    whip: Whip


@record
class Cords:
    """The cords that like devices have on one feed, and the load on them all when the other feed is lost."""

    outlet: Outlet
    cords: int
    kw: float


def _feed(catalog: Catalog, pdu: Pdu) -> Feed | None:
    circuit = next((each for each in catalog.on_sale(Circuit) if each.sku == pdu.circuit), None)
    whip = next((each for each in catalog.on_sale(Whip) if each.circuit == pdu.circuit), None)
    return Feed(min(circuit.usable_kw, pdu.rated_kw), circuit, pdu, whip) if circuit and whip else None


@once_per_catalog
def feeds(catalog: Catalog) -> list[Feed]:
    """Every circuit that has a PDU and a whip on sale, with its cheapest PDU, smallest first."""
    cheapest = {pdu.circuit: pdu for pdu in reversed(catalog.on_sale(Pdu))}
    return sorted(filter(None, (_feed(catalog, pdu) for pdu in cheapest.values())), key=lambda feed: feed.kw)


@once_per_catalog
def feeds_at(catalog: Catalog, volts: int) -> list[Feed]:
    if usable := [feed for feed in feeds(catalog) if feed.circuit.volts == volts]:
        return usable
    raise CatalogGapError(f"a {volts} V circuit with a PDU and a whip")


def pinned_feed(catalog: Catalog, pdu: Pdu, volts: int | None) -> tuple[Feed, int]:
    """With the site's voltage, which it implies if none is stated. One phase of 400 V is 230 V."""
    if not (feed := _feed(catalog, pdu)):
        raise PinError(pdu, "has no circuit or whip on sale")
    circuit, sites = feed.circuit, {each.circuit.volts for each in feeds(catalog) if each.circuit.phases == 3}
    of_phase = [site for site in sites if circuit.phases == 1 and abs(site / sqrt(3) - circuit.volts) < 2]
    if volts not in (None, circuit.volts, *of_phase):
        raise PinError(pdu, f"is for {circuit.volts} V, and the site has {volts} V")
    return feed, volts or min(of_phase, default=circuit.volts)


def shelf_feed(catalog: Catalog, system: RackSystem, volts: int) -> Feed:
    """Each power shelf plugs straight into the smallest circuit that carries it."""
    for feed in feeds_at(catalog, volts):
        if feed.circuit.usable_kw >= system.shelf_kw:
            return feed
    raise CatalogGapError(
        f"a {volts} V circuit for the {system.shelf_kw:g} kW power shelves of the {system.name}"
    )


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


def choose_feed(loads: Sequence[Cords], usable: Sequence[Feed], volts: int) -> tuple[Feed, int]:
    """The fewest pairs, and for those the smallest circuit that has the rating and the outlets."""
    kw, c13, c19 = 0.0, 0, 0
    for load in loads:
        kw += load.kw
        if load.outlet == "C19":
            c19 += load.cords
        else:
            c13 += load.cords
    fewest = round_up(kw / usable[-1].kw) or 1
    for pairs in range(fewest, fewest + c13 + c19):
        busiest_kw = exact(kw) if pairs == 1 else _busiest_kw(loads, pairs)
        for feed in usable:
            if (
                feed.kw >= busiest_kw
                and feed.pdu.c13_outlets * pairs >= c13
                and feed.pdu.c19_outlets * pairs >= c19
            ):
                return feed, pairs
    cord_kw = max(load.kw / load.cords for load in loads)
    outlets = " and ".join(sorted({load.outlet for load in loads}))
    raise CatalogGapError(f"a {volts} V PDU with {outlets} outlets that carries {cord_kw:.1f} kW on one cord")
