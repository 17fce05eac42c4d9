"""Day one beside the horizon, with the bill for each phase."""

from collections.abc import Callable
from functools import partial

from sizing.documents.sections.blocks import Column, Notes, Panel, Row, Section, Table
from sizing.documents.sections.source import Source, sentence
from sizing.engine.common.words import dollars, kilowatts
from sizing.engine.design.bill import GROUP_NAMES, Bill
from sizing.engine.design.result import Design
from sizing.quote.pricing import ZERO

_OUTLOOKS = {
    "fixed": "Everything is bought on day one.",
    "proof_of_concept": "This is a proof of concept: the smallest design that works.",
    "platform": "Day one is the first part of a platform: no server, switch or PDU is thrown away later.",
}
_COUNTS: dict[str, Callable[[Design], int]] = {
    "GPUs": lambda design: design.headline.gpus,
    "GPU nodes": lambda design: design.headline.nodes,
    "Fabric leaves": lambda design: design.networks.gpu_fabric.leaves if design.networks.gpu_fabric else 0,
    "Fabric spines": lambda design: design.networks.gpu_fabric.spines if design.networks.gpu_fabric else 0,
    "Storage nodes": lambda design: design.storage.nodes if design.storage else 0,
    "Racks": lambda design: design.headline.racks,
}


def growth_section(source: Source, *, adjusted: bool) -> Section:
    design, plan = source.design, source.design.growth
    if plan is None:
        return Section("growth", "", [])
    tables = []
    if design.horizon and plan.expansion:
        tables.append(_side_by_side(design, design.horizon, plan.expansion, plan.months))
        tables += [_expansion(plan.expansion)] if source.room.expansion_lines and plan.expansion.lines else []
    prices = " Both phases are at today’s list prices" + (
        ", before this quote’s changes." if adjusted else "."
    )
    replaced = [sentence(item) for item in plan.to_replace]
    panel = Panel(
        "The first limit that growth will meet",
        lede=sentence(plan.first_limit),
        notes=[Notes("What growing it would replace", replaced, folded=False)] if replaced else [],
        steps=source.other_steps("growth"),
    )
    title = "The next eighteen months" if plan.months == 18 else f"Growth to month {plan.months}"
    return Section(
        "growth",
        title,
        [Panel("", tables=tables), panel] if tables else [panel],
        _OUTLOOKS[plan.outlook] + (prices if tables else ""),
    )


def _side_by_side(now: Design, later: Design, added: Bill, months: int) -> Table:
    rows = [
        Row(label, [f"{read(now):,}", f"{read(later) - read(now):,}", f"{read(later):,}"])
        for label, read in _COUNTS.items()
        if read(later)
    ]
    kw, later_kw = now.headline.kw, later.headline.kw
    rows.append(Row("Power to provision", [kilowatts(kw), kilowatts(later_kw - kw), kilowatts(later_kw)]))
    has_cents = any(amount % 1 for bill in (now.bom, added) for amount in bill.subtotals.values())
    write = partial(dollars, cents=has_cents)
    for group, name in GROUP_NAMES.items():
        first, then = now.bom.subtotals.get(group, ZERO), added.subtotals.get(group, ZERO)
        if first or then:
            rows.append(Row(f"Cost: {name}", [write(first), write(then), write(first + then)]))
    totals = (now.bom.total, added.total, now.bom.total + added.total)
    rows.append(Row("Total spent", [write(total) for total in totals], total=True))
    phases = ("Day one", "Added later", f"By month {months}")
    columns = [Column("Size and cost"), *(Column(phase, numeric=True) for phase in phases)]
    return Table("Day one and the horizon", columns, rows, abreast=True)


def _expansion(added: Bill) -> Table:
    rows = [
        Row(
            line.description,
            [
                GROUP_NAMES[line.group],
                f"{line.quantity:,}",
                ("est. " if line.price_estimated else "") + dollars(line.unit_price, cents=True),
                dollars(line.total, cents=True),
            ],
        )
        for line in added.lines
    ]
    rows.append(Row("Total added later", ["", "", "", dollars(added.total, cents=True)], total=True))
    figures = (Column(name, numeric=True) for name in ("Qty", "Unit price", "Amount"))
    return Table(
        "The bill for what is added later", [Column("Item"), Column("For"), *figures], rows, folded=True
    )
