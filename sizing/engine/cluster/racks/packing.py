"""First-fit packing over runs of identical racks, so that its cost does not grow with the cluster."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from sizing.engine.cluster.racks.feeds import Feed
from sizing.engine.common.exact import divide_up, round_down
from sizing.engine.common.records import record
from sizing.engine.design.inventory import DeviceGroup
from sizing.engine.design.site import RackRole

_FLOAT_ERROR = 1e-9


@record
class Room:
    """What a rack has left, or what a device takes of that."""

    ru: float
    kw: float
    kg: float
    ports: float  # on the rack's out-of-band switch

    def holds(self, size: "Room") -> int:
        most = min(self.ru / size.ru, self.kw / size.kw, self.kg / size.kg, self.ports / size.ports)
        return round_down(most) if most > 0.5 else 0

    def without(self, size: "Room", devices: int) -> "Room":
        return Room(
            self.ru - devices * size.ru,
            self.kw - devices * size.kw,
            self.kg - devices * size.kg,
            self.ports - devices * size.ports,
        )


def room_taken(group: DeviceGroup, feed: Feed) -> Room:
    """By one device. Its ports include its share of the PDUs', which is judged by the largest `feed`."""
    pdus = max(group.kw / feed.kw, group.cords_a_feed / (feed.pdu.outlets(group.outlet) or 1))
    return Room(group.height_ru, group.kw, group.weight_kg, group.mgmt_ports + 2 * pdus)


@record
class Row:
    """Identical racks. `contents` is the devices of each group in one of them."""

    role: RackRole
    racks: int
    room: Room
    contents: dict[str, int]
    feed: tuple[Feed, int] | None = None  # and its pairs, where the horizon has settled them
    low_us: dict[str, int] | None = None  # likewise, the lowest U of each group
    horizon_first: int = 0  # in a first tranche, the number that its first rack has at the horizon


class Hall:
    """The racks filled so far. `empty` is the room in a new one, and `together` is `Assembly.together`."""

    def __init__(self, empty: Room, feed: Feed, together: Mapping[str, int]) -> None:
        self.empty, self._feed, self._together = empty, feed, together
        self.rows: list[Row] = []

    def fit_one_rack(self, groups: Iterable[DeviceGroup]) -> bool:
        room = self.empty
        for group in groups:
            room = room.without(room_taken(group, self._feed), group.count)
            if min(room.ru, room.kw, room.kg, room.ports) < -_FLOAT_ERROR:
                return False
        return True

    def open(self, group: DeviceGroup, each: int, room: Room, beside: dict[str, int]) -> None:
        """New compute racks, each with up to `each` servers and with the devices `beside` them."""
        row = Row("compute", divide_up(group.count, each), room, beside)
        self.rows += _fill(row, group.id, room_taken(group, self._feed), each, group.count)

    def place(
        self, group: DeviceGroup, role: RackRole, beside: Iterable[RackRole] = (), devices: int = 0
    ) -> None:
        """Fill racks of the `beside` roles in that order, then open racks of `role`."""
        left, unit, rows = devices or group.count, self._together.get(group.id, 1), self.rows
        size = room_taken(group, self._feed)
        for wanted in beside:
            added = 0
            for at, row in enumerate(rows[:]):
                if row.role == wanted and (each := row.room.holds(size) // unit * unit):
                    rows[at + added : at + added + 1] = split = _fill(row, group.id, size, each, left)
                    added, left = added + len(split) - 1, left - each * row.racks
                    if left <= 0:
                        return
        each = max(unit, self.empty.holds(size) // unit * unit)
        rows += _fill(Row(role, divide_up(left, each), self.empty, {}), group.id, size, each, left)


def _fill(row: Row, name: str, size: Room, each: int, devices: int) -> list[Row]:
    """Split a row into the racks that take `each` more, one that takes the rest, and those left alone."""
    full = min(row.racks, devices // each)
    rest = devices - full * each if full < row.racks else 0
    rows, untouched = [], row.racks
    for added, racks in (each, full), (rest, 1):
        if added and racks:
            contents = {**row.contents, name: row.contents.get(name, 0) + added}
            rows.append(Row(row.role, racks, row.room.without(size, added), contents))
            untouched -= racks
    if untouched:
        rows.append(Row(row.role, untouched, row.room, row.contents))
    return rows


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
                kept.append(replace(row, racks=end - start, contents=contents, horizon_first=first + start))
            start = end
        first += row.racks
    return kept
