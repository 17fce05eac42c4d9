"""A stated count may be less than the work needs. Its speeds are then those of the GPUs that are quoted."""

from sizing.engine.common.exact import round_down
from sizing.engine.compute.plans import Plan
from sizing.engine.compute.pools import Compute


def as_quoted(compute: Compute, *, time_shared: bool) -> list[Plan]:
    """Each workload gives up the same share of its GPUs, but keeps those that hold it while any are left."""
    plans, pool = list(compute.plans), compute.pools[0]
    if not compute.stated_gpus or pool.needed_gpus <= pool.working_gpus:
        return plans
    # Jobs that use what serving leaves idle take nothing from its peak.
    sharing = [index for index, plan in enumerate(plans) if plan.task.serves or not time_shared]
    left: float = pool.working_gpus + pool.cards_saved
    wanted = sum(plans[index].held_gpus for index in sharing)
    for index in sorted(sharing, key=lambda index: plans[index].gpus):
        plan = plans[index]
        gpus = round_down(min(left / plan.turn, plan.gpus, max(plan.fewest_gpus, left * plan.gpus / wanted)))
        left, wanted = max(0, left - gpus * plan.turn), wanted - plan.held_gpus
        if gpus < plan.gpus:
            plans[index] = plan.on_fewer(gpus)
    return plans
