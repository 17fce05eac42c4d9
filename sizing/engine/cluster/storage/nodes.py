"""The cheapest storage nodes and drives that meet a demand."""

from bisect import bisect_left
from decimal import Decimal
from itertools import product
from typing import Literal, TypeVar

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.conventions.storage import FEWEST_NODES
from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.parts import Drive, StorageNode
from sizing.engine.catalog.snapshot import Catalog, CatalogGapError, PinError
from sizing.engine.cluster.assembly import Assembly
from sizing.engine.cluster.storage.demand import Demand
from sizing.engine.cluster.storage.protection import plannable_tb
from sizing.engine.common.exact import round_up
from sizing.engine.common.records import lazy, record
from sizing.engine.design.storage import StorageBound
from sizing.engine.request.requirement import Protection

Media = Literal["nvme", "hdd"]
Medium = TypeVar("Medium", StorageNode, Drive)


@record
class Filled:
    """A node type with one size of drive in every bay."""

    node: StorageNode
    drive: Drive
    protection: Protection
    price: Decimal
    read_gb_s: float
    write_gb_s: float


@record
class Fill:
    """How many of them each need asks for."""

    filled: Filled
    needs: dict[StorageBound, int]  # in the order that settles a tie

    @lazy
    def nodes(self) -> int:
        return max(self.needs.values())

    @property
    def bound_by(self) -> StorageBound:
        return max(self.needs, key=self.needs.__getitem__)

    @lazy
    def price(self) -> Decimal:
        return self.nodes * self.filled.price


def fill_for(filled: Filled, demand: Demand, fewest: int, c: Conventions) -> Fill:
    protection, drives, drive_tb = filled.protection, filled.node.drive_count, filled.drive.capacity_tb

    def holds(nodes: int) -> bool:
        return plannable_tb(protection, nodes, drives, drive_tb, c) >= demand.needed_tb

    low = high = FEWEST_NODES[protection]
    while not holds(high):
        low, high = high + 1, high * 2
    needs: dict[StorageBound, int] = {
        "protection": max(fewest, FEWEST_NODES[protection]),
        "read": round_up(demand.read_gb_s / filled.read_gb_s),
        "write": round_up(demand.write_gb_s / filled.write_gb_s),
        "capacity": bisect_left(range(high), True, lo=low, key=holds),
    }
    return Fill(filled, needs)


def cheapest_fill(
    media: Media, demand: Demand, protection: Protection, fewest: int, assembly: Assembly
) -> Fill:
    pins, best = assembly.requirement.pins, None
    for filled in _every_filled(assembly.catalog, media, protection, pins.storage_node, pins.drive):
        # Capacity takes longest to work out, and the other needs often cost too much already.
        least = max(FEWEST_NODES[protection], int(demand.read_gb_s / filled.read_gb_s))
        if not best or least * filled.price < best.price:
            fill = fill_for(filled, demand, fewest, assembly.conventions)
            best = best if best and best.price <= fill.price else fill
    if not best:
        raise CatalogGapError(
            f"a storage node with {'NVMe' if media == 'nvme' else 'hard'} drives to fill it"
        )
    return best


@once_per_catalog
def _every_filled(
    catalog: Catalog, media: Media, protection: Protection, node_pin: str | None, drive_pin: str | None
) -> list[Filled]:
    """A pinned node or drive serves the tier that takes its kind."""
    nodes, drives = (
        _offered(catalog, StorageNode, media, node_pin),
        _offered(catalog, Drive, media, drive_pin),
    )
    found = [
        Filled(
            node, drive, protection, node.price + node.drive_count * drive.price, *node.rates_gb_s(protection)
        )
        for node, drive in product(nodes, drives)
        if drive.fits(node)
    ]
    if not found and nodes and [drive.sku for drive in drives] == [drive_pin]:
        raise PinError(drives[0], f"does not fit the bays of the {nodes[0].name}")
    return found


def _offered(catalog: Catalog, kind: type[Medium], media: Media, pin: str | None) -> list[Medium]:
    pinned = catalog.by_sku.get(pin or "")
    if isinstance(pinned, kind) and pinned.media == media:
        return [pinned]
    return [each for each in catalog.best_buys(kind) if each.media == media]
