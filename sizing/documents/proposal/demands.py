"""Each thing that the buyer asked for, against what the design gives."""

from collections.abc import Iterator
from decimal import Decimal

from sizing.documents.proposal.offer import Demand, Verdict
from sizing.documents.proposal.work_demands import task_words, work_demands
from sizing.engine.common.words import count, dollars, kilowatts, listing, number
from sizing.engine.design.codes import FindingCode
from sizing.engine.design.result import Design
from sizing.engine.design.storage import Tier
from sizing.engine.request.requirement import Requirement
from sizing.quote.pricing import Quote

_MOST_TASKS_NAMED = 3


def demands_of(asked: Requirement, design: Design, quote: Quote) -> tuple[Demand, ...]:
    hardware = [
        *_work(asked, design),
        *_size(asked, design),
        *_storage(asked, design),
        *_owned(design),
        *_resilience(asked, design),
        *_growth(asked, design),
    ]
    if quote.shortfalls:
        # They are judged on the whole design, of which this quote has only a part.
        hardware = [_at_best(each, "open") for each in hardware]
    return (*_obstacles(design, quote), *hardware, *_site(asked, design), *_budget(asked, quote))


def need_of(asked: Requirement, design: Design) -> str:
    """The buyer's answers as sentences, for when the engineer writes none."""
    tasks = [task_words(*pair) for pair in zip(asked.workloads, design.workloads, strict=False)]
    if len(tasks) > _MOST_TASKS_NAMED + 1:
        tasks[_MOST_TASKS_NAMED:] = [f"Run {len(tasks) - _MOST_TASKS_NAMED} more workloads"]
    if asked.gpus or asked.nodes:
        tasks.insert(0, _stated_count(asked))
    if growth := _growth_words(asked, design):
        tasks.append(growth)
    if asked.budget_usd and not tasks:
        tasks.append(f"Get the most GPU capacity that {dollars(asked.budget_usd)} buys")
    return " ".join(f"{task}." for task in tasks)


def _at_best(demand: Demand, verdict: Verdict) -> Demand:
    return demand if demand.verdict == "unmet" else demand.model_copy(update={"verdict": verdict})


def _met(is_met: bool) -> Verdict:
    return "met" if is_met else "unmet"


def _finding(design: Design, *codes: FindingCode) -> str:
    return next((finding.message for finding in design.findings if finding.code in codes), "")


def _obstacles(design: Design, quote: Quote) -> Iterator[Demand]:
    if not design.buildable:
        yield Demand(asked="A design that can be built as asked", given="See the first page", verdict="unmet")
    if quote.shortfalls:
        given = f"The bill is short on {count(len(quote.shortfalls), 'line')}"
        yield Demand(asked="Every part that the design needs", given=given, verdict="unmet")


def _work(asked: Requirement, design: Design) -> Iterator[Demand]:
    headline = design.headline
    for wanted, work in zip(asked.workloads, design.workloads, strict=False):
        # Serving's speeds are for the GPUs that it is left with, and speak for themselves.
        if _finding(design, "undersized") and not work.quoted_gpus:
            given = f"{count(headline.gpus, 'GPU')}, where all the work takes {headline.needed_gpus:,}"
            yield Demand(asked=task_words(wanted, work), given=given, verdict="unmet")
        else:
            yield from work_demands(wanted, work)


def _stated_count(asked: Requirement) -> str:
    return count(asked.gpus, "GPU") if asked.gpus else count(asked.nodes or 0, "GPU server")


def _size(asked: Requirement, design: Design) -> Iterator[Demand]:
    headline, cards = design.headline, listing([f"{pool.gpus:,} × {pool.name}" for pool in design.pools])
    if asked.gpus or asked.nodes:
        enough = headline.gpus >= (asked.gpus or 0) and headline.nodes >= (asked.nodes or 0)
        given = f"{cards}, in {count(headline.nodes, 'machine' if design.box else design.node_noun)}"
        yield Demand(asked=_stated_count(asked), given=given, verdict=_met(enough))
    if asked.platform:
        chosen = [pool.name for pool in design.pools if pool.platform.lower() == asked.platform.lower()]
        name = chosen[0] if chosen else asked.platform
        yield Demand(asked=f"{name} GPUs", given=cards, verdict=_met(bool(chosen)))


def _owned(design: Design) -> Iterator[Demand]:
    idle = _finding(design, "owned_idle")
    owned = [count(pool.owned_nodes, f"{pool.name} {pool.noun}") for pool in design.pools if pool.owned_nodes]
    if owned:
        yield Demand(
            asked=f"Use the {listing(owned)} that you own",
            given=idle or "They carry work first, and are not on the bill",
            verdict="partly" if idle else "met",
        )


def _storage(asked: Requirement, design: Design) -> Iterator[Demand]:
    storage = asked.storage
    if data_tb := (storage.dataset_tb or 0) + (storage.growth_tb or 0):
        yield _room_for(f"Room for {number(data_tb)} TB of data", data_tb, design.storage, design)
    if storage.archive_tb:
        words = f"An archive of {number(storage.archive_tb)} TB"
        yield _room_for(words, storage.archive_tb, design.archive, design)
    if storage.read_gb_s:
        words, tier = f"Storage reads of {number(storage.read_gb_s)} GB/s", design.storage
        if tier and tier.quoted:
            short = _finding(design, "storage_links_short")
            verdict = _met(tier.built_read_gb_s >= storage.read_gb_s and not short)
            yield Demand(asked=words, given=short or f"{number(tier.built_read_gb_s)} GB/s", verdict=verdict)
        else:
            yield Demand(asked=words, given="No shared storage is on the bill", verdict="open")


def _room_for(words: str, tb: float, tier: Tier | None, design: Design) -> Demand:
    if tier and not tier.quoted:
        return Demand(asked=words, given="You supply this storage", verdict="open")
    if tier:
        given = f"{number(tier.plannable_tb)} TB to plan on"
        return Demand(asked=words, given=given, verdict=_met(tier.plannable_tb >= tb))
    if design.box:
        held_tb = design.box.hot_tb + design.box.cold_tb
    else:
        held_tb = sum(pool.nvme_tb * pool.nodes for pool in design.pools)
    given = f"{number(held_tb)} TB of drives inside the {'machine' if design.box else 'servers'}"
    return Demand(asked=words, given=given, verdict=_met(held_tb >= tb))


def _resilience(asked: Requirement, design: Design) -> Iterator[Demand]:
    options, fabric = asked.options, design.networks.gpu_fabric
    if options.spare_nodes and not design.box:
        spare = count(options.spare_nodes, "spare server")
        yield Demand(asked=spare, given=f"Among the {design.headline.nodes:,} in the design", verdict="met")
    if options.infiniband_required or options.fabric == "infiniband":
        unlisted = _finding(design, "infiniband_not_listed")
        given = unlisted or (fabric.description if fabric else "This design needs no GPU fabric")
        verdict = _met(not unlisted) if fabric else "open"
        yield Demand(asked="An InfiniBand fabric", given=given, verdict=verdict)


def _growth_words(asked: Requirement, design: Design) -> str:
    growth = asked.growth
    when = f" by month {design.growth.months}" if design.growth else ""
    if growth.extra_gpus:
        return f"Grow by {count(growth.extra_gpus, 'GPU')}{when}"
    return f"Grow to {number(growth.load_factor)} times the load{when}" if growth.load_factor else ""


def _growth(asked: Requirement, design: Design) -> Iterator[Demand]:
    if not (words := _growth_words(asked, design)):
        return
    limit, later = _finding(design, "growth_limited", "box_cannot_grow"), design.horizon
    if limit or later is None:
        yield Demand(asked=words, given=limit or "No plan for it was found", verdict="unmet")
    else:
        size = f"{count(later.headline.gpus, 'GPU')} in {count(later.headline.racks, 'rack')}"
        yield Demand(asked=words, given=f"A plan for {size}, bought later", verdict=_met(later.buildable))


def _site(asked: Requirement, design: Design) -> Iterator[Demand]:
    site, needs, racks = asked.site, design.facilities, design.racks
    if design.box and asked.box.outlet:
        fault = _finding(design, "outlet_too_small")
        given = fault or f"{design.box.wall_w:,} W at the wall"
        yield Demand(asked="Run from the room’s outlet", given=given, verdict=_met(not fault))
    if needs is None or racks is None:
        return
    if site.rack_kw:
        fault = _finding(design, "rack_power_too_low")
        yield Demand(
            asked=f"At most {kilowatts(site.rack_kw)} a rack",
            given=f"{kilowatts(needs.densest_rack_kw)} in the densest",
            verdict=_met(needs.densest_rack_kw <= site.rack_kw and not fault),
        )
    if site.rack_positions:
        given = count(racks.count, "rack") + f" and {count(racks.floor_cdus, 'CDU')}" * bool(racks.floor_cdus)
        words = f"At most {count(site.rack_positions, 'rack')}"
        yield Demand(asked=words, given=given, verdict=_met(racks.positions <= site.rack_positions))
    if site.total_kw:
        words, given = f"At most {kilowatts(site.total_kw)} in all", kilowatts(racks.site_kw)
        yield Demand(asked=words, given=given, verdict=_met(racks.site_kw <= site.total_kw))
    if racks.loops and not site.facility_water:
        fault = _finding(design, "no_facility_water")
        given = fault or "The CDUs pass the heat to the room’s air"
        yield Demand(asked="Cooling without facility water", given=given, verdict=_met(not fault))
    if site.floor_kg_m2:
        yield Demand(
            asked=f"A floor load of at most {number(site.floor_kg_m2)} kg/m²",
            given=f"{needs.floor_kg_m2:,.0f} kg/m² under the heaviest rack",
            verdict=_met(needs.floor_kg_m2 <= site.floor_kg_m2),
        )


def _budget(asked: Requirement, quote: Quote) -> Iterator[Demand]:
    if not asked.budget_usd:
        return
    currency, usd = quote.currency, Decimal(str(asked.budget_usd))
    budget = currency.from_dollars(usd)
    words = f"A budget of {dollars(usd)}"
    if not currency.is_dollars:
        words += f" ({currency.write(budget, cents=False)})"
    given = f"{currency.write(quote.net)} before tax"
    if quote.tax:
        given += f", and {currency.write(quote.total)} with it"
    verdict: Verdict = "met" if quote.total <= budget else "partly" if quote.net <= budget else "unmet"
    yield Demand(asked=words, given=given, verdict=verdict)
