"""The layout and replica count with the fewest GPUs that carries the peak inside the latency limits."""

from collections.abc import Iterator
from math import inf

from sizing.engine.compute.serving.capacity import Capacity
from sizing.engine.compute.serving.fleet import Fleet
from sizing.engine.compute.serving.layouts import Layouts
from sizing.engine.compute.serving.task import ServingTask

# A limit that is out of reach gives way to this times the best, so that the rest can still be sized.
STAND_IN_LIMIT = 2


def smallest_fleet(task: ServingTask, layouts: Layouts) -> Fleet | None:
    """None where no layout meets the limits. Of two that tie, the simpler to run wins: it is tried first."""
    best: Fleet | None = None
    for family in (layouts.plain, layouts.spread_experts):
        for capacity in family(below=best.gpus if best else inf):
            if best and capacity.width >= best.gpus:
                break
            if capacity.carries:
                best = _smaller(best, Fleet(capacity, capacity.replicas_for(task.load)))
    if layouts.may_split:
        for fleet in _split_fleets(task, layouts, best):
            best = _smaller(best, fleet)
    return best


def _smaller(best: Fleet | None, other: Fleet) -> Fleet:
    return best if best and best.gpus <= other.gpus else other


def _split_fleets(task: ServingTask, layouts: Layouts, to_beat: Fleet | None) -> Iterator[Fleet]:
    """Readers are tried only as wide as the fewest writers leave room for."""
    most = to_beat.gpus if to_beat else inf
    writing = (each for each in layouts.every("decode", most - layouts.fewest_gpus) if each.carries)
    fleets = [Fleet(each, each.replicas_for(task.load)) for each in writing]
    left = most - min(fleet.gpus for fleet in fleets) if fleets else 0
    for reading in (each for each in layouts.every("prefill", left) if each.carries):
        for fleet in fleets:
            yield Fleet(
                fleet.capacity, fleet.replicas, reading, reading.replicas_for(fleet.prompts_per_s(task))
            )


def nearest_capacity(layouts: Layouts) -> Capacity | None:
    """The layout that comes closest to the limits. None where none holds the model."""
    return min(layouts.every(), key=lambda each: each.strain(each.best), default=None)


def stand_in_fleet(task: ServingTask, nearest: Capacity) -> Fleet:
    limits, best, slack = task.limits, nearest.best, STAND_IN_LIMIT * max(nearest.margin, nearest.headroom)
    capacity = nearest.under(
        limits._replace(
            ttft_ms=limits.ttft_ms and max(limits.ttft_ms, best.ttft_ms * slack),
            itl_ms=limits.itl_ms and max(limits.itl_ms, best.itl_ms * slack),
        )
    )
    return Fleet(capacity, capacity.replicas_for(task.load))


def fleet_within(task: ServingTask, layouts: Layouts, needed: Fleet, gpus: int) -> Fleet | None:
    """What carries the most of the load on fewer GPUs than it needs. None where the model doesn't load."""
    fleets = [Fleet(each, gpus // each.width) for each in layouts.every(below=gpus + 1)]
    if needed.reading:
        readers = max(1, needed.readers * gpus // needed.gpus)
        if (replicas := (gpus - readers * needed.reading.width) // needed.capacity.width) > 0:
            fleets.append(Fleet(needed.capacity, replicas, needed.reading, readers))

    def carried(fleet: Fleet) -> tuple[float, int]:
        share = fleet.replicas * fleet.capacity.carries / task.load
        return min(share, fleet.readers / needed.readers) if fleet.reading else share, fleet.capacity.width

    return max(fleets, key=carried, default=None)
