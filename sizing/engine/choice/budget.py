"""The largest design under a budget, and what to change when a design is over one."""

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

_SITE_FULL = ("rack_space_short", "site_power_short")


def budget_usd(candidate: Candidate) -> Decimal:
    return Decimal(str(candidate.requirement.budget_usd))


def most_nodes(candidate: Candidate) -> int:
    """The most nodes, in one pool, that the budget buys and the site has room and power for; may be 0."""
    budget, growth, platform = budget_usd(candidate), candidate.requirement.growth, candidate.placement.main
    step, owned = platform.sold_in, candidate.compute.pools[0].owned_nodes
    largest = int((MAX_GPUS - (growth.extra_gpus or 0)) / (growth.load_factor or 1)) // platform.server_gpus
    servers_alone = int(budget // (platform.server.price or 1)) + owned
    # `low` servers, or whole racks, are within reach, and more than `high` are not.
    low, high = 0, min(largest, servers_alone, MAX_NODES) // step
    trial = high
    while low < high:
        sized = candidate.with_nodes(trial * step, spends_budget=True)
        usd, crowded = sized.least_usd, False
        if usd <= budget:
            usd = sized.day_one.total
            crowded = trial > 1 and any(each.code in _SITE_FULL for each in sized.day_one.trace.findings)
        low, high = (low, trial - 1) if crowded or usd > budget else (trial, high)
        # The price is nearly in proportion to the count, so that finds the answer sooner than halving does.
        guess = (low + high) // 2 if crowded else int(trial * budget / (usd or 1))
        trial = min(high, max(low + 1, guess))
    return low * step


def is_over_budget(candidate: Candidate) -> bool:
    return bool(candidate.requirement.budget_usd) and candidate.day_one.total > budget_usd(candidate)


def within_budget(requirement: Requirement, offers: Iterable[Change | None]) -> list[Change]:
    return [offer for offer in offers if offer and offer.total <= Decimal(str(requirement.budget_usd or 0))]


def fewer_servers(brief: Brief, chosen: Candidate) -> Change | None:
    if chosen.placement.side or not (nodes := most_nodes(chosen)):
        return None
    return Change(
        label=f"Buy {count(nodes, chosen.placement.main.noun)} and do less",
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
