"""Spares, support, installation and licences, worked out from the inventory."""

from collections import Counter
from collections.abc import Callable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from sizing.engine.bill.builder import BillBuilder, line_of
from sizing.engine.catalog.network_parts import Cable, FabricManager, Nic, Optic
from sizing.engine.catalog.parts import Drive, Gpu, Part, PricedPart
from sizing.engine.catalog.service_parts import Licence, Service
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import round_up
from sizing.engine.common.words import count, dollars, listing, number
from sizing.engine.design.advice import Support
from sizing.engine.design.bill import GROUP_NAMES, Bill, Line, Offer
from sizing.engine.design.inventory import Inventory
from sizing.engine.design.networks import Networks
from sizing.engine.design.site import Racks
from sizing.engine.design.trace import Trace
from sizing.engine.request.requirement import EXTRAS, Extra, Requirement
from sizing.engine.values import CENT, ZERO


class Purchase(NamedTuple):
    """What the extras are for. A desk-side box has no inventory, and so nothing to install."""

    requirement: Requirement
    catalog: Catalog
    hardware: BillBuilder
    gpus: Sequence[tuple[Gpu, int]]
    inventory: Inventory = Inventory()
    racks: Racks | None = None
    networks: Networks = Networks()


def _support_fraction(purchase: Purchase) -> float:
    stated = purchase.requirement.ownership.support_fraction
    return purchase.catalog.sizing.support_fraction if stated is None else stated


def support_of(purchase: Purchase) -> Support:
    """A month is rounded to the cent, so that the cost of ownership's months add up to the bill's years."""
    a_month = purchase.hardware.total * Decimal(repr(_support_fraction(purchase))) / 12
    a_year, years = 12 * a_month.quantize(CENT, ROUND_HALF_UP), purchase.catalog.sizing.support_years
    is_chosen = "support" in purchase.requirement.options.extras
    return Support(a_year=a_year, years=years, in_total=years * a_year if is_chosen else ZERO)


def _support(purchase: Purchase) -> tuple[str, list[Line]]:
    support, rate = support_of(purchase), f"{number(_support_fraction(purchase) * 100)}%"
    term = count(support.years, "year")
    year = PricedPart(
        sku="support", name="Hardware support, a year", price=support.a_year, estimated=("price",)
    )
    basis = f"{term} at {rate} of {dollars(purchase.hardware.total)}"
    lines = [line_of(purchase.catalog, "support", year, support.years, [basis])] if support.a_year else []
    return f"{term}, at {rate} of the hardware's list price a year", lines


def _spares(purchase: Purchase) -> tuple[str, list[Line]]:
    c = purchase.catalog.sizing
    rules: dict[type[Part], tuple[str, float, int]] = {
        Optic: ("modules", c.spare_links_fraction, c.fewest_spare_links),
        Cable: ("cables", c.spare_links_fraction, c.fewest_spare_links),
        Nic: ("network cards", c.spare_nics_fraction, 1),
        Drive: ("drives", c.spare_drives_fraction, 1),
    }
    lines, kinds = [], {}
    for part, used in purchase.hardware.bought():
        noun, fraction, fewest = rules.get(type(part), ("", 0, 0))
        if fraction:
            kinds[noun] = f"{number(fraction * 100)}% of {noun}"
            basis = f"{number(fraction * 100)}% of {used:,}, and at least {fewest}"
            lines.append(
                line_of(purchase.catalog, "spares", part, max(fewest, round_up(used * fraction)), [basis])
            )
    return f"{listing(list(kinds.values()))}, rounded up for each type", lines


def _installation(purchase: Purchase) -> tuple[str, list[Line]]:
    if not (racks := purchase.racks):
        return "", []
    c, roles = purchase.catalog.sizing, Counter[str]()
    for group in purchase.inventory.devices:
        roles[group.role] += group.bought * group.sold_in
    links = (group for group in purchase.inventory.links if group.quoted)
    units: dict[str, int] = {
        "gpu_server": roles["gpu_node"],
        "small_device": roles.total() - roles["gpu_node"],
        "rack": racks.count if racks.supplied_by == "upstation" else 0,
        "liquid_rack": sum(loop.racks for loop in racks.loops),
        "cable": sum(group.cables * group.per_cable[0].quantity for group in links),
        "server": roles["gpu_node"] + roles["management"] + roles["storage"],
        "day": c.bring_up_days if racks.count > 1 else c.one_rack_bring_up_days,
    }
    cheapest: dict[str, Service] = {
        service.unit: service for service in reversed(purchase.catalog.on_sale(Service))
    }
    lines = [
        line_of(purchase.catalog, "installation", cheapest[unit], n)
        for unit, n in units.items()
        if n and unit in cheapest
    ]
    return "racking, cabling, burn-in and the acceptance test", lines


def _licences(purchase: Purchase) -> tuple[str, list[Line]]:
    """The term nearest to that of support. Consumer cards can't be licensed, and some others come with it."""
    years, stacks, lines = purchase.catalog.sizing.support_years, Counter[str](), []
    for gpu, gpus in purchase.gpus:
        stacks[gpu.software_stack] += 0 if gpu.consumer or gpu.licence_included else gpus
    for stack, gpus in (+stacks).items():
        fitting = (each for each in purchase.catalog.on_sale(Licence) if each.software_stack == stack)
        if licence := min(fitting, key=lambda each: abs(each.term_years - years), default=None):
            lines.append(line_of(purchase.catalog, "licences", licence, gpus, ["one for each GPU"]))
    names = listing([line.description.removesuffix(", a GPU") for line in lines])
    return f"{names}. The suggested software runs without it", lines


def _fabric_manager(purchase: Purchase) -> tuple[str, list[Line]]:
    """Once chosen they are devices like any other, and the inventory bills them."""
    fabric, models = purchase.networks.gpu_fabric, purchase.catalog.on_sale(FabricManager)
    if not (fabric and fabric.protocol == "infiniband" and models):
        return "", []
    line = line_of(
        purchase.catalog,
        "fabric_manager",
        models[0],
        purchase.catalog.sizing.fabric_managers,
        ["for the fabric"],
    )
    words = "appliances that run and watch the InfiniBand fabric, with their cords on top"
    return f"{words}. Without them, OpenSM runs it", [line]


_WORKED_OUT: dict[Extra, Callable[[Purchase], tuple[str, list[Line]]]] = {
    "spares": _spares,
    "support": _support,
    "installation": _installation,
    "licences": _licences,
    "fabric_manager": _fabric_manager,
}


def _chosen(purchase: Purchase) -> dict[Extra, list[Line]]:
    """But for those that are devices, and so are among the hardware already."""
    wanted = (extra for extra in EXTRAS if extra in purchase.requirement.options.extras)
    return {extra: _WORKED_OUT[extra](purchase)[1] for extra in wanted if not purchase.hardware.bought(extra)}


def total_of(purchase: Purchase) -> Decimal:
    """Of the hardware and the extras that the request chose, without the cost of writing out the bill."""
    if not purchase.requirement.options.extras:
        return purchase.hardware.total
    extras = (line.total for lines in _chosen(purchase).values() for line in lines)
    return sum(extras, purchase.hardware.total)


def whole_bill(purchase: Purchase, trace: Trace) -> Bill:
    chosen = _chosen(purchase)
    for extra in (extra for extra, lines in chosen.items() if not lines):
        message = f"The total has no {GROUP_NAMES[extra].lower()}: the catalog prices none for this design."
        trace.warn("extra_not_priced", message, "Ask us to quote for it.")
    return purchase.hardware.priced([line for lines in chosen.values() for line in lines], _offers(purchase))


def _offers(purchase: Purchase) -> tuple[Offer, ...]:
    left = (extra for extra in EXTRAS if extra not in purchase.requirement.options.extras)
    found = ((extra, *_WORKED_OUT[extra](purchase)) for extra in left)
    return tuple(
        Offer(
            extra=extra,
            name=GROUP_NAMES[extra],
            description=words[0].upper() + words[1:],
            total=sum((line.total for line in lines), ZERO),
            lines=tuple(lines),
        )
        for extra, words, lines in found
        if lines
    )
