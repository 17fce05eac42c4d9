"""Every power cord: from which supply, to which outlet of which PDU."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple, cast

from sizing.engine.catalog.parts import Racked, RackSystem
from sizing.engine.catalog.rack_parts import OUTLET_FOR, Circuit, Cord, Pdu
from sizing.engine.common.exact import divide_up
from sizing.engine.design.inventory import PDUS, DeviceGroup
from sizing.engine.design.places import Spot, pdu_name, stacks_of
from sizing.engine.design.result import Design
from sizing.engine.design.site import RackType
from sizing.engine.report.cable_schedule import places_of


class PowerLink(NamedTuple):
    """`kw` is the cord's share of its device when the other feed is lost."""

    spot: Spot
    group: DeviceGroup
    supply: str
    inlet: str
    feed: str
    pdu: str
    outlet: str
    cord: Cord | None
    kw: float
    typical_share: float  # of that load


def _typical_share(group: DeviceGroup) -> float:
    return min(1, group.typical_kw / group.kw)


def pdus(design: Design) -> Iterator[tuple[Spot, Pdu]]:
    if design.has_power_plan and (places := places_of(design)):
        spots = places.spots(PDUS)
        for stack in (each for each in places.stacks(PDUS) if each.each):
            pdu = cast(Pdu, design.parts[stack.kind.pdu or ""])
            yield from ((spot, pdu) for spot in spots[stack.first :][: stack.each * stack.kind.count])


def supply_names(part: Racked) -> list[tuple[str, int]]:
    """Each inlet's name, and its feed: 0 for A, which has the odd supplies, and 1 for B."""
    inlets = product(range(part.psu_count), "abcd"[: part.inlets_per_psu])
    return [(f"PSU {psu + 1}{inlet if part.inlets_per_psu > 1 else ''}", psu % 2) for psu, inlet in inlets]


@cache
def _outlet_order(outlets: int, phases: int) -> list[int]:
    """A PDU's outlets come in a bank for each phase. Going round the banks spreads the load over them.

    >>> _outlet_order(6, 3)
    [1, 3, 5, 2, 4, 6]
    """
    bank = divide_up(outlets, phases)
    return sorted(range(1, outlets + 1), key=lambda outlet: (outlet - 1) % bank)


def power_links(design: Design) -> Iterator[PowerLink]:
    """Rack by rack, from the floor up."""
    places, racks = places_of(design), design.racks
    if not (places and racks and design.has_power_plan):
        return
    groups = {group.id: group for group in design.inventory.devices}
    for kind in racks.types:
        stacks = stacks_of(kind, groups, racks.height_ru)
        for index in range(kind.count):
            held = [
                (places.spots(stack.devices)[device], groups[stack.devices])
                for stack in stacks
                for device in stack.in_rack(index)
            ]
            yield from (_to_shelves if kind.system else _in_rack)(design, kind, held)


def _to_shelves(design: Design, kind: RackType, held: list[tuple[Spot, DeviceGroup]]) -> Iterator[PowerLink]:
    """A rack-scale system has no PDU: each power shelf plugs into a circuit, and feeds the busbar."""
    plug = cast(Circuit, design.parts[kind.circuit]).plug
    trays = next(group for _, group in held if group.role == "gpu_node")
    # Where one feed's shelves can't carry the rack, it slows down to what they can.
    shelf_kw = cast(RackSystem, design.parts[trays.sku]).shelf_kw
    load = min(kind.kw / kind.circuit_pairs, shelf_kw), _typical_share(trays)
    for index, (spot, group) in enumerate(each for each in held if each[1].role == "power_shelf"):
        circuit = pdu_name(spot.rack, index).replace(PDUS, "circuit")
        yield PowerLink(spot, group, "Input", plug, "AB"[index % 2], circuit, "", None, *load)


def _in_rack(design: Design, kind: RackType, held: list[tuple[Spot, DeviceGroup]]) -> Iterator[PowerLink]:
    pdu, phases = cast(Pdu, design.parts[kind.pdu or ""]), getattr(design.parts[kind.circuit], "phases", 1)
    dealt: Counter[tuple[int, str]] = Counter()
    for spot, group in held:
        part = cast(Racked, design.parts[group.sku])
        fitted = (design.parts.get(fitting.sku) for fitting in group.fittings)
        cord = next((each for each in fitted if isinstance(each, Cord)), None)
        outlet, supplies = OUTLET_FOR[part.psu_inlet], supply_names(part)
        on_feed = Counter(feed for _, feed in supplies)
        for supply, feed in supplies:
            turn, pair = divmod(dealt[feed, outlet], kind.circuit_pairs)
            dealt[feed, outlet] += 1
            number = _outlet_order(pdu.outlets(outlet), phases)[turn]
            source = "AB"[feed], pdu_name(spot.rack, 2 * pair + feed), f"{outlet}-{number}"
            load = group.kw / on_feed[feed], _typical_share(group)
            yield PowerLink(spot, group, supply, part.psu_inlet, *source, cord, *load)
