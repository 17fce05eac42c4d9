"""The bill of materials: one line a part in each group, read from the inventory."""

from collections import ChainMap, defaultdict
from collections.abc import Iterable, Mapping
from decimal import Decimal
from operator import itemgetter

from sizing.engine.bill.specification import specification
from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.network_parts import LinkPart
from sizing.engine.catalog.parts import Host, Part, PricedPart
from sizing.engine.catalog.rack_parts import Cdu, Pdu, Whip
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.records import lazy
from sizing.engine.design.bill import GROUP_NAMES, Bill, Line, Offer
from sizing.engine.design.inventory import BillGroup, DeviceGroup, Fitting, Inventory, LinkGroup
from sizing.engine.values import ZERO

_ORDER = {group: place for place, group in enumerate(GROUP_NAMES)}
_LINK_NAMES = {
    "host": "host links",
    "peer": "peer links",
    "heartbeat": "heartbeat links",
    "square": "links between the pairs",
    "uplink": "uplinks",
    "core": "spine to super-spine links",
}
Purpose = str | LinkGroup | tuple[Fitting, DeviceGroup]  # the last two are put into words only for a line


class BillBuilder:
    """`made_parts` are those that the engine puts together from the rate card, such as a RAM upgrade."""

    def __init__(self, catalog: Catalog, made_parts: Mapping[str, PricedPart] | None = None) -> None:
        self._catalog, self._made_parts = catalog, made_parts or {}
        self._entries: list[tuple[BillGroup, str, int, Purpose, bool]] = []
        made_prices = {sku: part.price for sku, part in self._made_parts.items()}
        self._prices = ChainMap(made_prices, catalog.prices) if made_prices else catalog.prices
        self.total = ZERO
        self.on_busbars: dict[str, int] = {}  # by SKU: so many are bought without cords

    def add(
        self, group: BillGroup, sku: str, quantity: int, purpose: Purpose = "", *, included: bool = False
    ) -> None:
        if quantity:
            self._entries.append((group, sku, quantity, purpose, included))
            if not included:
                self.total += quantity * self._prices[sku]

    @lazy
    def parts(self) -> dict[str, Part]:
        """By SKU. Nothing is added to a bill once it has been read."""
        listed, made = self._catalog.by_sku, self._made_parts
        skus = dict.fromkeys(map(itemgetter(1), self._entries))
        return {sku: made[sku] if sku in made else listed[sku] for sku in skus}

    def bought(self, group: BillGroup | None = None) -> list[tuple[Part, int]]:
        """Each part that is paid for, in one group or in all, and how many."""
        quantities: dict[str, int] = {}
        for its_group, sku, quantity, _, included in self._entries:
            if not included and (group is None or group == its_group):
                quantities[sku] = quantities.get(sku, 0) + quantity
        return [(self.parts[sku], quantity) for sku, quantity in quantities.items()]

    def subtotal(self, group: BillGroup) -> Decimal:
        return sum([(part.price or ZERO) * quantity for part, quantity in self.bought(group)], ZERO)

    def priced(self, extras: Iterable[Line] = (), offers: tuple[Offer, ...] = ()) -> Bill:
        purposes: dict[tuple[BillGroup, str, bool], dict[str, int]] = defaultdict(lambda: defaultdict(int))
        for group, sku, quantity, purpose, included in self._entries:
            purposes[group, sku, included][_in_words(purpose)] += quantity
        lines = [self._line(*key, each) for key, each in purposes.items()]
        return bill_of([*lines, *extras], self._catalog, offers)

    def _line(self, group: BillGroup, sku: str, included: bool, purposes: dict[str, int]) -> Line:
        part = self.parts[sku]
        basis = [f"{count:,} {purpose}" for purpose, count in purposes.items() if purpose]
        line = line_of(self._catalog, group, part, sum(purposes.values()), basis, included=included)
        return _for_busbars(line, part, self.on_busbars[sku]) if sku in self.on_busbars else line


def _for_busbars(line: Line, part: Part, units: int) -> Line:
    """A part's own number is for the version with cords, which a rack-scale system can't power."""
    number = part.busbar_part_number if isinstance(part, Cdu) else None
    if units < line.quantity:
        words = f"{units:,} of them in the version for a DC busbar" + (f", {number}" if number else "")
        number = line.part_number
    else:
        words = "the version for a DC busbar"
    specified = "; ".join(filter(None, [line.specification, words]))
    return line.model_copy(update={"part_number": number, "specification": specified})


def line_of(
    catalog: Catalog,
    group: BillGroup,
    part: Part,
    quantity: int,
    basis: Iterable[str] = (),
    *,
    included: bool = False,
) -> Line:
    is_listed = catalog.by_sku.get(part.sku) is part
    one = (
        _listed_line(catalog, group, part.sku, included)
        if is_listed
        else _line_for_one(catalog, group, part, included)
    )
    return one.model_copy(
        update={"quantity": quantity, "total": one.unit_price * quantity, "basis": tuple(basis)}
    )


@once_per_catalog
def _listed_line(catalog: Catalog, group: BillGroup, sku: str, included: bool) -> Line:
    return _line_for_one(catalog, group, catalog.by_sku[sku], included)


def _line_for_one(catalog: Catalog, group: BillGroup, part: Part, included: bool) -> Line:
    circuit = catalog.by_sku.get(part.circuit) if isinstance(part, Pdu | Whip) else None
    price = ZERO if included else part.price or ZERO
    return Line(
        group=group,
        sku=part.sku,
        description=part.name + (", included in the server" if included else ""),
        manufacturer=part.manufacturer,
        model=part.model,
        part_number=part.part_number or (part.chassis_part_number if isinstance(part, Host) else None),
        or_compatible=isinstance(part, LinkPart) and part.or_compatible and bool(part.part_number),
        generic=not (part.manufacturer or part.part_number or group in ("support", "installation")),
        specification=specification(part, circuit),
        included=included,
        quantity=1,
        unit_price=price,
        total=price,
        price_estimated="price" in part.estimated and not included,
    )


def bill_of(lines: Iterable[Line], catalog: Catalog, offers: tuple[Offer, ...] = ()) -> Bill:
    ordered = tuple(sorted(lines, key=lambda line: _ORDER[line.group]))
    subtotals: dict[BillGroup, Decimal] = {}
    for line in ordered:
        subtotals[line.group] = subtotals.get(line.group, ZERO) + line.total
    return Bill(
        total=sum(subtotals.values(), ZERO),
        subtotals=subtotals,
        lines=ordered,
        offers=offers,
        price_date=catalog.price_date,
        planning_prices=catalog.planning_prices,
    )


def add_inventory(bill: BillBuilder, inventory: Inventory) -> None:
    for devices in inventory.devices:
        if not devices.quoted:
            continue
        whole = f"racks of {devices.sold_in} " if devices.sold_in > 1 else ""
        bill.add(devices.group, devices.sku, devices.bought, whole + devices.label)
        if devices.on_busbar and devices.role != "gpu_node":
            bill.on_busbars[devices.sku] = bill.on_busbars.get(devices.sku, 0) + devices.bought
        for fitting in devices.fittings:
            quantity = fitting.quantity * _fitted(fitting, devices)
            bill.add(fitting.group, fitting.sku, quantity, (fitting, devices), included=fitting.included)
    for links in inventory.links:
        for fitting, quantity in links.quantities() if links.quoted else ():
            bill.add(fitting.group, fitting.sku, quantity, links)


def _fitted(fitting: Fitting, devices: DeviceGroup) -> int:
    return devices.count - devices.owned * fitting.standard


def _in_words(purpose: Purpose) -> str:
    if isinstance(purpose, LinkGroup):
        run = "inside a rack" if purpose.in_rack else f"of up to {purpose.length_m:g} m"
        return f"for {purpose.gbps}G {_LINK_NAMES[purpose.role]} {run}"
    if isinstance(purpose, tuple):
        fitting, devices = purpose
        return f"at {fitting.quantity} in each of {_fitted(fitting, devices):,} {devices.label}"
    return purpose


def added_lines(later: Bill, earlier: Bill) -> list[Line]:
    """What must be bought to go from one bill to the other."""
    owned = {(line.group, line.sku, line.included): line for line in earlier.lines}
    added = []
    for line in later.lines:
        before = owned.get((line.group, line.sku, line.included))
        quantity, price = line.quantity - (before.quantity if before else 0), line.unit_price
        if before and line.group == "support":
            # The same years, on more hardware.
            quantity, price = line.quantity * (price > before.unit_price), price - before.unit_price
        if quantity > 0:
            more = {"quantity": quantity, "unit_price": price, "total": price * quantity, "basis": ()}
            added.append(line.model_copy(update=more))
    return added
