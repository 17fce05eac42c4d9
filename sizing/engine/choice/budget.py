"""The largest design under a budget, and what to change when a design is over one."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from decimal import Decimal
from math import ceil

from sizing.engine.choice.brief import Brief
from sizing.engine.choice.candidates import Candidate
from sizing.engine.common.words import count, dollars
from sizing.engine.design.changes import Change, in_words
from sizing.engine.design.trace import Trace
from sizing.engine.request.requirement import MAX_NODES, Requirement
from sizing.engine.values import MAX_GPUS


def budget_usd(candidate: Candidate) -> Decimal:
    return Decimal(str(candidate.requirement.budget_usd))


def most_nodes(candidate: Candidate) -> int:
    """The most nodes, in one pool, that the budget buys and the site has positions for; may be 0."""
    budget, growth, platform = budget_usd(candidate), candidate.requirement.growth, candidate.placement.main

    def too_many(nodes: int) -> bool:
        resized = candidate.with_nodes(nodes, spends_budget=True)
        if resized.least_usd > budget:
            return True
        cluster = resized.day_one
        crowded = nodes > 1 and any(each.code == "rack_space_short" for each in cluster.trace.findings)
        return cluster.total > budget or crowded

    largest = int((MAX_GPUS - (growth.extra_gpus or 0)) / (growth.load_factor or 1)) // platform.server_gpus
    servers_alone = int(budget // (platform.server.price or 1))
    return bisect_left(range(1, min(largest, servers_alone, MAX_NODES) + 1), True, key=too_many)


def is_over_budget(candidate: Candidate) -> bool:
    return bool(candidate.requirement.budget_usd) and candidate.day_one.total > budget_usd(candidate)


def within_budget(requirement: Requirement, offers: Iterable[Change | None]) -> list[Change]:
    return [offer for offer in offers if offer and offer.total <= Decimal(str(requirement.budget_usd or 0))]


def fewer_servers(brief: Brief, chosen: Candidate) -> Change | None:
    if chosen.placement.side or not (nodes := most_nodes(chosen)):
        return None
    return Change(
        label=f"Buy {count(nodes, 'server')} and do less",
        total=chosen.with_nodes(nodes).day_one.total,
        set=brief.pinning(chosen) | {"gpus": None, "nodes": nodes},
    )


def warn_over_budget(chosen: Candidate, changes: Sequence[Change], trace: Trace) -> None:
    """`changes` are those that fit the budget."""
    total, budget = chosen.day_one.total, budget_usd(chosen)
    remedy = "Lighten the work, buy fewer servers, or raise the budget."
    if changes:
        remedy = f"To fit it, {in_words(changes)}."
    message = (
        f"At {dollars(total)} in list prices, the design is {dollars(ceil(total - budget))} over the budget "
        f"of {dollars(budget)}."
    )
    trace.find("warning", "over_budget", message, remedy, *changes)
