"""Which devices go in which racks, and what each rack then draws and weighs."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from sizing.engine.catalog.parts import Rack, Switch
from sizing.engine.cluster.assembly import Assembly
from sizing.engine.cluster.networks.oob import (
    GATHERING_SWITCHES,
    RACK_SWITCHES,
    add_oob_switches,
    gathering_tiers,
)
from sizing.engine.cluster.racks.feeds import Cords, choose_feed, feed_of
from sizing.engine.cluster.racks.floor_plan import first_tranche_floor, plan_floor
from sizing.engine.cluster.racks.packing import Hall, Room, Row, first_tranche
from sizing.engine.cluster.racks.room import Limits, footprint_m2, nodes_per_rack
from sizing.engine.common.exact import exact, round_up
from sizing.engine.common.words import say
from sizing.engine.design.inventory import DeviceGroup
from sizing.engine.design.places import stacks_of
from sizing.engine.design.site import RackRole, Racks, RackType, Slot

_ROW_ORDER: tuple[RackRole, ...] = ("mixed", "compute", "network", "central", "storage", "management")
_BOTTOM_UP = ("gpu_node", "storage", "management", "super_spine", "spine", "leaf", "oob")
_NEARBY: tuple[RackRole, ...] = ("network", "management", "central", "compute")


@dataclass(frozen=True, slots=True)
class RackPlan:
    racks: Racks
    rows: list[Row]
    least_kw: float  # the smallest limit under which every device has a rack
    oob_kw: float


def plan_racks(assembly: Assembly, node: DeviceGroup, limits: Limits, horizon: RackPlan | None) -> RackPlan:
    """`node` is the server of the largest pool. Where power is short, racks are shown as if it were not."""
    cabinet, oob, oob_kw, together = limits.cabinet, limits.oob, limits.oob_kw, assembly.together
    least_kw = exact(max(g.kw * together.get(g.id, 1) for g in assembly.devices.values()) + oob_kw)
    per_rack, by_power = nodes_per_rack(node, limits.kw, assembly.conventions.rack_usable_ru, oob_kw)
    kept = _first_tranche(assembly, horizon.rows, oob) if horizon else None
    rows = kept or _pack(assembly, limits.empty._replace(kw=max(limits.kw, least_kw) - oob_kw), oob)
    floor = plan_floor(assembly, rows, limits)
    if floor and kept and horizon and horizon.racks.floor_plan:
        floor = first_tranche_floor(horizon.racks.floor_plan, kept)
    racks = sum(row.racks for row in rows)
    if oob:
        add_oob_switches(assembly, oob, RACK_SWITCHES, racks)
    types = _types(assembly, rows, cabinet, limits.volts)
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
    )
    if assembly.trace.explains:
        _explain(assembly, result, node, oob_kw)
    rows = [
        row._replace(
            feed=(kind.circuit, kind.circuit_pairs),
            low_us={
                each.devices: each.low_u for each in stacks_of(kind, assembly.devices, cabinet.height_ru)
            },
        )
        for row, kind in zip(rows, types, strict=True)
    ]
    return RackPlan(result, rows, least_kw, oob_kw)


def _pack(assembly: Assembly, empty: Room, oob: Switch | None) -> list[Row]:
    groups = list(assembly.devices.values())
    if empty.holds_all(groups):
        role: RackRole = "compute" if all(group.role == "gpu_node" for group in groups) else "mixed"
        return [Row(role, 1, empty, {group.id: group.count for group in groups})]
    hall = Hall(empty, assembly.together)
    for group in assembly.with_role("gpu_node"):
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
    placed = 0
    while oob and (needed := sum(gathering_tiers(hall.racks, oob.ports))) > placed:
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
        and (needed := sum(gathering_tiers(sum(row.racks for row in rows), oob.ports)))
        > counts[GATHERING_SWITCHES]
    ):
        counts[GATHERING_SWITCHES] = needed
        rows = first_tranche(horizon, counts)
    if any(sum(row.racks * row.contents.get(name, 0) for row in rows) < counts[name] for name in counts):
        return None
    if oob:
        add_oob_switches(assembly, oob, GATHERING_SWITCHES, counts[GATHERING_SWITCHES])
    return rows


def _types(assembly: Assembly, rows: list[Row], cabinet: Rack, volts: int) -> tuple[RackType, ...]:
    placed: dict[str, int] = defaultdict(int)
    types, first = [], 1
    for row in rows:
        contents = row.contents | ({RACK_SWITCHES: 1} if RACK_SWITCHES in assembly.devices else {})
        held = [(assembly.devices[name], each) for name, each in contents.items()]
        held.sort(key=lambda item: _BOTTOM_UP.index(item[0].role))
        kw = exact(sum(group.kw * each for group, each in held))
        weight_kg = cabinet.weight_kg + sum(group.weight_kg * each for group, each in held)
        if row.feed:
            feed, pairs = feed_of(row.feed[0], assembly.catalog), row.feed[1]
        else:
            loads = [Cords(group.outlet, group.cords_a_feed * each, group.kw * each) for group, each in held]
            feed, pairs = choose_feed(loads, volts, assembly.catalog)
        types.append(
            RackType(
                role=row.role,
                count=row.racks,
                first=first,
                used_ru=sum(group.height_ru * each for group, each in held),
                kw=kw,
                weight_kg=round(weight_kg, 2),
                floor_kg_m2=round_up(weight_kg / footprint_m2(cabinet)),
                circuit=feed.circuit.sku,
                circuit_pairs=pairs,
                pdu=feed.pdu.sku,
                contents=tuple(
                    Slot(
                        devices=group.id,
                        first=placed[group.id],
                        count=each,
                        low_u=(row.low_us or {}).get(group.id),
                    )
                    for group, each in held
                ),
            )
        )
        for name, each in contents.items():
            placed[name] += each * row.racks
        first += row.racks
    return tuple(types)


def _explain(assembly: Assembly, racks: Racks, node: DeviceGroup, oob_kw: float) -> None:
    step = assembly.trace.step
    inputs = {
        "Power a rack": say(racks.limit_kw, "kW"),
        "Out-of-band switch": say(oob_kw, "kW"),
        "Server": f"{say(node.kw, 'kW')}, {node.height_ru} U",
        "Space a rack": say(assembly.conventions.rack_usable_ru, "U"),
    }
    rule = "The fewer of what the rack's power and its space allow"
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
    loads = {
        f"{group.count:,} x {group.label}": say(group.kw * group.count, "kW")
        for group in assembly.devices.values()
    }
    typical = {
        f"{g.count:,} x {g.label}": say(g.typical_kw * g.count, "kW") for g in assembly.devices.values()
    }
    rule = "Servers at their typical draw, switches in full"
    step("racks.typical_kw", "Typical power", rule, typical, racks.typical_kw, "kW")
    step(
        "racks.total_kw",
        "Power",
        "Every device at its provisioned power, switches with their optics",
        loads,
        racks.total_kw,
        "kW",
    )
