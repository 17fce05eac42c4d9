"""The layout and replica count with the fewest GPUs that carries the peak inside the latency limits."""

from collections.abc import Iterator
from itertools import chain

from sizing.engine.compute.serving.capacity import Capacity
from sizing.engine.compute.serving.fleet import Fleet
from sizing.engine.compute.serving.layouts import Layouts
from sizing.engine.compute.serving.task import ServingTask
from sizing.engine.prediction.layout import Phase

# A limit that is out of reach gives way to this times the best, so that the rest can still be sized.
STAND_IN_LIMIT = 2
_PHASES: tuple[Phase, ...] = ("decode", "prefill")


def smallest_fleet(task: ServingTask, layouts: Layouts) -> Fleet | None:
    """None where no layout meets the limits. Of two that tie, the simpler to run wins: it is tried first."""
    best: Fleet | None = None
    for family in (layouts.plain(), layouts.spread_experts()):
        for capacity in family:
            if best and capacity.width >= best.gpus:
                break
            if capacity.carries:
                best = _smaller(best, Fleet(capacity, capacity.replicas_for(task.load)))
    if layouts.may_split and not (best and best.gpus <= 2 * layouts.fewest_gpus):
        for fleet in _split_fleets(task, layouts, best):
            best = _smaller(best, fleet)
    return best


def _smaller(best: Fleet | None, other: Fleet) -> Fleet:
    return best if best and best.gpus <= other.gpus else other


def _split_fleets(task: ServingTask, layouts: Layouts, to_beat: Fleet | None) -> Iterator[Fleet]:
    writing, reading = (
        [
            capacity
            for capacity in chain(layouts.plain(phase), layouts.spread_experts(phase))
            if not (to_beat and capacity.width + layouts.fewest_gpus >= to_beat.gpus) and capacity.carries
        ]
        for phase in _PHASES
    )
    for capacity in writing:
        writers = Fleet(capacity, capacity.replicas_for(task.load))
        per_s = writers.prompts_per_s(task)
        yield from (Fleet(capacity, writers.replicas, each, each.replicas_for(per_s)) for each in reading)


def nearest_capacity(layouts: Layouts) -> Capacity | None:
    """The layout that comes closest to the limits. None where none holds the model."""
    holding = chain(layouts.plain(), layouts.spread_experts())
    return min(holding, key=lambda each: each.strain(each.best), default=None)


def stand_in_fleet(task: ServingTask, nearest: Capacity) -> Fleet:
    limits, best, slack = task.limits, nearest.best, STAND_IN_LIMIT * nearest.margin
    capacity = nearest.under(
        limits._replace(
            ttft_ms=limits.ttft_ms and max(limits.ttft_ms, best.ttft_ms * slack),
            itl_ms=limits.itl_ms and max(limits.itl_ms, best.itl_ms * slack),
        )
    )
    return Fleet(capacity, capacity.replicas_for(task.load))


def fleet_within(task: ServingTask, layouts: Layouts, needed: Fleet, gpus: int) -> Fleet | None:
    """What carries the most of the load on fewer GPUs than it needs. None where the model doesn't load."""
    holding = [each for each in chain(layouts.plain(), layouts.spread_experts()) if each.width <= gpus]
    fleets = [Fleet(each, gpus // each.width) for each in holding]
    if needed.reading:
        readers = max(1, needed.readers * gpus // needed.gpus)
        if (replicas := (gpus - readers * needed.reading.width) // needed.capacity.width) > 0:
            fleets.append(needed._replace(replicas=replicas, readers=readers))

    def carried(fleet: Fleet) -> tuple[float, int]:
        share = fleet.replicas * fleet.capacity.carries / task.load
        return min(share, fleet.readers / needed.readers) if fleet.reading else share, fleet.capacity.width

    return max(fleets, key=carried, default=None)
