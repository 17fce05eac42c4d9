"""The largest design under a budget, and what to change when a design is over one."""

from bisect import bisect_left
from collections.abc import Sequence
from decimal import Decimal
from math import ceil

from sizing.engine.choice.candidates import Candidate
from sizing.engine.common.words import count, dollars, listing
from sizing.engine.design.advice import Alternative, Saving
from sizing.engine.design.trace import Trace
from sizing.engine.request.requirement import MAX_NODES
from sizing.engine.values import MAX_GPUS


def budget_usd(candidate: Candidate) -> Decimal:
    return Decimal(str(candidate.requirement.budget_usd))


def most_nodes(candidate: Candidate) -> int:
    """The most nodes, in one pool, that the budget buys and the site has positions for; may be 0."""
    budget, growth, platform = budget_usd(candidate), candidate.requirement.growth, candidate.placement.main

    def too_many(nodes: int) -> bool:
        cluster = candidate.with_nodes(nodes).day_one
        crowded = nodes > 1 and any(each.code == "rack_space_short" for each in cluster.trace.findings)
        return cluster.total > budget or crowded

    largest = int((MAX_GPUS - (growth.extra_gpus or 0)) / (growth.load_factor or 1)) // platform.server_gpus
    servers_alone = int(budget // (platform.server.price or 1))
    return bisect_left(range(1, min(largest, servers_alone, MAX_NODES) + 1), True, key=too_many)


def check_budget(
    chosen: Candidate, savings: Sequence[Saving], alternatives: Sequence[Alternative], trace: Trace
) -> None:
    if not chosen.requirement.budget_usd or chosen.day_one.total <= (budget := budget_usd(chosen)):
        return
    changes = [
        f"{each.change[0].lower()}{each.change[1:]} ({dollars(each.total)})"
        for each in savings
        if each.total <= budget
    ]
    changes += [
        f"move to {each.name} ({dollars(each.total)})"
        for each in alternatives
        if each.total and each.total <= budget
    ]
    if trace.explains and not chosen.placement.side and (nodes := most_nodes(chosen)):
        changes.append(
            f"buy {count(nodes, 'server')} ({dollars(chosen.with_nodes(nodes).day_one.total)}) and do less"
        )
    total = chosen.day_one.total
    trace.warn(
        "over_budget",
        f"At {dollars(total)} in list prices, the design is {dollars(ceil(total - budget))} over the budget "
        f"of {dollars(budget)}.",
        f"To fit it, {listing(changes, 'or')}."
        if changes
        else "No one change fits it. Raise the budget, or look at a desk-side box or at renting.",
    )
