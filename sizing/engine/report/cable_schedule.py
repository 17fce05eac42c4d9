"""Expand a design's groups into single devices and links, for the schedules."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from sizing.engine.design.inventory import Bank, End, LinkGroup
from sizing.engine.design.places import Places, Spot
from sizing.engine.design.result import Design


class LinkEnd(NamedTuple):
    """Devices and ports count from 1. `lane` is set where several links share the port."""

    spot: Spot
    devices: str
    device: int
    bank: Bank
    number: int
    lane: int | None = None

    @property
    def rack(self) -> int:
        return self.spot.rack

    @property
    def name(self) -> str:
        return f"{self.bank} {self.number}" + (f"/{self.lane}" if self.lane else "")


class Link(NamedTuple):
    """The links of one breakout have the same `cable` number."""

    cable: int
    group: LinkGroup
    lower: LinkEnd
    upper: LinkEnd
    starts_port: bool
    starts_cable: bool


def places_of(design: Design) -> Places | None:
    return Places(design.racks, design.inventory.devices) if design.racks else None


def placements(design: Design) -> Iterator[tuple[Spot, str]]:
    """Every device's spot, and the id of its group."""
    if places := places_of(design):
        for group in design.inventory.devices:
            for spot in places.spots(group.id):
                yield spot, group.id


def _covering(groups: Sequence[LinkGroup], run_m: float | None) -> LinkGroup:
    """Which of the groups that share two ends has the links of this run."""
    if len(groups) == 1 or run_m == 0:
        return groups[0]
    return next(group for group in groups if not group.in_rack and group.length_m >= (run_m or 0))


def links(design: Design) -> Iterator[Link]:
    """Every link, one at a time, so that a large schedule can be streamed."""
    if not (places := places_of(design)):
        return
    taken: Counter[tuple[str, int, Bank]] = Counter()

    lanes: Counter[tuple[str, int, Bank]] = Counter()

    def next_port(end: End, link: int) -> LinkEnd:
        device = end.device(link)
        key = end.devices, device + 1, end.bank
        if end.per_cage == 1:
            taken[key] += 1
            return LinkEnd(places.spots(end.devices)[device], *key, taken[key])
        lane = lanes[key] % end.per_cage
        lanes[key] += 1
        taken[key] += not lane
        return LinkEnd(places.spots(end.devices)[device], *key, taken[key], lane + 1)

    cable = 0
    for _, alike in groupby(design.inventory.links, lambda group: (group.role, group.lower, group.upper)):
        groups = list(alike)
        lanes.clear()
        wiring, fanout = groups[0], groups[0].fanout
        for first in range(0, wiring.numbered, fanout):
            upper = next_port(wiring.upper, first)
            sharing = range(first, min(first + fanout, wiring.numbered))
            lowers = [next_port(wiring.lower, link) for link in sharing]
            group = _covering(groups, places.run_m([lower.spot for lower in lowers], upper.spot))
            legs = group.legs or fanout
            for lane, lower in enumerate(lowers):
                cable += lane % legs == 0
                shared = upper._replace(lane=lane + 1) if fanout > 1 or legs > 1 else upper
                yield Link(cable, group, lower, shared, (shared.lane or 1) == 1, lane % legs == 0)
