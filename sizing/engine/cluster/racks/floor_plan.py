"""The room from above: racks in rows, with the switches in the middle of those that they serve."""

from collections.abc import Sequence

from sizing.engine.cluster.assembly import Assembly
from sizing.engine.cluster.oob_switches import GATHERING_SWITCHES
from sizing.engine.cluster.racks.packing import Row
from sizing.engine.cluster.racks.room import Limits
from sizing.engine.common.exact import divide_up
from sizing.engine.design.site import FloorPlan

# Before the networks are sized, their racks are guessed at, on the high side.
_SWITCH_RACKS_SHARE, _FEWEST_SWITCH_RACKS = 0.3, 2


def _tray_and_pitch_m(assembly: Assembly) -> tuple[float, float]:
    c, site = assembly.conventions, assembly.requirement.site
    return site.tray_height_m or c.tray_height_m, site.row_pitch_m or c.row_pitch_m


def longest_host_run_m(assembly: Assembly, limits: Limits) -> float:
    """How far a server may be from its leaf, asked before the racks are filled: corner to corner."""
    c, per_row = assembly.conventions, assembly.requirement.site.racks_per_row
    if not per_row:
        return c.host_to_leaf_m
    hosts = assembly.with_role("gpu_node", "storage", "management", "equipment")
    filled = sum(divide_up(group.count, max(1, limits.holds(group))) for group in hosts)
    if filled > c.floor_plan_racks:
        return c.host_to_leaf_m
    racks = filled + _FEWEST_SWITCH_RACKS + round(filled * _SWITCH_RACKS_SHARE)
    racks += sum(loop.cdus for loop in limits.floor_loops)
    tray_m, pitch_m = _tray_and_pitch_m(assembly)
    way_m = (min(racks, per_row) - 1) * limits.cabinet.width_mm / 1000 + (racks - 1) // per_row * pitch_m
    return max(c.host_to_leaf_m, (way_m + 2 * tray_m + c.dressing_m) * c.cable_slack)


def plan_floor(assembly: Assembly, rows: Sequence[Row], limits: Limits) -> FloorPlan | None:
    c, site = assembly.conventions, assembly.requirement.site
    if not site.racks_per_row or (racks := sum(row.racks for row in rows)) > c.floor_plan_racks:
        return None
    places = racks + sum(loop.cdus for loop in limits.floor_loops)
    per_row, given = min(site.racks_per_row, places), assembly.trace.given
    return FloorPlan(
        racks_per_row=per_row,
        positions=_positions(assembly, rows, limits, per_row),
        rack_width_m=limits.cabinet.width_mm / 1000,
        rack_depth_m=limits.cabinet.depth_mm / 1000,
        row_pitch_m=given(site.row_pitch_m, c.row_pitch_m, "site.row_pitch_m", "From row to row", "m"),
        tray_height_m=given(
            site.tray_height_m, c.tray_height_m, "site.tray_height_m", "Cable tray height", "m"
        ),
        dressing_m=c.dressing_m,
        slack=c.cable_slack,
    )


def first_tranche_floor(horizon: FloorPlan, rows: Sequence[Row], limits: Limits) -> FloorPlan:
    """Day one's racks stand where they will stay, and the places of the rest are left empty."""
    later = (row.horizon_first + index for row in rows for index in range(row.racks))
    numbers = {rack: number for number, rack in enumerate(later, start=1)}
    numbers |= {-cdu: -cdu for cdu in range(1, sum(loop.cdus for loop in limits.floor_loops) + 1)}
    return horizon.model_copy(update={"positions": tuple(numbers.get(rack, 0) for rack in horizon.positions)})


def _with_cdus(servers: Sequence[int], rows: Sequence[Row], limits: Limits) -> list[int]:
    """A CDU stands in the middle of the racks that it serves, and the spare after the last of all."""
    contents = [row.contents for row in rows for _ in range(row.racks)]
    line, placed = list(servers), 0
    for loop in limits.floor_loops:
        cooled = [rack for rack in servers if loop.devices in contents[rack - 1]] or list(servers)
        served = divide_up(len(cooled), loop.cdus - loop.spare_cdus)
        for cdu in reversed(range(loop.cdus)):
            middle = min(len(cooled), cdu * served + divide_up(served, 2))
            after = line.index(cooled[middle - 1]) + 1 if cooled else 0
            line.insert(after, -(placed + cdu + 1))
        placed += loop.cdus
    return line


def _positions(assembly: Assembly, rows: Sequence[Row], limits: Limits, per_row: int) -> tuple[int, ...]:
    """Racks of leaves are spread evenly among the servers, and spines stand in the middle of the room."""
    servers: list[int] = []
    leaves: list[int] = []
    central: list[int] = []
    first = 1
    for row in rows:
        roles = {assembly.devices[name].role for name in row.contents}
        is_central = roles & {"spine", "super_spine"} or GATHERING_SWITCHES in row.contents
        (central if is_central else leaves if "leaf" in roles else servers).extend(
            range(first, first + row.racks)
        )
        first += row.racks
    if limits.floor_loops:
        servers = _with_cdus(servers, rows, limits)
    along = {rack: (at + 0.5) / len(racks) for racks in (servers, leaves) for at, rack in enumerate(racks)}
    order = sorted(along, key=along.__getitem__)
    order[len(order) // 2 : len(order) // 2] = central
    switches, positions = {*leaves, *central}, []
    for start in range(0, len(order), per_row):
        line = order[start : start + per_row]
        sides = [rack for rack in line if rack not in switches]
        sides[len(sides) // 2 : len(sides) // 2] = [rack for rack in line if rack in switches]
        positions += [0] * ((per_row - len(line)) // 2) + sides
    return tuple(positions)
