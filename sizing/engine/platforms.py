"""HGX or PCIe: every platform is tried, one is recommended, and the others say why not."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from sizing.engine.budget import budget_usd, most_nodes
from sizing.engine.candidates import Candidate
from sizing.engine.catalog.parts import GpuServer
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.compute.findings import USE_HGX
from sizing.engine.compute.planner import Planner
from sizing.engine.compute.plans import misses_latency
from sizing.engine.compute.pools import Placement
from sizing.engine.compute.split import is_flexible
from sizing.engine.design.choices import Alternative
from sizing.engine.report import headline
from sizing.engine.request.requirement import Requirement
from sizing.engine.request.resolve import Task
from sizing.engine.search import Rank, least
from sizing.engine.trace import Trace
from sizing.engine.words import dollars


@dataclass(frozen=True, slots=True)
class Choice:
    chosen: Candidate
    singles: list[Candidate]  # one for each platform
    suits_pcie: bool  # every workload fits one card and works alone


def choose_platform(requirement: Requirement, tasks: Sequence[Task], catalog: Catalog) -> Choice:
    planner, pinned = Planner(catalog), catalog.platforms.get(requirement.platform or "")
    if not tasks and requirement.coupled is None:
        # A bare count means training, unless it is pinned to PCIe.
        requirement = requirement.model_copy(update={"coupled": not pinned or pinned.is_hgx})
    singles = [
        Candidate(requirement, tasks, Placement(server), planner) for server in catalog.platforms.values()
    ]
    if _is_budget_alone(requirement):
        singles = _filling_budget(singles, pinned)
    offered = [each for each in singles if not each.placement.main.only_when_pinned] or singles
    suits_pcie = any(not each.placement.main.is_hgx and not each.unfit for each in offered)
    if pinned:
        return Choice(next(each for each in singles if each.placement.main is pinned), singles, suits_pcie)
    if not suits_pcie and not requirement.stated_gpus:
        offered += _two_pools(offered)
    able = [each for each in offered if not each.unfit]
    if not able:
        return Choice(min(offered, key=_nearest), singles, suits_pcie)
    best = least(able, partial(_rank, suits_pcie=suits_pcie), partial(_rank_at_best, suits_pcie=suits_pcie))
    return Choice(best, singles, suits_pcie)


def _is_budget_alone(requirement: Requirement) -> bool:
    return not (requirement.workloads or requirement.stated_gpus)


def _filling_budget(singles: list[Candidate], pinned: GpuServer | None) -> list[Candidate]:
    filled = [each.with_nodes(1 if each.unfit else max(1, most_nodes(each))) for each in singles]
    if pinned or not singles[0].requirement.coupled or any(_is_affordable(each) for each in filled):
        return filled
    # No HGX server is within reach, so the budget is spent on cards that work alone, if it buys any.
    alone = [
        replace(each, requirement=each.requirement.model_copy(update={"coupled": False})) for each in singles
    ]
    return _filling_budget(alone, pinned)


def _is_affordable(candidate: Candidate) -> bool:
    return not candidate.unfit and candidate.day_one.total <= budget_usd(candidate)


def _two_pools(singles: Sequence[Candidate]) -> list[Candidate]:
    mixes = []
    for pcie in (each for each in singles if not each.placement.main.is_hgx and len(each.tasks) > 1):
        server = pcie.placement.main
        on_side = frozenset(index for index in range(len(pcie.tasks)) if _works_alone(pcie, index))
        if 0 < len(on_side) < len(pcie.tasks):
            hgx = (each.placement.main for each in singles if each.placement.main.is_hgx)
            mixes += [replace(pcie, placement=Placement(main, server, on_side)) for main in hgx]
    return mixes


def _works_alone(pcie: Candidate, index: int) -> bool:
    alone = replace(pcie, tasks=[pcie.tasks[index]])
    plan = alone.compute.plans[0]
    # A share may spread a training run, or coupled HPC, over several GPUs.
    may_spread = is_flexible(plan) and plan.task.share and pcie.compute.plans[index].together > 1
    return not (alone.unfit or may_spread)


def _nearest(candidate: Candidate) -> tuple[bool, bool, float]:
    """Where none can serve, show the one that comes closest."""
    unsuitable = any(finding.code != "latency_unreachable" for finding in candidate.unfit)
    return (
        unsuitable,
        not candidate.placement.main.is_hgx,
        -candidate.compute.pools[0].gpu.memory_bandwidth_gb_s,
    )


def _rank(candidate: Candidate, *, suits_pcie: bool) -> Rank:
    blockers = candidate.day_one.build.trace.blockers
    return (
        any(finding.code == "catalog_gap" for finding in blockers),
        bool(blockers),
        candidate.shortfall_gpus,
        bool(candidate.final.build.trace.blockers),
        suits_pcie and candidate.placement.main.is_hgx,
        -candidate.compute.gpus if _spends_budget(candidate) and _is_affordable(candidate) else 0,
        candidate.final.total,
    )


def _rank_at_best(candidate: Candidate, *, suits_pcie: bool) -> Rank:
    """`_rank` before anything is built: if nothing blocked it, and all but its servers were free."""
    pools = (candidate.horizon_compute or candidate.compute).pools
    return (
        False,
        False,
        candidate.shortfall_gpus,
        False,
        suits_pcie and candidate.placement.main.is_hgx,
        -candidate.compute.gpus if _spends_budget(candidate) else 0,
        sum(pool.nodes * pool.server.price for pool in pools),
    )


def platform_reason(choice: Choice) -> str:
    chosen = choice.chosen
    names = [pool.gpu.name for pool in chosen.compute.pools]
    if chosen.requirement.platform:
        return f"The {names[0]} was asked for."
    if chosen.unfit:
        return f"No platform meets the requirement; the {names[0]} comes closest."
    if chosen.placement.side:
        return (
            f"Work whose GPUs act as one goes on the {names[0]}, and the rest on {names[1]} cards: this "
            "costs less than one pool."
        )
    if not chosen.placement.main.is_hgx:
        return "Each card does its work alone, so PCIe servers serve, and no GPU fabric is needed."
    best = "gives the most GPUs for the budget" if _spends_budget(chosen) else "is the cheapest that serves"
    if chosen.day_one.build.trace.blockers:
        best = "costs least, though none suits the site"
    elif chosen.shortfall_gpus:
        best = "comes closest to doing the work on this count"
    if choice.suits_pcie:
        return (
            "PCIe servers could do this work, but not within the stated count, site or growth; the "
            f"{names[0]} {best}."
        )
    return f"This work needs an HGX server's memory, speed or links between GPUs, and the {names[0]} {best}."


def _spends_budget(candidate: Candidate) -> bool:
    return bool(candidate.requirement.budget_usd) and not candidate.tasks


def alternatives(choice: Choice, *, all_platforms: bool = False) -> tuple[Alternative, ...]:
    others = [each for each in choice.singles if all_platforms or each is not choice.chosen]
    found = (_alternative(each, choice) for each in others)
    return tuple(sorted(found, key=lambda each: (each.total is None, each.total or 0)))


def _alternative(candidate: Candidate, choice: Choice) -> Alternative:
    gpu = candidate.compute.pools[0].gpu
    if blockers := candidate.unfit or candidate.day_one.build.trace.blockers:
        return Alternative(platform=gpu.sku, name=gpu.name, reason=blockers[0].message)
    if candidate.shortfall_gpus > choice.chosen.shortfall_gpus:
        reason = (
            f"The work needs {candidate.compute.needed_gpus:,} of these GPUs, more than the stated count."
        )
        return Alternative(platform=gpu.sku, name=gpu.name, reason=reason)
    figures = headline(candidate.day_one)
    return Alternative(
        platform=gpu.sku,
        name=gpu.name,
        gpus=figures.gpus,
        total=figures.total,
        why_not=_why_not(candidate, choice),
        headline=figures,
    )


def _why_not(candidate: Candidate, choice: Choice) -> str:
    chosen = choice.chosen
    if candidate.placement.main.only_when_pinned:
        consumer = candidate.compute.pools[0].gpu.consumer
        return (
            "A consumer card, whose driver licence limits data-center use."
            if consumer
            else "Offered only on request."
        )
    if _spends_budget(chosen) and candidate.compute.gpus < chosen.compute.gpus:
        return "The budget buys fewer of them."
    if candidate.day_one.total >= chosen.day_one.total:
        return "It costs more."
    if chosen.requirement.platform:
        return "Another platform was asked for."
    if later := candidate.final.build.trace.blockers:
        return f"At the horizon: {later[0].message}"
    if candidate.final.total >= chosen.final.total:
        return "It costs more by the horizon."
    return (
        "Work that fits one card goes on PCIe servers by default: they grow in smaller steps and draw "
        "less a rack."
    )


def note_choice(choice: Choice, others: Sequence[Alternative], trace: Trace) -> None:
    chosen = choice.chosen
    slow_on_one_card = not chosen.placement.main.is_hgx and any(
        misses_latency(plan) for plan in chosen.compute.plans
    )
    if slow_on_one_card and any(each.placement.main.is_hgx and not each.unfit for each in choice.singles):
        trace.block(
            "platform_unsuitable",
            "One PCIe card is too slow for these latency limits, which HGX servers meet.",
            USE_HGX,
        )
    if trace.blockers:
        return
    for other in others:
        if (
            other.total is None
            or other.total >= chosen.day_one.total
            or (_spends_budget(chosen) and (other.gpus or 0) < chosen.compute.gpus)
        ):
            continue
        on_request = chosen.planner.catalog.platforms[other.platform].only_when_pinned
        if on_request:
            caution = other.why_not
        elif chosen.compute.stated_gpus:
            caution = "The count is the same, but not each GPU's memory and speed."
        else:
            caution = "It meets the same requirement."
        trace.find(
            "note" if on_request or chosen.requirement.platform else "warning",
            "cheaper_alternative",
            f"A design with {other.gpus:,} {other.name} GPUs costs {dollars(other.total)}, which is "
            f"{dollars(chosen.day_one.total - other.total)} less at list prices.",
            f"{caution} Choose it as the platform to see that design.",
        )
