"""First-fit packing over runs of identical racks, so that its cost does not grow with the cluster."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sizing.engine.cluster.racks.feeds import Feed
from sizing.engine.common.exact import divide_up, exact, round_down
from sizing.engine.design.inventory import DeviceGroup
from sizing.engine.design.site import RackRole


class Room(NamedTuple):
    """What a rack has left."""

    ru: float
    kw: float
    kg: float
    ports: float  # on its out-of-band switch
    feed: Feed  # the largest at the site, by which a device's share of the PDUs is judged

    def _ports_for(self, group: DeviceGroup) -> float:
        """A device's own management ports, and its share of those of the A and B PDUs."""
        outlets = max(1, self.feed.pdu.outlets(group.outlet))
        return group.mgmt_ports + 2 * max(group.kw / self.feed.kw, group.cords_a_feed / outlets)

    def holds(self, group: DeviceGroup) -> int:
        by_size = self.ru / group.height_ru, self.kw / group.kw, self.kg / group.weight_kg
        return max(0, round_down(min(*by_size, self.ports / self._ports_for(group))))

    def without(self, group: DeviceGroup, devices: int) -> "Room":
        return Room(
            self.ru - devices * group.height_ru,
            round(self.kw - devices * group.kw, 9),
            self.kg - devices * group.weight_kg,
            self.ports - devices * self._ports_for(group),
            self.feed,
        )

    def holds_all(self, groups: Iterable[DeviceGroup]) -> bool:
        room = self
        for group in groups:
            room = room.without(group, group.count)
        return exact(min(room.ru, room.kw, room.kg, room.ports)) >= 0


class Row(NamedTuple):
    """Identical racks. `contents` is the devices of each group in one of them."""

    role: RackRole
    racks: int
    room: Room
    contents: dict[str, int]
    feed: tuple[Feed, int] | None = None  # and its pairs, where the horizon has settled them
    low_us: dict[str, int] | None = None  # likewise, the lowest U of each group
    horizon_first: int = 0  # in a first tranche, the number that its first rack has at the horizon

    def adding(self, group: DeviceGroup, devices: int, racks: int) -> "Row":
        contents = self.contents | {group.id: self.contents.get(group.id, 0) + devices}
        return Row(self.role, racks, self.room.without(group, devices), contents)


class Hall:
    """The racks filled so far. `empty` is the room in a new one, and `together` is `Assembly.together`."""

    def __init__(self, empty: Room, together: Mapping[str, int]) -> None:
        self.empty, self._together = empty, together
        self.rows: list[Row] = []

    def open(self, group: DeviceGroup, each: int, room: Room, beside: Mapping[str, int]) -> None:
        """New compute racks, each with up to `each` servers and with the devices `beside` them."""
        self.rows += _fill(
            Row("compute", divide_up(group.count, each), room, dict(beside)), group, each, group.count
        )

    def place(
        self, group: DeviceGroup, role: RackRole, beside: Iterable[RackRole] = (), devices: int = 0
    ) -> None:
        """Fill racks of the `beside` roles in that order, then open racks of `role`."""
        left, unit = devices or group.count, self._together.get(group.id, 1)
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
    left, kept, first = dict(counts), [], 1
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
                kept.append(row._replace(racks=end - start, contents=contents, horizon_first=first + start))
            start = end
        first += row.racks
    return kept
