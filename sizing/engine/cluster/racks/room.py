"""What one empty rack can take at this site."""

from collections.abc import Mapping, Sequence

from sizing.engine.catalog.network_parts import Switch
from sizing.engine.catalog.parts import RackSystem
from sizing.engine.catalog.rack_parts import Pdu, Rack
from sizing.engine.catalog.snapshot import CatalogGapError
from sizing.engine.cluster.assembly import Assembly
from sizing.engine.cluster.racks.feeds import Feed, feeds_at, pinned_feed
from sizing.engine.cluster.racks.packing import Room, room_taken
from sizing.engine.common.exact import round_down
from sizing.engine.common.records import record
from sizing.engine.design.inventory import DeviceGroup
from sizing.engine.design.site import Loop

# The out-of-band switch's own uplink, and two pairs of PDUs beyond the devices' exact shares of them.
_KEPT_PORTS = 1 + 4


@record
class Housing:
    """How servers that are liquid-cooled, or come as a whole rack, fill theirs."""

    each: int
    room: Room  # for the servers and whatever joins them, beside any CDU and manifolds
    loop: Loop | None
    system: RackSystem | None
    beside_kw: float  # what the rack's CDU and out-of-band switches draw


@record
class Limits:
    cabinet: Rack
    kw: float
    volts: int
    oob: Switch | None
    oob_kw: float
    empty: Room  # what is left beside the out-of-band switch
    feeds: Sequence[Feed]
    housings: Mapping[str, Housing]  # by the id of the group

    def size(self, group: DeviceGroup) -> Room:
        return room_taken(group, self.feeds[-1])

    def holds(self, group: DeviceGroup) -> int:
        return (
            self.housings[group.id].each if group.id in self.housings else self.empty.holds(self.size(group))
        )

    @property
    def floor_loops(self) -> list[Loop]:
        """Those whose CDUs stand beside the racks."""
        return [each.loop for each in self.housings.values() if each.loop and not each.loop.in_rack]


def nodes_per_rack(node: DeviceGroup, rack_kw: float, usable_ru: int, oob_kw: float = 0) -> tuple[int, bool]:
    """How many a rack holds, and whether power is the tighter limit, as it is on a tie."""
    by_power, by_space = max(0, round_down((rack_kw - oob_kw) / node.kw)), usable_ru // node.height_ru
    return min(by_power, by_space), by_power <= by_space


def footprint_m2(cabinet: Rack | RackSystem) -> float:
    return cabinet.width_mm * cabinet.depth_mm / 1e6


def rack_limits(assembly: Assembly, node: DeviceGroup, oob: Switch | None) -> Limits:
    """`node` is the server of the largest pool."""
    c, site, trace = assembly.conventions, assembly.requirement.site, assembly.trace
    limit_kw = float(site.rack_kw or c.rack_kw)
    pdu = assembly.pinned("pdu", Pdu)
    pinned, usual_volts = pinned_feed(assembly.catalog, pdu, site.voltage) if pdu else (None, c.voltage)
    volts: int = trace.given(site.voltage, usual_volts, "site.voltage", "Site voltage", "V")
    oob_kw, oob_ru, oob_kg = (oob.power_w / 1000, oob.height_ru, oob.weight_kg) if oob else (0, 0, 0)
    cabinet = next(
        (rack for rack in assembly.catalog.on_sale(Rack) if rack.height_ru >= c.rack_usable_ru + oob_ru), None
    )
    if not cabinet:
        raise CatalogGapError(f"a rack of {c.rack_usable_ru + oob_ru} U or more")
    most_kg = cabinet.static_load_kg - oob_kg
    if site.floor_kg_m2:
        # Other equipment spreads out to suit the floor, down to the weight of a rack of servers.
        per_rack = 1 if node.on_busbar else nodes_per_rack(node, limit_kw, c.rack_usable_ru, oob_kw)[0]
        floor_kg = site.floor_kg_m2 * footprint_m2(cabinet) - cabinet.weight_kg - oob_kg
        most_kg = min(most_kg, max(floor_kg, node.weight_kg * max(1, min(per_rack, node.count))))
    ports = oob.ports - _KEPT_PORTS if oob else float("inf")
    feeds = [pinned] if pinned else feeds_at(assembly.catalog, volts)
    empty = Room(c.rack_usable_ru, limit_kw - oob_kw, most_kg, ports)
    return Limits(cabinet, limit_kw, volts, oob, oob_kw, empty, feeds, {})
