"""The cheapest storage nodes and drives that meet a demand."""

from bisect import bisect_left
from dataclasses import dataclass
from decimal import Decimal
from itertools import product
from typing import Literal

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.conventions.storage import FEWEST_NODES
from sizing.engine.catalog.parts import Drive, StorageNode
from sizing.engine.catalog.snapshot import CatalogGapError, PinError
from sizing.engine.cluster.assembly import Assembly
from sizing.engine.cluster.storage.demand import Demand
from sizing.engine.cluster.storage.protection import plannable_tb
from sizing.engine.common.exact import round_up
from sizing.engine.design.storage import StorageBound
from sizing.engine.request.requirement import Protection

Media = Literal["nvme", "hdd"]


@dataclass(frozen=True, slots=True)
class Fill:
    """A node type with one size of drive in every bay, and how many each need asks for."""

    node: StorageNode
    drive: Drive
    needs: dict[StorageBound, int]  # in the order that settles a tie

    @property
    def nodes(self) -> int:
        return max(self.needs.values())

    @property
    def bound_by(self) -> StorageBound:
        return max(self.needs, key=self.needs.__getitem__)

    @property
    def price(self) -> Decimal:
        return self.nodes * (self.node.price + self.node.drive_count * self.drive.price)


def fill_for(
    node: StorageNode, drive: Drive, demand: Demand, protection: Protection, fewest: int, c: Conventions
) -> Fill:
    def holds(nodes: int) -> bool:
        return plannable_tb(protection, nodes, node.drive_count, drive.capacity_tb, c) >= demand.needed_tb

    low = high = FEWEST_NODES[protection]
    while not holds(high):
        low, high = high, high * 4
    read, write = node.rates_gb_s(protection)
    needs: dict[StorageBound, int] = {
        "protection": max(fewest, FEWEST_NODES[protection]),
        "read": round_up(demand.read_gb_s / read),
        "write": round_up(demand.write_gb_s / write),
        "capacity": bisect_left(range(high), True, lo=low, key=holds),
    }
    return Fill(node, drive, needs)


def cheapest_fill(
    media: Media, demand: Demand, protection: Protection, fewest: int, assembly: Assembly
) -> Fill:
    """A pinned node or drive serves the tier that takes its kind."""
    catalog = assembly.catalog
    own_node, own_drive = assembly.pinned("storage_node", StorageNode), assembly.pinned("drive", Drive)
    nodes = (
        [own_node]
        if own_node and own_node.media == media
        else [n for n in catalog.best_buys(StorageNode) if n.media == media]
    )
    drives = (
        [own_drive]
        if own_drive and own_drive.media == media
        else [d for d in catalog.best_buys(Drive) if d.media == media]
    )
    fills = [
        fill_for(node, drive, demand, protection, fewest, catalog.sizing)
        for node, drive in product(nodes, drives)
        if drive.fits(node)
    ]
    if not fills and own_drive and drives == [own_drive] and nodes:
        raise PinError(own_drive, f"does not fit the bays of the {nodes[0].name}")
    if not fills:
        raise CatalogGapError(
            f"a storage node with {'NVMe' if media == 'nvme' else 'hard'} drives to fill it"
        )
    return min(fills, key=lambda fill: fill.price)
