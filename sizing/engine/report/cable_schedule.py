"""Expand a design's groups into single devices and links, for the cable schedule."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from sizing.engine.design.inventory import Bank, End, LinkGroup
from sizing.engine.design.result import Design


class LinkEnd(NamedTuple):
    """Devices and ports count from 1. `lane` is set on the shared end of a breakout."""

    rack: int
    devices: str
    device: int
    bank: Bank
    number: int
    lane: int | None = None

    @property
    def rack_name(self) -> str:
        return f"R{self.rack}"

    @property
    def device_name(self) -> str:
        return f"{self.devices}-{self.device}"

    @property
    def name(self) -> str:
        return f"{self.bank} {self.number}" + (f"/{self.lane}" if self.lane else "")


class Link(NamedTuple):
    """The links of one breakout have the same `cable` number."""

    cable: int
    group: LinkGroup
    lower: LinkEnd
    upper: LinkEnd


def placements(design: Design) -> Iterator[tuple[int, str, int]]:
    """(rack, group, device) for every device, both numbers counting from 1."""
    for kind in design.racks.types if design.racks else ():
        for rack in range(kind.count):
            for slot in kind.contents:
                first = slot.first + rack * slot.count + 1
                for device in range(first, first + slot.count):
                    yield kind.first + rack, slot.devices, device


def links(design: Design) -> Iterator[Link]:
    """Every link, one at a time, so that a large schedule can be streamed."""
    rack_of = {(devices, device): rack for rack, devices, device in placements(design)}
    taken: Counter[tuple[str, int, Bank]] = Counter()

    def next_port(end: End, link: int) -> LinkEnd:
        device = end.device(link) + 1
        key = end.devices, device, end.bank
        taken[key] += 1
        return LinkEnd(rack_of[end.devices, device], *key, taken[key])

    cable = 0
    for group in design.inventory.links:
        for first in range(0, group.count, group.fanout):
            cable += 1
            upper = next_port(group.upper, first)
            for lane, link in enumerate(range(first, min(first + group.fanout, group.count)), start=1):
                shared = upper._replace(lane=lane) if group.fanout > 1 else upper
                yield Link(cable, group, next_port(group.lower, link), shared)
