"""How many cards of one kind the work needs in a box."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sizing.engine.box.jobs import size_box_job
from sizing.engine.box.offload import Offload, is_oversized, offload
from sizing.engine.box.parts import CARD_COUNTS, NoBoxError
from sizing.engine.catalog.memo import once_per_catalog
from sizing.engine.catalog.parts import Gpu
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import round_up
from sizing.engine.common.words import number, rough, say
from sizing.engine.compute import split
from sizing.engine.compute.cards import share_cards
from sizing.engine.compute.jobs.plan import JobPlan
from sizing.engine.compute.jobs.queue import take_turns
from sizing.engine.compute.jobs.task import JobTask
from sizing.engine.compute.jobs.timed import TimedPlan
from sizing.engine.compute.kinds import size_task
from sizing.engine.compute.other import OtherTask
from sizing.engine.compute.plans import Cards, Plan, held_gpus
from sizing.engine.compute.pools import mean_gpus, needed_gpus
from sizing.engine.compute.serving.plan import InferencePlan, ServingPlan
from sizing.engine.compute.tasks import ModelTask, Task
from sizing.engine.request.requirement import Requirement

MOST_CARDS = CARD_COUNTS[-1]


@dataclass(frozen=True)
class Fit:
    gpu: Gpu
    plans: tuple[Plan, ...]
    offloads: dict[int, Offload]  # by the workload's index
    needed_cards: int

    @property
    def offloaded_gb(self) -> float:
        return sum(each.gb for each in self.offloads.values())

    @property
    def meets_limits(self) -> bool:
        return all(each.meets_limits for each in self.offloads.values())


@once_per_catalog
def with_box_margin(catalog: Catalog) -> Catalog:
    """The catalog as a box reads it: engines fill a card only so far that the margin is left over.

    That margin also stands in for the room that a cluster keeps in its KV cache.
    """
    usable = 1 / (1 + catalog.sizing.box_vram_margin)
    fields = {name: getattr(catalog, name) for name in Catalog.model_fields}
    fields["sizing"] = catalog.sizing.model_copy(update={"memory_utilization": usable, "kv_fill": 1})
    return Catalog.model_construct(**fields)


def stated_cards(requirement: Requirement) -> int | None:
    """Raises `NoBoxError` for a count that no box has."""
    if (requirement.nodes or 1) > 1:
        raise NoBoxError(f"{requirement.nodes:,} nodes were asked for, and a box is one.")
    stated = requirement.stated_gpus(1)
    if stated and stated > MOST_CARDS:
        raise NoBoxError(f"{stated:,} GPUs were asked for, and a box holds {MOST_CARDS}.")
    return stated


def box_cards(gpu: Gpu) -> Cards:
    """A box has at least as much RAM as its cards have memory."""
    return Cards(gpu, MOST_CARDS, CARD_COUNTS, ram_gb=MOST_CARDS * gpu.memory_gb)


def plan_task(task: Task, gpu: Gpu, catalog: Catalog) -> Plan:
    """`card_memory` includes the workload's part of the box's margin, so that those on one card add up."""
    factor, cards = 1 + catalog.sizing.box_vram_margin, box_cards(gpu)
    if isinstance(task, JobTask):
        return size_box_job(task, cards, catalog)
    if isinstance(task, OtherTask):
        padded = replace(task, memory_gb=task.memory_gb * factor)
        return replace(size_task(padded, cards, catalog), task=task)
    plan = size_task(task, cards, catalog)
    # A serving engine's memory already holds the whole card's margin; any other has none of it yet.
    if isinstance(plan, ServingPlan):
        return replace(plan, card_memory=1 - (1 - plan.card_memory) * factor)
    return replace(plan, card_memory=plan.card_memory * factor)


def refusal(plan: Plan, catalog: Catalog) -> str | None:
    """Why no box of these cards does this one workload, if none does."""
    label, gpu = plan.task.label, plan.gpu
    largest = f"{MOST_CARDS} cards of {number(gpu.memory_gb)} GB"
    if plan.task.needs_fp64 and not gpu.fp64:
        return f"{label} runs in double precision, at which desk-side cards are slow."
    if fault := plan.task.format_fault(gpu):
        return f"{fault} An FP8 checkpoint of it would run."
    if isinstance(plan, JobPlan) and plan.fewest_gpus > MOST_CARDS:
        work = "Full training" if plan.task.method == "full" else f"{say(plan.task.method)} fine-tuning"
        need = f"about {rough(plan.job.memory_gb(1))} GB of GPU memory before any margin"
        return f"{work} of {label} needs {need}, which does not fit {largest}."
    if isinstance(plan, TimedPlan) and (plan.gpus > MOST_CARDS or plan.is_late):
        assumed = f" (assumed to be {number(plan.task.days or 0)} days)" * plan.task.days_assumed
        return f"{plan.task.title} would miss its deadline{assumed} on {MOST_CARDS} cards."
    if isinstance(plan, InferencePlan) and not plan.fits:
        need = f"{number(round(plan.task.planning_gb(catalog.sizing)))} GB and its KV cache"
        return f"{label} at {say(plan.task.precision)} needs {need}, which does not fit {largest}."
    if plan.missed_limits:
        return f"{label} can't be promised its latency limits on desk-side cards."
    if plan.gpus > MOST_CARDS:
        return f"{label} needs more cards at its peak than the {MOST_CARDS} that a box holds."
    return None


def _divide(plans: list[Plan], saved: int, requirement: Requirement) -> list[Plan]:
    """Jobs with no deadline take their share, or what a stated count leaves, as in a cluster."""
    fixed = [plan for plan in plans if not plan.task.is_flexible]
    taken = held_gpus(fixed) - saved
    if stated := stated_cards(requirement):
        time_shared = requirement.sharing == "time_shared"
        return split.from_count(plans, stated - (round_up(mean_gpus(fixed)) if time_shared else taken))
    if sum(plan.task.share or 0 for plan in plans if plan.task.is_flexible) < 1:
        return split.by_share(plans, taken)
    return plans


def fit_work(requirement: Requirement, tasks: Sequence[Task], gpu: Gpu, catalog: Catalog) -> Fit:
    """`catalog` comes from `with_box_margin`. Raises `NoBoxError`."""
    c, plans, offloads = catalog.sizing, [], {}
    for index, task in enumerate(tasks):
        large = isinstance(task, ModelTask) and task.model.params_b > c.box_large_model_b
        if large and gpu.memory_gb < c.box_least_card_gb:
            raise NoBoxError(f"A model this large needs cards of {number(c.box_least_card_gb)} GB or more.")
        plan = plan_task(task, gpu, catalog)
        wanted = requirement.box.oversize == "offload" and is_oversized(plan)
        if wanted and not task.format_fault(gpu) and (offloaded := offload(plan, catalog)):
            offloads[index], plan = offloaded, offloaded.plan
        elif reason := refusal(plan, catalog):
            raise NoBoxError(reason)
        plans.append(plan)
    shared, saved = share_cards(plans)
    queued = shared if offloads else take_turns(shared, requirement.options, c, MOST_CARDS)
    divided = _divide(queued, saved, requirement)
    # An offloaded job keeps its one card: more cards would be the other way of running it.
    plans = [offloads[index].plan if index in offloads else plan for index, plan in enumerate(divided)]
    needed = needed_gpus(plans, saved, time_shared=requirement.sharing == "time_shared")
    if needed > MOST_CARDS:
        raise NoBoxError(f"Together the workloads need {needed} cards, and a box holds {MOST_CARDS}.")
    return Fit(gpu, tuple(plans), offloads, needed)
