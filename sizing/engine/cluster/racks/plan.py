"""Which devices go in which racks, and what each rack then draws and weighs."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from sizing.engine.catalog.network_parts import Switch
from sizing.engine.cluster.assembly import Assembly
from sizing.engine.cluster.oob_switches import (
    GATHERING_SWITCHES,
    RACK_SWITCHES,
    add_oob_switches,
    gathering_tiers,
)
from sizing.engine.cluster.racks.feeds import Feed
from sizing.engine.cluster.racks.floor_plan import first_tranche_floor, plan_floor
from sizing.engine.cluster.racks.packing import Hall, Room, Row, first_tranche
from sizing.engine.cluster.racks.rack_types import rack_types
from sizing.engine.cluster.racks.room import Limits, nodes_per_rack
from sizing.engine.common.exact import divide_up, exact
from sizing.engine.common.records import record
from sizing.engine.common.words import say
from sizing.engine.design.inventory import DeviceGroup, DeviceRole
from sizing.engine.design.places import stacks_of
from sizing.engine.design.site import RackRole, Racks

_ROW_ORDER: tuple[RackRole, ...] = ("mixed", "compute", "network", "central", "storage", "management")
_NEARBY: tuple[RackRole, ...] = ("network", "management", "central", "compute")


@record
class RackPlan:
    racks: Racks
    rows: list[Row]  # one for each of their types
    feeds: list[Feed]  # likewise
    groups: dict[str, DeviceGroup]
    least_kw: float  # the smallest limit under which every device has a rack
    oob_kw: float

    def settled_rows(self) -> Iterator[Row]:
        """With the feeds and heights that a first tranche of them must keep."""
        for row, kind, feed in zip(self.rows, self.racks.types, self.feeds, strict=True):
            low_us = {
                stack.devices: stack.low_u for stack in stacks_of(kind, self.groups, self.racks.height_ru)
            }
            yield replace(row, feed=(feed, kind.circuit_pairs), low_us=low_us)


def plan_racks(assembly: Assembly, node: DeviceGroup, limits: Limits, horizon: RackPlan | None) -> RackPlan:
    """`node` is the server of the largest pool. Where power is short, racks are shown as if it were not."""
    cabinet, oob, oob_kw = limits.cabinet, limits.oob, limits.oob_kw
    least_kw = exact(max([_least_kw(assembly, group, limits) for group in assembly.devices.values()]))
    per_rack, by_power = nodes_per_rack(node, limits.kw, assembly.conventions.rack_usable_ru, oob_kw)
    if housing := limits.housings.get(node.id):
        by_power = not housing.system and node.kw * (housing.each + 1) > housing.room.kw
        per_rack = housing.each if exact(_least_kw(assembly, node, limits)) <= limits.kw else 0
    kept = _first_tranche(assembly, list(horizon.settled_rows()), oob) if horizon else None
    rows = kept or _pack(assembly, limits, max(limits.kw, least_kw) - oob_kw)
    floor = plan_floor(assembly, rows, limits)
    if floor and kept and horizon and horizon.racks.floor_plan:
        floor = first_tranche_floor(horizon.racks.floor_plan, kept, limits)
    racks = sum([row.racks for row in rows])
    if oob:
        add_oob_switches(assembly, oob, RACK_SWITCHES, racks - _rack_scale(assembly)[0])
    types, feeds = rack_types(assembly, rows, limits)
    result = Racks(
        count=racks,
        nodes_per_rack=per_rack,
        bound_by="power" if by_power else "space",
        total_kw=exact(sum([group.kw * group.count for group in assembly.devices.values()])),
        typical_kw=exact(sum([group.typical_kw * group.count for group in assembly.devices.values()])),
        limit_kw=limits.kw,
        voltage=limits.volts,
        cabinet=cabinet.sku,
        height_ru=cabinet.height_ru,
        supplied_by=assembly.requirement.site.racks_from,
        types=tuple(types),
        floor_plan=floor,
        loops=tuple([each.loop for each in limits.housings.values() if each.loop]),
    )
    if assembly.trace.explains:
        _explain(assembly, result, node, oob_kw)
    return RackPlan(result, rows, feeds, assembly.devices, least_kw, oob_kw)


def _least_kw(assembly: Assembly, group: DeviceGroup, limits: Limits) -> float:
    """What a rack draws with as few of these as can stand in one."""
    if housing := limits.housings.get(group.id):
        return group.kw * group.sold_in + housing.beside_kw
    return group.kw * assembly.together.get(group.id, 1) + limits.oob_kw


def _rack_scale(assembly: Assembly) -> tuple[int, int]:
    """How many racks are rack-scale systems, and how many out-of-band switches those have of their own."""
    systems = switches = 0
    for group in assembly.devices.values():
        if group.on_busbar:
            systems += group.count // group.sold_in * (group.role == "gpu_node")
            switches += group.count * (group.role == "oob")
    return systems, switches


def _gathering_switches(assembly: Assembly, rows: list[Row], oob: Switch) -> int:
    systems, their_switches = _rack_scale(assembly)
    return sum(gathering_tiers(sum([row.racks for row in rows]) - systems + their_switches, oob.ports))


def _pack(assembly: Assembly, limits: Limits, rack_kw: float) -> list[Row]:
    groups, housings, empty = list(assembly.devices.values()), limits.housings, limits.empty
    hall = Hall(Room(empty.ru, rack_kw, empty.kg, empty.ports), limits.feeds[-1], assembly.together)
    has_one_loop = all(each.loop and each.loop.racks == 1 and not each.system for each in housings.values())
    if has_one_loop and hall.fit_one_rack(groups):
        role: RackRole = "compute" if all(group.role in ("gpu_node", "cdu") for group in groups) else "mixed"
        return [Row(role, 1, hall.empty, {group.id: group.count for group in groups})]
    if any(each.loop for each in housings.values()):
        # The site's limit is then for the liquid-cooled racks, and the others must stay within air's.
        least_kw = [_least_kw(assembly, group, limits) for group in groups if group.id not in housings]
        air_kw = min(rack_kw, exact(max([assembly.conventions.contained_air_kw, *least_kw])) - limits.oob_kw)
        hall.empty = Room(empty.ru, air_kw, empty.kg, empty.ports)
    by_role: dict[DeviceRole, list[DeviceGroup]] = defaultdict(list)
    for group in groups:
        by_role[group.role].append(group)
    for group in by_role["gpu_node"]:
        if housing := housings.get(group.id):
            racks, prefix = divide_up(group.count, housing.each), f"{group.id}-"
            beside = {each.id: each.count // racks for each in groups if each.id.startswith(prefix)}
            hall.open(group, housing.each, housing.room, beside)
        else:
            hall.place(group, "compute")
    for group in by_role["storage"]:
        hall.place(group, "storage", ["storage"])
    _place_switches(hall, by_role["leaf"], assembly.with_role("spine", "super_spine"))
    _place_the_rest(assembly, hall, by_role["management"], by_role["equipment"], limits.oob)
    return sorted(hall.rows, key=lambda row: _ROW_ORDER.index(row.role))


def _place_switches(hall: Hall, all_leaves: list[DeviceGroup], spines: list[DeviceGroup]) -> None:
    # A front-end of one or two pairs needs no rack of its own.
    small: list[DeviceGroup] = []
    leaves: list[DeviceGroup] = []
    for group in all_leaves:
        (small if group.group != "gpu_fabric" and group.count <= 4 else leaves).append(group)
    spine_role: RackRole = "central" if spines and not hall.fit_one_rack(leaves + spines) else "network"
    for group in leaves:
        hall.place(group, "network", ["network"])
    for group in spines:
        hall.place(group, spine_role, [spine_role])
    for group in small:
        hall.place(group, "network", (*_NEARBY, "storage"))


def _place_the_rest(
    assembly: Assembly,
    hall: Hall,
    managers: list[DeviceGroup],
    equipment: list[DeviceGroup],
    oob: Switch | None,
) -> None:
    # Among many switch racks, filling their gaps would only make each rack a type of its own.
    crowded = sum([row.racks for row in hall.rows if row.role == "central"]) > 1
    nearby: tuple[RackRole, ...] = ("management",) if crowded else _NEARBY
    for group in managers:
        hall.place(group, "management", nearby)
    for group in equipment:
        # Several breakouts' worth must fill racks in order, for each breakout to end in one.
        is_one_lot = assembly.together.get(group.id, group.count) == group.count
        hall.place(group, "management", nearby if is_one_lot else ())
    placed = 0
    while oob and (needed := _gathering_switches(assembly, hall.rows, oob)) > placed:
        add_oob_switches(assembly, oob, GATHERING_SWITCHES, needed)
        hall.place(assembly.devices[GATHERING_SWITCHES], "management", nearby, needed - placed)
        placed = needed


def _first_tranche(assembly: Assembly, horizon: list[Row], oob: Switch | None) -> list[Row] | None:
    """Day one in the horizon's racks; None if it has a device for which those have no place."""
    counts = Counter({name: group.count for name, group in assembly.devices.items()})
    rows = first_tranche(horizon, counts)
    while oob and (needed := _gathering_switches(assembly, rows, oob)) > counts[GATHERING_SWITCHES]:
        counts[GATHERING_SWITCHES] = needed
        rows = first_tranche(horizon, counts)
    if any(sum(row.racks * row.contents.get(name, 0) for row in rows) < counts[name] for name in counts):
        return None
    if oob:
        add_oob_switches(assembly, oob, GATHERING_SWITCHES, counts[GATHERING_SWITCHES])
    return rows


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
