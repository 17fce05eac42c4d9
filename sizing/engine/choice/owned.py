"""Servers that the customer already has: which work goes on them, and how much more they could carry."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from sizing.engine.catalog.platform import Platform
from sizing.engine.choice.candidates import Candidate
from sizing.engine.common.words import count, listing, number
from sizing.engine.compute.pools import Placement, PoolPlan
from sizing.engine.compute.serving.plan import ServingPlan
from sizing.engine.design.trace import Trace

# Multiples of the load that are tried: by tenths to 3, by halves to 10, and then more coarsely.
_FACTORS = (
    *(n / 10 for n in range(11, 30)),
    *(n / 2 for n in range(6, 20)),
    *range(10, 50),
    *range(50, 1001, 10),
)


def _buys_nothing(candidate: Candidate) -> bool:
    return not (any(pool.bought_nodes for pool in candidate.compute.pools) or candidate.unfit)


def beside_owned(candidate: Candidate, owned: Sequence[Platform]) -> Candidate:
    """Owned servers of another kind take whole workloads, while those fit them and need no fabric."""
    main, tasks = candidate.placement.main, candidate.tasks
    if candidate.placement.side or candidate.requirement.stated_gpus(1):
        return candidate
    for side in (each for each in owned if each is not main):
        taken: list[int] = []
        for index in (index for index, task in enumerate(tasks) if not task.is_flexible):
            trial = replace(
                candidate, tasks=[tasks[each] for each in (*taken, index)], placement=Placement(side)
            )
            stays_inside = not trial.compute.pools[0].spans_nodes(trial.requirement)
            if len(taken) + 1 < len(tasks) and stays_inside and _buys_nothing(trial):
                taken.append(index)
        if taken:
            return replace(candidate, placement=Placement(main, side, frozenset(taken)))
    return candidate


def note_owned(chosen: Candidate, trace: Trace) -> None:
    pools = chosen.compute.pools
    if chosen.requirement.owned:
        taken = (
            "complete with their cards and cords, and paid for: the cost of ownership has only their power"
        )
        trace.assume("", "Servers that you own", taken)
    for pool in (each for each in pools if each.is_idle):
        trace.warn(
            "owned_idle",
            f"No workload is placed on the {_servers(pool)} that you own: one workload runs on one kind of "
            "server. They are racked, powered and on the front-end.",
            "Split a workload in two, with a part that they can carry.",
        )
    if chosen.requirement.owned and _buys_nothing(chosen):
        working = chosen.compute.working_pools
        message = (
            f"No GPU server needs to be bought: you own {listing([_servers(pool) for pool in working])}."
        )
        trace.note("owned_suffice", f"{message} {_headroom(chosen, working)}")


def _servers(pool: PoolPlan) -> str:
    return count(pool.owned_nodes, f"{pool.gpu.name} {pool.platform.noun}")


def _headroom(chosen: Candidate, pools: Sequence[PoolPlan]) -> str:
    if not chosen.tasks:
        return "Name the models and the load to see what they can carry."
    used = (
        f"The work takes {chosen.compute.needed_gpus:,} of their {sum(pool.gpus for pool in pools):,} GPUs."
    )
    uncounted = chosen.requirement.model_copy(update={"gpus": None, "nodes": None})

    def grown(factor: float) -> Candidate:
        return replace(chosen, requirement=uncounted, tasks=[task.grown(factor) for task in chosen.tasks])

    over = bisect_left(_FACTORS, True, key=lambda factor: not _buys_nothing(grown(factor)))
    if over == len(_FACTORS):
        return used
    factor = _FACTORS[over - 1] if over else 1
    full, short = grown(factor), grown(_FACTORS[over]).compute
    carried = (
        f"They carry up to {number(factor)} times this load" if over else "They have under a tenth to spare"
    )
    if over and len(full.tasks) == 1 and full.tasks[0].serves:
        carried += f", enough to {full.tasks[0].purpose}"
    plan, _ = max(
        zip(short.plans, full.compute.plans, strict=True), key=lambda pair: pair[0].gpus - pair[1].gpus
    )
    if isinstance(plan, ServingPlan) and plan.fleet:
        bound = plan.fleet.capacity.bound_by
        limit = "GPU memory" if bound == "memory" else f"speed, as {bound} passes its limit"
    else:
        limit = "time, as the deadline is missed" if plan.task.trains else "the number of GPUs"
    return f"{used} {carried}. What runs out first, for {plan.task.label}, is {limit}."
