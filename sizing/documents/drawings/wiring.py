"""Reduce a network to a few boxes a tier, joined as the cable schedule joins them.

The work depends on the number of boxes, not on the size of the cluster.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from sizing.engine.design.inventory import PDUS, DeviceGroup, End, Inventory, LinkGroup
from sizing.engine.design.networks import NetworkName

SERVER_ROLES = ("gpu_node", "management", "storage", "equipment")


class Box(NamedTuple):
    """One device, the `rest` that a tier has no room for, or all the hosts of one `kind`."""

    tier: int
    places: range
    stands_for: Literal["device", "rest", "kind"]


@dataclass(frozen=True)
class Tier:
    """Its groups' devices stand in one row, and each has a place in it, from 0."""

    groups: Sequence[DeviceGroup]
    boxes: Sequence[Box]
    links_up: Sequence[LinkGroup]
    links_across: Sequence[LinkGroup]

    def device_at(self, place: int) -> tuple[DeviceGroup, int]:
        for group in self.groups:
            if place < group.count:
                return group, place
            place -= group.count
        raise IndexError(place)

    def box_of(self, group_id: str, device: int) -> Box:
        for group in self.groups:
            if group.id == group_id:
                break
            device += group.count
        return next(box for box in self.boxes if device in box.places)


def _ends_and_rest(tier: int, devices: int, slots: int) -> list[Box]:
    if devices <= slots:
        return [Box(tier, range(place, place + 1), "device") for place in range(devices)]
    side = slots // 2
    shown = [*range(side), *range(devices - side, devices)]
    boxes = [Box(tier, range(place, place + 1), "device") for place in shown]
    boxes.insert(side, Box(tier, range(side, devices - side), "rest"))
    return boxes


def _kinds(groups: Sequence[DeviceGroup]) -> list[Box]:
    """Switches and PDUs are hosts only of the out-of-band network, where they count as one kind."""
    boxes, place = [], 0
    for _, members in groupby(groups, lambda group: group.id if group.role in SERVER_ROLES else ""):
        devices = sum(group.count for group in members)
        boxes.append(Box(0, range(place, place + devices), "kind"))
        place += devices
    return boxes


def _unstacked(inventory: Inventory, network: NetworkName) -> tuple[list[DeviceGroup], list[LinkGroup]]:
    """A network's links, and all devices, with any group that uplinks to itself cut into one a tier."""
    # Links that differ only in their cables' length are drawn once.
    alike = {(g.role, g.lower, g.upper): g for g in inventory.links if g.network == network}
    links = [replace(group, count=group.numbered) for group in alike.values()]
    everything = list(inventory.devices)
    if pdus := sum(group.count for group in links if group.lower.devices == PDUS):
        # They are drawn with the switches, of which the out-of-band network always has some.
        switches = next(group for group in everything if group.role == "oob")
        everything.append(replace(switches, id=PDUS, count=pdus))
    starts: dict[str, list[int]] = defaultdict(lambda: [0])
    for group in links:
        if group.role == "uplink" and group.lower.devices == group.upper.devices:
            starts[group.upper.devices].append(group.upper.first)

    def moved(end: End) -> End:
        start = max(start for start in starts[end.devices] if start <= end.first)
        return replace(end, devices=f"{end.devices}@{start}", first=end.first - start)

    devices = [
        replace(group, id=f"{group.id}@{start}", count=stop - start)
        for group in everything
        for start, stop in pairwise([*starts[group.id], group.count])
    ]
    return devices, [replace(group, lower=moved(group.lower), upper=moved(group.upper)) for group in links]


def tiers_of(inventory: Inventory, network: NetworkName, slots: int) -> list[Tier]:
    """From the hosts up, with at most `slots` boxes in each tier of like devices."""
    devices, links = _unstacked(inventory, network)
    up = [group for group in links if group.role == "host"]
    ids = {group.lower.devices for group in up}
    tiers: list[Tier] = []
    while ids:
        groups = [group for group in devices if group.id in ids]
        groups.sort(key=lambda group: group.role not in SERVER_ROLES)
        if not tiers and len(groups) > 1:
            boxes = _kinds(groups)
        else:
            boxes = _ends_and_rest(len(tiers), sum(group.count for group in groups), slots)
        if tiers:
            up = [group for group in links if group.role in ("uplink", "core") and group.lower.devices in ids]
        across = [group for group in links if group.role in ("peer", "square") and group.lower.devices in ids]
        tiers.append(Tier(groups, boxes, up, across))
        ids = {group.upper.devices for group in up}
    return tiers


def _joined(box: Box, tier: Tier, other: Tier, near: End, far: End, links: int) -> Iterator[Box]:
    """A box of many devices is tried at its ends and its middle."""
    for place in {box.places[0], box.places[len(box.places) // 2], box.places[-1]}:
        group, device = tier.device_at(place)
        if group.id == near.devices:
            for peer in {far.device(link) for link in near.links_at(device, links)}:
                yield other.box_of(far.devices, peer)


def joins(lower: Tier, upper: Tier, links: Sequence[LinkGroup]) -> set[tuple[Box, Box]]:
    """The pairs of boxes, lower first, between which any of these links run."""
    pairs: set[tuple[Box, Box]] = set()
    for group in links:
        for box in lower.boxes:
            pairs.update(
                (box, up) for up in _joined(box, lower, upper, group.lower, group.upper, group.count)
            )
        for box in upper.boxes:
            downs = _joined(box, upper, lower, group.upper, group.lower, group.count)
            pairs.update((down, box) for down in downs)
    return pairs
