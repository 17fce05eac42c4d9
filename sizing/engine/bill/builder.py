"""The bill of materials: one line a part in each group, read from the inventory."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from decimal import Decimal

from sizing.engine.catalog.parts import Part
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.design.bill import GROUP_NAMES, Bill, Line
from sizing.engine.design.inventory import BillGroup, Inventory
from sizing.engine.values import ZERO

_LINK_NAMES = {
    "host": "host links",
    "peer": "peer links",
    "heartbeat": "heartbeat links",
    "square": "links between the pairs",
    "uplink": "uplinks",
    "core": "spine to super-spine links",
}


class BillBuilder:
    """`made_parts` are those that the engine puts together from the rate card, such as a RAM upgrade."""

    def __init__(self, catalog: Catalog, made_parts: Mapping[str, Part] | None = None) -> None:
        self._catalog, self._made_parts = catalog, made_parts or {}
        # For each line, the quantity that each purpose takes.
        self._entries: dict[tuple[BillGroup, str], dict[str, int]] = defaultdict(dict)

    def add(self, group: BillGroup, sku: str, quantity: int, purpose: str = "") -> None:
        if quantity:
            purposes = self._entries[group, sku]
            purposes[purpose] = purposes.get(purpose, 0) + quantity

    def part(self, sku: str) -> Part:
        return self._made_parts.get(sku) or self._catalog.by_sku[sku]

    def parts(self) -> list[Part]:
        return [self.part(sku) for _, sku in self._entries]

    def subtotal(self, group: BillGroup | None = None) -> Decimal:
        """Of one group or of all, without the cost of writing out the lines."""
        return sum(
            (
                (self.part(sku).price or ZERO) * sum(entries.values())
                for (its_group, sku), entries in self._entries.items()
                if group in (None, its_group)
            ),
            ZERO,
        )

    def priced(self) -> Bill:
        lines = [self._line(group, sku, entries) for (group, sku), entries in self._entries.items()]
        return bill_of(lines, self._catalog)

    def _line(self, group: BillGroup, sku: str, purposes: dict[str, int]) -> Line:
        part = self.part(sku)
        quantity, price = sum(purposes.values()), part.price or ZERO
        return Line(
            group=group,
            sku=sku,
            description=part.name,
            quantity=quantity,
            unit_price=price,
            total=price * quantity,
            price_estimated="price" in part.estimated,
            basis=tuple(f"{count:,} {purpose}" for purpose, count in purposes.items() if purpose),
        )


def bill_of(lines: Iterable[Line], catalog: Catalog) -> Bill:
    order = list(GROUP_NAMES)
    ordered = tuple(sorted(lines, key=lambda line: order.index(line.group)))
    subtotals: dict[BillGroup, Decimal] = {}
    for line in ordered:
        subtotals[line.group] = subtotals.get(line.group, ZERO) + line.total
    return Bill(
        total=sum(subtotals.values(), ZERO),
        subtotals=subtotals,
        lines=ordered,
        price_date=catalog.price_date,
        planning_prices=catalog.planning_prices,
    )


def add_inventory(bill: BillBuilder, inventory: Inventory) -> None:
    quoted = [devices for devices in inventory.devices if devices.quoted]
    for devices in quoted:
        bill.add(devices.group, devices.sku, devices.count, devices.label)
        for fitting in devices.fittings:
            purpose = f"at {fitting.quantity} in each of {devices.count:,} {devices.label}"
            bill.add(fitting.group, fitting.sku, fitting.quantity * devices.count, purpose)
    for links in inventory.links:
        if links.quoted:
            purpose = f"for {_LINK_NAMES[links.role]} at {links.gbps}G over {links.length_m:g} m"
            for fittings, times in ((links.per_cable, links.cables), (links.per_link, links.count)):
                for fitting in fittings:
                    bill.add(fitting.group, fitting.sku, fitting.quantity * times, purpose)


def added_lines(later: Bill, earlier: Bill) -> list[Line]:
    """What must be bought to go from one bill to the other."""
    owned = {(line.group, line.sku): line.quantity for line in earlier.lines}
    more = ((line, line.quantity - owned.get((line.group, line.sku), 0)) for line in later.lines)
    return [
        line.model_copy(update={"quantity": quantity, "total": line.unit_price * quantity, "basis": ()})
        for line, quantity in more
        if quantity > 0
    ]
