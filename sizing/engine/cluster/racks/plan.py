"""Which devices go in which racks, and what each rack then draws and weighs."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import cast

from sizing.engine.catalog.network_parts import Switch
from sizing.engine.catalog.parts import GpuServer
from sizing.engine.catalog.rack_parts import Manifold, Pdu
from sizing.engine.catalog.snapshot import CatalogGapError, PinError
from sizing.engine.cluster.assembly import Assembly
from sizing.engine.cluster.oob_switches import (
    GATHERING_SWITCHES,
    RACK_SWITCHES,
    add_oob_switches,
    gathering_tiers,
)
from sizing.engine.cluster.racks.feeds import Cords, Feed, choose_feed, shelf_feed
from sizing.engine.cluster.racks.floor_plan import first_tranche_floor, plan_floor
from sizing.engine.cluster.racks.packing import Hall, Row, first_tranche
from sizing.engine.cluster.racks.room import Limits, footprint_m2, nodes_per_rack
from sizing.engine.common.exact import divide_up, exact, round_up
from sizing.engine.common.words import say
from sizing.engine.design.inventory import DeviceGroup, DeviceRole
from sizing.engine.design.places import stacks_of
from sizing.engine.design.site import RackRole, Racks, RackType, Slot

_ROW_ORDER: tuple[RackRole, ...] = ("mixed", "compute", "network", "central", "storage", "management")
_BOTTOM_UP: tuple[DeviceRole, ...] = (
    *("cdu", "power_shelf", "gpu_node", "link_tray", "storage", "equipment", "management"),
    *("super_spine", "spine", "leaf", "oob"),
)
_NEARBY: tuple[RackRole, ...] = ("network", "management", "central", "compute")


@dataclass(frozen=True, slots=True)
class RackPlan:
    racks: Racks
    rows: list[Row]
    least_kw: float  # the smallest limit under which every device has a rack
    oob_kw: float


def plan_racks(assembly: Assembly, node: DeviceGroup, limits: Limits, horizon: RackPlan | None) -> RackPlan:
    """`node` is the server of the largest pool. Where power is short, racks are shown as if it were not."""
    cabinet, oob, oob_kw = limits.cabinet, limits.oob, limits.oob_kw
    least_kw = max(_least_kw(assembly, group, limits) for group in assembly.devices.values())
    per_rack, by_power = nodes_per_rack(node, limits.kw, assembly.conventions.rack_usable_ru, oob_kw)
    if housing := limits.housings.get(node.id):
        by_power = not housing.system and node.kw * (housing.each + 1) > housing.room.kw
        per_rack = housing.each if _least_kw(assembly, node, limits) <= limits.kw else 0
    kept = _first_tranche(assembly, horizon.rows, oob) if horizon else None
    rows = kept or _pack(assembly, limits, max(limits.kw, least_kw) - oob_kw)
    floor = plan_floor(assembly, rows, limits)
    if floor and kept and horizon and horizon.racks.floor_plan:
        floor = first_tranche_floor(horizon.racks.floor_plan, kept, limits)
    racks = sum(row.racks for row in rows)
    if oob:
        add_oob_switches(
            assembly, oob, RACK_SWITCHES, sum(row.racks for row in rows if not _is_system(assembly, row))
        )
    types, rows = _types(assembly, rows, limits)
    result = Racks(
        count=racks,
        nodes_per_rack=per_rack,
        bound_by="power" if by_power else "space",
        total_kw=exact(sum(group.kw * group.count for group in assembly.devices.values())),
        typical_kw=exact(sum(group.typical_kw * group.count for group in assembly.devices.values())),
        limit_kw=limits.kw,
        voltage=limits.volts,
        cabinet=cabinet.sku,
        height_ru=cabinet.height_ru,
        supplied_by=assembly.requirement.site.racks_from,
        types=types,
        floor_plan=floor,
        loops=tuple(each.loop for each in limits.housings.values() if each.loop),
    )
    if assembly.trace.explains:
        _explain(assembly, result, node, oob_kw)
    return RackPlan(result, rows, least_kw, oob_kw)


def _least_kw(assembly: Assembly, group: DeviceGroup, limits: Limits) -> float:
    """What a rack draws with as few of these as can stand in one."""
    if housing := limits.housings.get(group.id):
        return exact(group.kw * group.sold_in + housing.beside_kw)
    return exact(group.kw * assembly.together.get(group.id, 1) + limits.oob_kw)


def _is_system(assembly: Assembly, row: Row) -> bool:
    return any(assembly.devices[name].on_busbar for name in row.contents if name in assembly.devices)


def _rack_switches(assembly: Assembly, rows: list[Row]) -> int:
    """The out-of-band switches that must be gathered."""
    on_busbars = sum(group.count for group in assembly.with_role("oob") if group.on_busbar)
    return on_busbars + sum(row.racks for row in rows if not _is_system(assembly, row))


def _pack(assembly: Assembly, limits: Limits, rack_kw: float) -> list[Row]:
    groups, oob, housings = list(assembly.devices.values()), limits.oob, limits.housings
    empty = limits.empty._replace(kw=rack_kw)
    has_one_loop = all(each.loop and each.loop.racks == 1 and not each.system for each in housings.values())
    if has_one_loop and empty.holds_all(groups):
        role: RackRole = "compute" if all(group.role in ("gpu_node", "cdu") for group in groups) else "mixed"
        return [Row(role, 1, empty, {group.id: group.count for group in groups})]
    if any(each.loop for each in housings.values()):
        # The site's limit is then for the liquid-cooled racks, and the others must stay within air's.
        air_kw = (_least_kw(assembly, group, limits) for group in groups if group.id not in housings)
        empty = empty._replace(
            kw=min(rack_kw, max([assembly.conventions.contained_air_kw, *air_kw]) - limits.oob_kw)
        )
    hall = Hall(empty, assembly.together)
    for group in assembly.with_role("gpu_node"):
        if housing := housings.get(group.id):
            racks = divide_up(group.count, housing.each)
            beside = {each.id: each.count // racks for each in groups if each.id.startswith(f"{group.id}-")}
            hall.open(group, housing.each, housing.room, beside)
        else:
            hall.place(group, "compute")
    for group in assembly.with_role("storage"):
        hall.place(group, "storage", ["storage"])
    # A front-end of one or two pairs needs no rack of its own.
    small = [g for g in assembly.with_role("leaf") if g.group != "gpu_fabric" and g.count <= 4]
    leaves = [group for group in assembly.with_role("leaf") if group not in small]
    spines = assembly.with_role("spine", "super_spine")
    spine_role: RackRole = "network" if empty.holds_all([*leaves, *spines]) else "central"
    for group in leaves:
        hall.place(group, "network", ["network"])
    for group in spines:
        hall.place(group, spine_role, [spine_role])
    for group in small:
        hall.place(group, "network", (*_NEARBY, "storage"))
    # Among many switch racks, filling their gaps would only make each rack a type of its own.
    crowded = sum(row.racks for row in hall.rows if row.role == "central") > 1
    nearby: tuple[RackRole, ...] = ("management",) if crowded else _NEARBY
    for group in assembly.with_role("management"):
        hall.place(group, "management", nearby)
    for group in assembly.with_role("equipment"):
        # Several breakouts' worth must fill racks in order, for each breakout to end in one.
        is_one_lot = assembly.together.get(group.id, group.count) == group.count
        hall.place(group, "management", nearby if is_one_lot else ())
    placed = 0
    while oob and (needed := sum(gathering_tiers(_rack_switches(assembly, hall.rows), oob.ports))) > placed:
        add_oob_switches(assembly, oob, GATHERING_SWITCHES, needed)
        hall.place(assembly.devices[GATHERING_SWITCHES], "management", nearby, needed - placed)
        placed = needed
    return sorted(hall.rows, key=lambda row: _ROW_ORDER.index(row.role))


def _first_tranche(assembly: Assembly, horizon: list[Row], oob: Switch | None) -> list[Row] | None:
    """Day one in the horizon's racks; None if it has a device for which those have no place."""
    counts = Counter({name: group.count for name, group in assembly.devices.items()})
    rows = first_tranche(horizon, counts)
    while (
        oob
        and (needed := sum(gathering_tiers(_rack_switches(assembly, rows), oob.ports)))
        > counts[GATHERING_SWITCHES]
    ):
        counts[GATHERING_SWITCHES] = needed
        rows = first_tranche(horizon, counts)
    if any(sum(row.racks * row.contents.get(name, 0) for row in rows) < counts[name] for name in counts):
        return None
    if oob:
        add_oob_switches(assembly, oob, GATHERING_SWITCHES, counts[GATHERING_SWITCHES])
    return rows


Held = list[tuple[DeviceGroup, int]]


def _feed(assembly: Assembly, held: Held, limits: Limits) -> tuple[Feed, int]:
    loads = [Cords(group.outlet, group.cords_a_feed * each, group.kw * each) for group, each in held]
    try:
        return choose_feed(loads, limits.feeds, limits.volts)
    except CatalogGapError as gap:
        if pdu := assembly.pinned("pdu", Pdu):
            raise PinError(pdu, f"is not {gap}") from None
        raise


def _types(assembly: Assembly, rows: list[Row], limits: Limits) -> tuple[tuple[RackType, ...], list[Row]]:
    """With the rows again, each with its feeds and heights settled."""
    placed: dict[str, int] = defaultdict(int)
    types, settled, first = [], [], 1
    for row in rows:
        housed = [
            (limits.housings[name], name, each)
            for name, each in row.contents.items()
            if name in limits.housings
        ]
        system = next((housing.system for housing, *_ in housed), None)
        contents = row.contents | ({RACK_SWITCHES: 1} if limits.oob and not system else {})
        held = [(assembly.devices[name], each) for name, each in contents.items()]
        held.sort(key=lambda item: _BOTTOM_UP.index(item[0].role))
        # A system's cabinet is in its trays' weight.
        weight_kg = sum(group.weight_kg * each for group, each in held) + (
            0 if system else limits.cabinet.weight_kg
        )
        liquid_kw, manifolds = 0.0, 0
        for housing, name, each in housed:
            group = assembly.devices[name]
            liquid_kw += each * group.kw * cast(GpuServer, assembly.part(group.sku)).liquid_share
            if housing.loop and housing.loop.manifold:
                manifold = cast(Manifold, assembly.part(housing.loop.manifold))
                manifolds += (needed := divide_up(each, manifold.servers))
                weight_kg += needed * manifold.weight_kg
        if system:
            feed, pairs = shelf_feed(assembly.catalog, system, limits.volts), system.power_shelves // 2
        else:
            feed, pairs = row.feed or _feed(assembly, held, limits)
        types.append(
            RackType(
                role=row.role,
                count=row.racks,
                first=first,
                used_ru=sum(group.height_ru * each for group, each in held),
                kw=exact(sum(group.kw * each for group, each in held)),
                weight_kg=round(weight_kg, 2),
                floor_kg_m2=round_up(weight_kg / footprint_m2(system or limits.cabinet)),
                circuit=feed.circuit.sku,
                circuit_pairs=pairs,
                pdu=None if system else feed.pdu.sku,
                contents=tuple(
                    Slot(
                        devices=group.id,
                        first=placed[group.id],
                        count=each,
                        low_u=(row.low_us or {}).get(group.id),
                    )
                    for group, each in held
                ),
                system=system.sku if system else None,
                height_ru=system.height_ru if system else None,
                liquid_kw=exact(liquid_kw),
                manifolds=manifolds,
            )
        )
        stacks = stacks_of(types[-1], assembly.devices, limits.cabinet.height_ru)
        settled.append(row._replace(feed=(feed, pairs), low_us={each.devices: each.low_u for each in stacks}))
        for name, each in contents.items():
            placed[name] += each * row.racks
        first += row.racks
    return tuple(types), settled


def _explain(assembly: Assembly, racks: Racks, node: DeviceGroup, oob_kw: float) -> None:
    step = assembly.trace.step
    inputs = {
        "Power a rack": say(racks.limit_kw, "kW"),
        "Out-of-band switch": say(oob_kw, "kW"),
        "Server": f"{say(node.kw, 'kW')}, {node.height_ru} U",
        "Space a rack": say(assembly.conventions.rack_usable_ru, "U"),
    }
    rule = "The fewer of what the rack's power and its space allow"
    if node.on_busbar:
        rule, inputs = "The system is sold as a whole rack", {"Trays": str(node.sold_in)}
    elif any(loop.devices == node.id for loop in racks.loops):
        rule += ", beside its liquid cooling"
    step(
        "racks.nodes_per_rack",
        "Servers a rack",
        rule,
        inputs,
        f"{racks.nodes_per_rack}, set by {racks.bound_by}",
    )
    roles: Counter[str] = Counter()
    for kind in racks.types:
        roles[f"{kind.role.capitalize()} racks"] += kind.count
    rule = (
        "Servers, storage and switches each fill racks within power and space; a design that fits one "
        "rack uses one"
    )
    step("racks.count", "Racks", rule, roles, racks.count)
    powered = [group for group in assembly.devices.values() if group.kw]
    loads = {f"{group.count:,} x {group.label}": say(group.kw * group.count, "kW") for group in powered}
    typical = {f"{g.count:,} x {g.label}": say(g.typical_kw * g.count, "kW") for g in powered}
    rule = "Servers at their typical draw, switches in full"
    step("racks.typical_kw", "Typical power", rule, typical, racks.typical_kw, "kW")
    step(
        "racks.total_kw",
        "Power in the racks" if racks.floor_kw else "Power",
        "Every device at its provisioned power, switches with their optics",
        loads,
        racks.total_kw,
        "kW",
    )
