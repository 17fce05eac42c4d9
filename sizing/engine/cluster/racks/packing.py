"""First-fit packing over runs of identical racks, so that its cost does not grow with the cluster."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sizing.engine.common.exact import divide_up, exact, round_down
from sizing.engine.design.inventory import DeviceGroup
from sizing.engine.design.site import RackRole


class Room(NamedTuple):
    """What a rack has left."""

    ru: float
    kw: float
    kg: float
    devices: float  # each takes an outlet on both PDUs, and an out-of-band port

    def holds(self, group: DeviceGroup) -> int:
        most = min(self.ru / group.height_ru, self.kw / group.kw, self.kg / group.weight_kg, self.devices)
        return max(0, round_down(most))

    def without(self, group: DeviceGroup, devices: int) -> "Room":
        return Room(
            self.ru - devices * group.height_ru,
            round(self.kw - devices * group.kw, 9),
            self.kg - devices * group.weight_kg,
            self.devices - devices,
        )

    def holds_all(self, groups: Iterable[DeviceGroup]) -> bool:
        room = self
        for group in groups:
            room = room.without(group, group.count)
        return exact(min(room)) >= 0


class Row(NamedTuple):
    """Identical racks. `contents` is the devices of each group in one of them."""

    role: RackRole
    racks: int
    room: Room
    contents: dict[str, int]
    feed: tuple[str, int] | None = None  # circuit and pairs, where the horizon has settled them

    def adding(self, group: DeviceGroup, devices: int, racks: int) -> "Row":
        contents = self.contents | {group.id: self.contents.get(group.id, 0) + devices}
        return Row(self.role, racks, self.room.without(group, devices), contents)


def unit_of(group: DeviceGroup) -> int:
    """The leaves of an MLAG pair share a rack, for their peer link."""
    return 2 if group.role == "leaf" and group.group != "gpu_fabric" and group.count > 1 else 1


class Hall:
    """The racks filled so far. `empty` is the room in a new one."""

    def __init__(self, empty: Room) -> None:
        self.empty = empty
        self.rows: list[Row] = []

    @property
    def racks(self) -> int:
        return sum(row.racks for row in self.rows)

    def place(
        self, group: DeviceGroup, role: RackRole, beside: Iterable[RackRole] = (), devices: int = 0
    ) -> None:
        """Fill racks of the `beside` roles in that order, then open racks of `role`."""
        left, unit = devices or group.count, unit_of(group)
        for row in [row for wanted in beside for row in self.rows if row.role == wanted]:
            if left and (each := row.room.holds(group) // unit * unit):
                at = next(place for place, other in enumerate(self.rows) if other is row)
                self.rows[at : at + 1] = _fill(row, group, each, left)
                left -= min(left, each * row.racks)
        if left:
            each = max(unit, self.empty.holds(group) // unit * unit)
            self.rows += _fill(Row(role, divide_up(left, each), self.empty, {}), group, each, left)


def _fill(row: Row, group: DeviceGroup, each: int, devices: int) -> list[Row]:
    """Split a row into the racks that take `each` more, one that takes the rest, and those left alone."""
    full = min(row.racks, devices // each)
    rest = devices - full * each if full < row.racks else 0
    partly = 1 if rest else 0
    filled = [row.adding(group, added, racks) for added, racks in ((each, full), (rest, partly)) if racks]
    untouched = row.racks - full - partly
    return [*filled, row._replace(racks=untouched)] if untouched else filled


def first_tranche(rows: Iterable[Row], counts: Mapping[str, int]) -> list[Row]:
    """The racks that hold the first `counts` devices of each group, every device where it will stay."""
    left, kept = dict(counts), []
    for row in rows:
        ends = {row.racks}
        for name, each in row.contents.items():
            full = left.get(name, 0) // each
            ends |= {end for end in (full, full + 1) if 0 < end < row.racks}
        start = 0
        for end in sorted(ends):
            contents = {name: min(each, left[name]) for name, each in row.contents.items() if left.get(name)}
            for name, each in contents.items():
                left[name] -= each * (end - start)
            if contents:
                kept.append(row._replace(racks=end - start, contents=contents))
            start = end
    return kept
