"""The fewest GPUs that meet one job's deadline."""

from bisect import bisect_left
from collections.abc import Callable
from typing import TypeVar

from sizing.engine.common.exact import divide_up, round_up
from sizing.engine.compute.jobs.timed import TimedPlan
from sizing.engine.compute.memory import whole_group
from sizing.engine.values import MAX_GPUS

AnyPlan = TypeVar("AnyPlan", bound=TimedPlan)


def fewest_that(suffice: Callable[[int], bool], least: int, most: int, server_gpus: int) -> int | None:
    """1, 2, 4 and so on, then whole servers. None if `most` are too few.

    >>> fewest_that(lambda gpus: gpus >= 10, 1, 64, 8), fewest_that(lambda gpus: gpus >= 99, 1, 64, 8)
    (16, None)
    """
    low = high = whole_group(least, server_gpus)
    while not suffice(high):
        if high >= most:
            return None
        low, high = high, whole_group(2 * high, server_gpus)
    if low < server_gpus:
        return high
    counts = range(low, high + 1, server_gpus)
    return counts[bisect_left(counts, True, key=suffice)]


def meeting_deadline(plan: AnyPlan) -> AnyPlan:
    """`plan` is on the fewest GPUs that hold it. If no number is in time, it comes back late."""
    task, least = plan.task, plan.together
    if plan.is_in_time(least):
        return plan

    def gpus_for(lanes: int) -> int | None:
        return fewest_that(lambda gpus: plan.is_in_time(gpus, lanes), least, plan.most_gpus, plan.server_gpus)

    # Runs go side by side only where one run gains little from more GPUs: PCIe cards, or serial steps.
    alone = plan.gpu.interconnect == "pcie"
    runs = max(task.runs, round_up(task.runs_per_month or 0)) if alone or plan.pace.serial_hours else 1
    ways = [(gpus, lanes) for lanes in _lane_counts(runs) if (gpus := gpus_for(lanes))]
    if not ways:
        return plan.on(_most_worth_having(plan), sized_by="deadline")
    gpus, lanes = min(ways, key=lambda way: (alone and way[0] > least, way[0] * way[1], way[1]))
    return plan.on(gpus, lanes, sized_by="deadline")


def _most_worth_having(plan: TimedPlan) -> int:
    """The fewest that take at most twice the shortest time there can be."""
    limit = 2 * plan.shortest_days
    gpus = fewest_that(
        lambda gpus: plan.promised_days(gpus) <= limit, plan.together, MAX_GPUS, plan.server_gpus
    )
    return gpus or MAX_GPUS


def _lane_counts(runs: int) -> list[int]:
    """Those that each take a round fewer.

    >>> _lane_counts(10)
    [1, 2, 3, 4, 5, 10]
    """
    return sorted({divide_up(runs, rounds) for rounds in range(1, runs + 1)})
