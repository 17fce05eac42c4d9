"""The racks of liquid-cooled servers and of rack-scale systems, and the CDUs that cool them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any, NamedTuple, cast

from sizing.engine.catalog.parts import GpuServer, RackSystem
from sizing.engine.catalog.rack_parts import Cdu, Manifold
from sizing.engine.catalog.snapshot import CatalogGapError
from sizing.engine.cluster.assembly import Assembly
from sizing.engine.cluster.oob_switches import BUSBAR_SWITCHES
from sizing.engine.cluster.racks.packing import Room
from sizing.engine.cluster.racks.room import Housing, Limits
from sizing.engine.common.exact import divide_up, exact, round_down, round_up
from sizing.engine.common.words import kilowatts, say
from sizing.engine.design.inventory import DeviceGroup, DeviceRole
from sizing.engine.design.site import Loop

_COUNTED_IN_TRAYS: dict[str, Any] = {
    "kw": 0.0,
    "typical_kw": 0.0,
    "weight_kg": 0.0,
    "mgmt_ports": 1,
    "quoted": False,
    "fittings": (),
}


class _Way(NamedTuple):
    """Compared field by field, and the lower wins."""

    lacks_water: bool
    too_much_power: bool
    heats_the_room: bool
    usd: Decimal
    housing: Housing


def with_housings(assembly: Assembly, limits: Limits, horizon: Sequence[Loop]) -> Limits:
    """Adds each group's CDUs, and what else its racks come with, to the assembly."""
    housings = {}
    for group in assembly.with_role("gpu_node"):
        server = cast(GpuServer, assembly.part(group.sku))
        if server.liquid_share:
            kept = next((loop for loop in horizon if loop.devices == group.id), None)
            housings[group.id] = _cooled(assembly, group, server, limits, kept)
        elif isinstance(server, RackSystem):
            housings[group.id] = _housing(group, server, limits, None, None)
        if isinstance(server, RackSystem):
            _add_built_in(assembly, group, server, limits)
    # A hall that takes a rack-scale system is made ready for it, so the usual limit is not assumed there.
    systems_kw = (
        round_up(each.system.provisioned_kw + each.beside_kw) for each in housings.values() if each.system
    )
    usual_kw, stated_kw = max([assembly.conventions.rack_kw, *systems_kw]), assembly.requirement.site.rack_kw
    kw = assembly.trace.given(stated_kw, usual_kw, "site.rack_kw", "Power a rack", "kW")
    return replace(limits, housings=housings, kw=float(kw)) if housings else limits


def oob_switches_in(system: RackSystem, limits: Limits) -> int:
    """For its trays, its power shelves and a CDU. Each switch keeps a port for its uplink."""
    ports = system.trays * system.oob_ports + system.link_trays + system.power_shelves + 1
    return divide_up(ports, limits.oob.ports - 4) if limits.oob else 0


def _add_built_in(assembly: Assembly, trays: DeviceGroup, system: RackSystem, limits: Limits) -> None:
    """The rack's price, power and weight are all counted in its compute trays."""
    racks = trays.count // system.trays
    parts: tuple[tuple[str, str, DeviceRole, int], ...] = (
        ("link", "link switch trays", "link_tray", system.link_trays),
        ("shelf", "power shelves", "power_shelf", system.power_shelves),
    )
    for suffix, label, role, each in parts:
        if each:
            name = f"{trays.id}-{suffix}"
            assembly.devices[name] = replace(
                trays, id=name, label=label, role=role, count=racks * each, **_COUNTED_IN_TRAYS
            )
    if limits.oob:
        name, label = f"{trays.id}-{BUSBAR_SWITCHES}", "out-of-band switches on a busbar"
        switches = racks * oob_switches_in(system, limits)
        assembly.add(name, label, "oob", limits.oob, "management", switches, on_busbar=True)


def _housing(
    group: DeviceGroup, server: GpuServer, limits: Limits, cdu: Cdu | None, manifold: Manifold | None
) -> Housing:
    """`cdu` is one that stands in the rack."""
    empty, cdu_kw = limits.empty, cdu.power_w / 1000 if cdu else 0
    if isinstance(server, RackSystem):
        beside_kw = cdu_kw + oob_switches_in(server, limits) * limits.oob_kw
        return Housing(server.trays, Room(0, empty.kw, empty.kg, empty.ports), None, server, beside_kw)
    size = limits.size(group)
    kg = divide_up(max(1, empty.holds(size)), manifold.servers) * manifold.weight_kg if manifold else 0
    room = Room(empty.ru, empty.kw, empty.kg - kg, empty.ports)
    if cdu:
        # It takes a management port, and one more for its share of the PDUs'.
        room = Room(room.ru - cdu.height_ru, room.kw - cdu_kw, room.kg - cdu.weight_kg, room.ports - 2)
    return Housing(max(1, room.holds(size)), room, None, None, cdu_kw + limits.oob_kw)


def _ways(
    assembly: Assembly, group: DeviceGroup, server: GpuServer, limits: Limits, cdus: Sequence[Cdu]
) -> Iterator[_Way]:
    c, has_water = assembly.conventions, assembly.requirement.site.facility_water
    system = server if isinstance(server, RackSystem) else None
    manifold = None if system else next(iter(assembly.catalog.on_sale(Manifold)), None)
    if not (system or manifold):
        raise CatalogGapError("a coolant manifold")
    heat_kw = group.kw * server.liquid_share
    flow_lpm = (
        system.coolant_lpm / system.trays if system and system.coolant_lpm else heat_kw * c.coolant_lpm_a_kw
    )
    oob_ru = limits.oob.height_ru * oob_switches_in(system, limits) if system and limits.oob else 0
    rack_usd = limits.cabinet.price + manifold.price + 2 * limits.feeds[-1].pdu.price if manifold else 0
    without_cdu = _housing(group, server, limits, None, manifold)
    for cdu in cdus:
        in_rack = cdu.placement == "rack"
        housing = _housing(group, server, limits, cdu, manifold) if in_rack else without_cdu
        cooled = round_down(min(cdu.capacity_kw / heat_kw, cdu.flow_lpm / flow_lpm))
        if cooled < housing.each and not system:
            housing = replace(housing, each=max(1, cooled))
        served = min(1 if in_rack else cdu.racks_served, cooled // min(housing.each, group.count))
        if not served or (
            system and in_rack and system.filled_ru + oob_ru + cdu.height_ru > system.height_ru
        ):
            continue
        racks, spare = divide_up(group.count, housing.each), int(not in_rack and cdu.racks_served > 1)
        working = divide_up(racks, served)
        loop = Loop(
            devices=group.id,
            racks=racks,
            cdu=cdu.sku,
            cdus=working + spare,
            spare_cdus=spare,
            in_rack=in_rack,
            needs_water=cdu.needs_water,
            manifold=manifold.sku if manifold else None,
            heat_kw=exact(group.count * heat_kw),
            flow_lpm=float(round_up(group.count * flow_lpm)),
            floor_kw=0.0 if in_rack else exact(working * cdu.power_w / 1000),
        )
        yield _Way(
            cdu.needs_water and not has_water,
            exact(group.kw * group.sold_in + housing.beside_kw) > limits.kw,
            not cdu.needs_water,
            loop.cdus * cdu.price + racks * rack_usd,
            replace(housing, loop=loop),
        )


def _cooled(
    assembly: Assembly, group: DeviceGroup, server: GpuServer, limits: Limits, horizon: Loop | None
) -> Housing:
    cdus = [cdu for cdu in assembly.catalog.on_sale(Cdu) if not horizon or cdu.sku == horizon.cdu]
    ways = list(_ways(assembly, group, server, limits, cdus))
    if not ways:
        raise CatalogGapError(f"a CDU that cools the {server.name}")
    # Where no CDU brings the rack under the site's limit, the cheapest is shown.
    way = min(ways, key=lambda way: way[:-1])
    loop = cast(Loop, way.housing.loop)
    cdu = cast(Cdu, assembly.part(loop.cdu))
    if way.lacks_water:
        assembly.trace.block(
            "no_facility_water",
            f"The {server.name} needs liquid cooling. The site has no facility water, and no liquid-to-air "
            "CDU on sale can cool it.",
            "Bring water to the racks, use colocation that has it, or choose an air-cooled server.",
        )
    if loop.in_rack:
        assembly.add(f"{group.id}-cdu", "CDUs", "cdu", cdu, "cooling", loop.cdus, on_busbar=group.on_busbar)
    if assembly.trace.explains:
        _explain(assembly, loop, cdu)
    return way.housing


def _explain(assembly: Assembly, loop: Loop, cdu: Cdu) -> None:
    inputs = {
        "Heat in the coolant": kilowatts(loop.heat_kw),
        "Coolant flow": say(loop.flow_lpm, "l/min"),
        "Racks": loop.racks,
        "One CDU": f"{kilowatts(cdu.capacity_kw)}, {say(cdu.flow_lpm, 'l/min')}",
    }
    rule = "The cheapest that carry each rack's heat and flow, and one spare where they serve a row"
    assembly.trace.step("facilities.cdus", "Coolant distribution units", rule, inputs, loop.cdus)
