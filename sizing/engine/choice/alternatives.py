"""Why a platform was recommended, and what each of the others would cost or why it can't serve."""

from collections.abc import Sequence
from itertools import chain, islice

from sizing.engine.choice.candidates import Candidate, cheapest_first
from sizing.engine.choice.ranking import Recommendation, spends_budget
from sizing.engine.cluster.headline import headline
from sizing.engine.common.words import dollars
from sizing.engine.compute.findings import USE_HGX
from sizing.engine.design.advice import Alternative
from sizing.engine.design.trace import Trace

# Findings name no more platforms than this, so that a design sized with only these has the same findings.
SHORTLIST = 5


def platform_reason(recommendation: Recommendation) -> str:
    chosen = recommendation.chosen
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
    best = "gives the most GPUs for the budget" if spends_budget(chosen) else "is the cheapest that serves"
    if chosen.day_one.trace.blockers:
        best = "costs least, though none suits the site"
    elif chosen.shortfall_gpus:
        best = "comes closest to doing the work on this count"
    if recommendation.pcie_too_dear:
        return (
            f"PCIe servers could do this work, but it would take so many that the {names[0]} costs far less."
        )
    if recommendation.suits_pcie:
        return (
            "PCIe servers could do this work, but not within the stated count, site or growth; the "
            f"{names[0]} {best}."
        )
    return f"This work needs an HGX server's memory, speed or links between GPUs, and the {names[0]} {best}."


def alternatives(
    recommendation: Recommendation, most: int | None, *, all_platforms: bool = False
) -> tuple[Alternative, ...]:
    """Cheapest first, and then those that can't serve. With `most`, the others are never built."""
    others = [each for each in recommendation.singles if all_platforms or each is not recommendation.chosen]
    enough = (
        each for each in cheapest_first(others) if each.shortfall_gpus <= recommendation.chosen.shortfall_gpus
    )
    serving = list(islice(enough, most))
    rest = (each for each in others if not any(each is other for other in serving))
    return tuple(_alternative(each, recommendation) for each in islice(chain(serving, rest), most))


def _alternative(candidate: Candidate, recommendation: Recommendation) -> Alternative:
    gpu = candidate.compute.pools[0].gpu
    if blockers := candidate.unfit or candidate.day_one.trace.blockers:
        return Alternative(
            platform=gpu.sku,
            server=candidate.placement.main.server.sku,
            name=gpu.name,
            reason=blockers[0].message,
        )
    if candidate.shortfall_gpus > recommendation.chosen.shortfall_gpus:
        reason = (
            f"The work needs {candidate.compute.needed_gpus:,} of these GPUs, more than the stated count."
        )
        return Alternative(
            platform=gpu.sku, server=candidate.placement.main.server.sku, name=gpu.name, reason=reason
        )
    figures = headline(candidate.day_one)
    return Alternative(
        platform=gpu.sku,
        server=candidate.placement.main.server.sku,
        name=gpu.name,
        gpus=figures.gpus,
        total=figures.total,
        why_not=_why_not(candidate, recommendation),
        headline=figures,
    )


def _why_not(candidate: Candidate, recommendation: Recommendation) -> str:
    chosen = recommendation.chosen
    if candidate.placement.main.on_request:
        consumer = candidate.compute.pools[0].gpu.consumer
        return (
            "A consumer card, whose driver licence limits data-center use."
            if consumer
            else "Offered only on request."
        )
    if spends_budget(chosen) and candidate.compute.gpus < chosen.compute.gpus:
        return "The budget buys fewer of them."
    if candidate.day_one.total >= chosen.day_one.total:
        return "It costs more."
    if chosen.requirement.platform:
        return "Another platform was asked for."
    if later := candidate.final.trace.blockers:
        return f"At the horizon: {later[0].message}"
    if candidate.final.total >= chosen.final.total:
        return "It costs more by the horizon."
    return (
        "Work that fits one card goes on PCIe servers by default: they grow in smaller steps and draw "
        "less a rack."
    )


def note_choice(recommendation: Recommendation, others: Sequence[Alternative], trace: Trace) -> None:
    chosen = recommendation.chosen
    slow_on_one_card = not chosen.placement.main.is_hgx and any(
        plan.missed_limits for plan in chosen.compute.plans
    )
    if slow_on_one_card and any(
        each.placement.main.is_hgx and not each.unfit for each in recommendation.singles
    ):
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
            or (spends_budget(chosen) and (other.gpus or 0) < chosen.compute.gpus)
        ):
            continue
        on_request = chosen.planner.catalog.servers[other.server or ""].on_request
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
            f"{caution} Ask for that platform to see its design.",
        )
