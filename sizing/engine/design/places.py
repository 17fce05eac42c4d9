"""Where every device stands: its rack, its U and, on a floor plan, its place in the room."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import ceil
from typing import NamedTuple

from sizing.engine.common.records import record
from sizing.engine.design.inventory import PDUS, DeviceGroup
from sizing.engine.design.site import Racks, RackType

U_M = 0.04445
_RAILS_FROM_M = 0.1


@record
class Stack:
    """The devices of one group in each rack of one type. PDUs hang beside the rails, and have no U."""

    devices: str
    kind: RackType
    first: int  # the first rack's first device, from 0
    each: int
    low_u: int = 0
    height_ru: int = 0
    is_all: bool = False  # one rack holds the whole group

    @property
    def top_u(self) -> int:
        return self.low_u + self.each * self.height_ru - 1

    def in_rack(self, index: int) -> range:
        """The devices in one of its racks, from 0."""
        return range(self.first + index * self.each, self.first + (index + 1) * self.each)


class Spot(NamedTuple):
    """`u` is the lowest that a device fills, from 1 at the floor. The distances are 0 with no floor plan."""

    rack: int
    u: int
    name: str
    along_m: float = 0
    across_m: float = 0
    below_tray_m: float = 0

    @property
    def label(self) -> str:
        """
        >>> Spot(3, 9, "gpu-8").label
        'R3 U9 gpu-8'
        """
        return f"R{self.rack} U{self.u} {self.name}" if self.u else f"R{self.rack} {self.name}"


def stacks_of(kind: RackType, groups: dict[str, DeviceGroup], cabinet_ru: int) -> list[Stack]:
    """From the floor up, but for the out-of-band switch, which goes at the top."""
    stacks, next_u = [], 1
    for slot in kind.contents:
        group, next_u = groups[slot.devices], slot.low_u or next_u
        if slot is kind.contents[-1] and group.role == "oob":
            next_u = max(next_u, (kind.height_ru or cabinet_ru) + 1 - slot.count * group.height_ru)
        is_all = slot.count == group.count
        stacks.append(Stack(slot.devices, kind, slot.first, slot.count, next_u, group.height_ru, is_all))
        next_u += slot.count * group.height_ru
    return stacks


def pdu_name(rack: int, index: int) -> str:
    """
    >>> [pdu_name(7, index) for index in range(3)]
    ['pdu-R7-A1', 'pdu-R7-B1', 'pdu-R7-A2']
    """
    return f"{PDUS}-R{rack}-{'AB'[index % 2]}{index // 2 + 1}"


class Places:
    def __init__(self, racks: Racks, devices: Iterable[DeviceGroup]) -> None:
        self.floor, self._racks = racks.floor_plan, racks
        self._groups = {group.id: group for group in devices}
        self._spots: dict[str, list[Spot]] = {}
        self._positions = {rack: at for at, rack in enumerate(self.floor.positions)} if self.floor else {}
        self._holding: dict[str, set[int]] = defaultdict(set)  # the types of rack that hold each group
        self._stacks: dict[int, dict[str, Stack]] = {}
        for index, kind in enumerate(racks.types):
            for slot in kind.contents:
                self._holding[slot.devices].add(index)

    def _in_type(self, index: int) -> dict[str, Stack]:
        if index not in self._stacks:
            stacks = stacks_of(self._racks.types[index], self._groups, self._racks.height_ru)
            self._stacks[index] = {stack.devices: stack for stack in stacks}
        return self._stacks[index]

    def stacks(self, devices: str) -> list[Stack]:
        """Of a group, in order."""
        if devices != PDUS:
            return [self._in_type(index)[devices] for index in sorted(self._holding[devices])]
        types = self._racks.types
        firsts = accumulate((kind.pdus * kind.count for kind in types), initial=0)
        return [Stack(PDUS, kind, first, kind.pdus) for kind, first in zip(types, firsts, strict=False)]

    def together(self, one: str, other: str) -> list[tuple[Stack, Stack]]:
        """The stacks of two groups, in each type of rack that holds both."""
        pairs = []
        for index in self._holding[one] & self._holding[other]:
            stacks = self._in_type(index)
            pairs.append((stacks[one], stacks[other]))
        return pairs

    def spots(self, devices: str) -> list[Spot]:
        """Of every device of a group, in order."""
        if devices not in self._spots:
            self._spots[devices] = [
                self._spot(stack, stack.kind.first + index, place, device)
                for stack in self.stacks(devices)
                for index in range(stack.kind.count)
                for place, device in enumerate(stack.in_rack(index))
            ]
        return self._spots[devices]

    def _spot(self, stack: Stack, rack: int, place: int, device: int) -> Spot:
        u = stack.low_u + place * stack.height_ru
        name = pdu_name(rack, place) if stack.devices == PDUS else f"{stack.devices}-{device + 1}"
        if not (floor := self.floor):
            return Spot(rack, u, name)
        row, column = divmod(self._positions[rack], floor.racks_per_row)
        below_tray_m = abs(floor.tray_height_m - _RAILS_FROM_M - u * U_M)
        return Spot(rack, u, name, column * floor.rack_width_m, row * floor.row_pitch_m, below_tray_m)

    def run_m(self, lowers: Sequence[Spot], upper: Spot) -> float | None:
        """The longest run from one port, to the next 0.1 m. It is 0 inside a rack, and None with no plan.

        A cable goes up to the tray, along the row, across the rows and down again. Ports 1.7 m and 0.9 m
        below the tray, five 0.6 m racks apart, need (1.7 + 3 + 0.9 + 1 of dressing) x 1.1 = 7.3 m.
        """
        ways_m = [
            abs(each.along_m - upper.along_m) + abs(each.across_m - upper.across_m) + each.below_tray_m
            for each in lowers
            if each.rack != upper.rack
        ]
        if not ways_m:
            return 0
        if not self.floor:
            return None
        run_m = (max(ways_m) + upper.below_tray_m + self.floor.dressing_m) * self.floor.slack
        return ceil(round(run_m * 10, 6)) / 10
