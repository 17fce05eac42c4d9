"""Why the platform was recommended, in a sentence."""

from sizing.engine.choice.candidates import Candidate
from sizing.engine.choice.ranking import Recommendation


def _by_price(chosen: Candidate) -> bool:
    return bool(chosen.tasks) and not chosen.compute.stated_gpus


def _given(chosen: Candidate) -> str:
    """Where the request itself decides."""
    main, *others = chosen.compute.pools
    if chosen.requirement.pins.server:
        return f"The {main.server.name} was asked for."
    if chosen.requirement.platform:
        return f"The {main.gpu.name} was asked for."
    if main.owned_nodes:
        return f"You own {main.gpu.name} servers, and they carry the work first."
    if chosen.placement.side and others[0].owned_nodes:
        return f"Your {others[0].gpu.name} servers carry what they can, and the {main.gpu.name} the rest."
    return ""


def platform_reason(recommendation: Recommendation) -> str:
    chosen = recommendation.chosen
    names = [pool.gpu.name for pool in chosen.compute.pools]
    if given := _given(chosen):
        return given
    if chosen.unfit:
        return f"No platform meets the requirement; the {names[0]} comes closest."
    if chosen.placement.side:
        return (
            f"Work whose GPUs act as one goes on the {names[0]}, and the rest on {names[1]} cards: this "
            "costs less than one pool."
        )
    if recommendation.brief.build.any_server and not chosen.day_one.trace.blockers and _by_price(chosen):
        return f"Of servers of every size, the {chosen.placement.main.server.name} does this work for least."
    if not chosen.placement.main.is_hgx and any(plan.together > 1 for plan in chosen.compute.plans):
        return "Cards in one server share each model, so PCIe servers serve, and no GPU fabric is needed."
    if not chosen.placement.main.is_hgx:
        return "Each card does its work alone, so PCIe servers serve, and no GPU fabric is needed."
    best = (
        "gives the most speed for the budget"
        if chosen.spends_budget
        else "is the cheapest of our usual platforms"
    )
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
