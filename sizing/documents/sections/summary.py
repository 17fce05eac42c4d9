"""The five headline figures, and the design in a few lines."""

from sizing.documents.sections.blocks import Fact
from sizing.documents.sections.networks import in_place_of_a_fabric
from sizing.documents.sections.racks import POWER_FIELDS
from sizing.documents.sections.source import Source, sentence
from sizing.documents.sections.workloads import speed
from sizing.engine.catalog.parts import Gpu, Host
from sizing.engine.common.words import count, dollars, kilowatts, listing, number
from sizing.quote.pricing import Quote

_MOST_WORKLOADS_NAMED = 2


def headline_figures(source: Source, quote: Quote) -> list[Fact]:
    design, headline = source.design, source.design.headline
    if not design.pools:
        return []
    load = Fact(
        "Power",
        kilowatts(headline.kw),
        f"{kilowatts(headline.typical_kw)} typical",
        estimated=_is_estimate(source, *POWER_FIELDS, "typical_kw"),
    )
    gpus = Fact("GPUs", f"{headline.gpus:,}", listing([pool.name for pool in design.pools]))
    if design.deployment == "workstation":
        return [gpus, _gpu_memory(source), load, _lead_time(source), _price(quote)]
    others = design.management_nodes + sum(tier.nodes for tier in (design.storage, design.archive) if tier)
    others += sum(
        group.count
        for group in design.inventory.devices
        if group.role == "equipment" and isinstance(design.parts.get(group.sku), Host)
    )
    nodes = Fact(
        "GPU trays" if design.node_noun == "tray" else "GPU nodes",
        f"{headline.nodes:,}",
        f"and {count(others, 'other server')}" if others else "",
    )
    densest = f"up to {kilowatts(design.facilities.densest_rack_kw)} each" if design.facilities else ""
    racks = Fact("Racks", f"{headline.racks:,}", densest if headline.racks > 1 else "")
    return [gpus, nodes, racks, load, _price(quote)]


def _is_estimate(source: Source, *fields: str) -> bool:
    """No vendor gives a power or a lead time for a box, which is built from parts."""
    return source.design.deployment == "workstation" or source.any_estimated(*fields)


def _price(quote: Quote) -> Fact:
    label = "Estimated price" if quote.planning_prices else "Price"
    total = quote.currency.write(quote.total, cents=not quote.planning_prices).removesuffix(".00")
    return Fact(label, total, "tax excluded" if quote.tax_pct is None else "with tax")


def _gpu_memory(source: Source) -> Fact:
    pool = source.design.pools[0]
    card = source.design.parts.get(pool.platform)
    if not isinstance(card, Gpu):
        return Fact("RAM", f"{pool.ram_gb:,} GB")
    return Fact("GPU memory", f"{number(card.memory_gb * pool.gpus)} GB", f"and {pool.ram_gb:,} GB of RAM")


def _lead_time(source: Source) -> Fact:
    weeks = count(source.design.headline.lead_time_weeks, "week")
    return Fact("Lead time", weeks, "from the order", estimated=_is_estimate(source, "lead_time_weeks"))


def in_brief(source: Source) -> list[Fact]:
    """For the reader of a PDF who stops at its first page."""
    design = source.design
    if not design.pools:
        return []
    speeds = [f"{work.label}: {speed(work)}." for work in design.workloads if speed(work)]
    lead_time = _lead_time(source)
    lines = [
        Fact("Why this hardware", sentence(design.platform_reason)),
        Fact("Expected speed", " ".join(speeds[:_MOST_WORKLOADS_NAMED])),
    ]
    if design.deployment == "cluster":
        fabric, storage = design.networks.gpu_fabric, design.storage
        lines += [
            Fact(
                "GPU fabric",
                sentence(fabric.description) if fabric else f"None{in_place_of_a_fabric(source)}.",
            ),
            Fact("Storage", sentence(storage.description) if storage else "Each server’s own NVMe drives."),
            Fact("Lead time", f"{lead_time.value} from the order.", estimated=lead_time.estimated),
        ]
    if design.horizon and design.growth and design.growth.expansion:
        later, cost = design.horizon.headline, dollars(design.growth.expansion.total)
        size = f"{count(later.gpus, 'GPU')} in {count(later.racks, 'rack')}, at {kilowatts(later.kw)}"
        lines.append(
            Fact(f"By month {design.growth.months}", f"{size}, for a further {cost} at list prices.")
        )
    return [line for line in lines if line.value]
