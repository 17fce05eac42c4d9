"""Running a model on one card, with the weights that do not fit kept in RAM.

Those weights cross PCIe each time they are used. Nothing at hand measures this, so it rests on the link.
"""

from dataclasses import replace
from typing import NamedTuple

from sizing.engine.box.jobs import base_weights_gb, pcie_gb_s, slowed
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.compute.jobs.plan import JobPlan
from sizing.engine.compute.plans import Plan
from sizing.engine.compute.predictors import job_for
from sizing.engine.compute.serving.capacity import Capacity
from sizing.engine.compute.serving.fleet import Fleet
from sizing.engine.compute.serving.plan import ServingPlan
from sizing.engine.prediction.layout import Layout
from sizing.engine.prediction.prefill import Prefill
from sizing.engine.prediction.serving import Replica
from sizing.engine.prediction.setup import Setup
from sizing.engine.prediction.shipped import FITTED
from sizing.engine.values import MAX_GPUS

_BOUNDLESS_GB = 1e6
_BATCH_FOR_A_RATE = 32  # a load given as a rate states no batch of its own


class Offload(NamedTuple):
    plan: ServingPlan | JobPlan
    gb: float
    meets_limits: bool
    card_gb: dict[str, float]  # what fills the card
    capacity_gb: float


class _OffloadedReplica(Replica):
    """A replica on a card without bounds, slowed by the share of its weights that is not really there."""

    def __init__(self, setup: Setup, offloaded_share: float, link_gb_s: float) -> None:
        boundless = setup.gpu.model_copy(update={"memory_gb": _BOUNDLESS_GB, "visible_memory_gib": None})
        super().__init__(replace(setup, gpu=boundless), FITTED)
        self._ms_per_gb = offloaded_share * 1e3 / link_gb_s

    def _copy_ms(self, tokens: float) -> float:
        """For one pass over this many tokens, which needs only the experts that they touch."""
        idle: float = (1 - self.setup.chosen_share) ** tokens
        return (self.weights_gb - self._weights.experts_gb * idle) * self._ms_per_gb

    def token_ms(self, batch: float) -> float:
        return super().token_ms(batch) + self._copy_ms(batch)

    def prefill_with(self, cached_share: float) -> Prefill:
        """The first pass rides on a decode step, which was copying its own weights anyway."""
        tokens, on_card = self.setup.input_tokens * (1 - cached_share), super().prefill_with(cached_share)
        copy_ms = max(1, tokens / FITTED.memory.batched_tokens) * self._copy_ms(max(1, tokens))
        return Prefill(on_card.alone_ms + copy_ms, on_card.busy_ms + copy_ms - self._copy_ms(1))


def on_one_card(plan: ServingPlan) -> Capacity:
    return plan.layouts.capacity(Layout())


def _offload_serving(whole: ServingPlan, catalog: Catalog) -> Offload | None:
    task, gpu, alone = replace(whole.task, measured_on=None), whole.gpu, on_one_card(whole)
    setup, idle, link_gb_s = alone.replica.setup, alone.replica.memory(0), pcie_gb_s(gpu, catalog)
    unbounded = _OffloadedReplica(setup, 0, link_gb_s)
    batch = task.concurrent_requests or _BATCH_FOR_A_RATE
    longest = task.max_context_tokens / (task.input_tokens + task.output_tokens)
    kv_gb = unbounded.memory(1).kv_gb * max(batch, longest)
    planned_share = (gpu.memory_gb - kv_gb) / task.planning_gb(catalog.sizing)
    kept_gb = min(idle.capacity_gb - idle.overhead_gb - kv_gb, idle.weights_gb * min(1, planned_share))
    if kept_gb <= 0 or batch > unbounded.fullest_batch:
        return None
    replica = _OffloadedReplica(setup, 1 - kept_gb / idle.weights_gb, link_gb_s)
    replica.max_requests = replica.most_running = batch
    capacity = Capacity(task, replica, batch, alone.keeping, 1 + catalog.sizing.serving_headroom)
    meets = capacity.carries >= task.load
    plan = ServingPlan(
        task=task,
        gpu=gpu,
        gpus=1,
        together=1,
        layouts=whole.layouts,
        fleet=Fleet(capacity, 1),
        best=None if meets else capacity.under_load(task.load),
        may_resize=False,
    )
    card_gb = {"Weights on the card": kept_gb, "Engine and margin": idle.overhead_gb, "KV cache": kv_gb}
    return Offload(plan, idle.weights_gb - kept_gb, meets, card_gb, idle.capacity_gb)


def _offload_job(plan: JobPlan, catalog: Catalog) -> Offload | None:
    """Frozen weights are fetched for the forward pass and again for the backward one."""
    job = plan.job
    whole_gb, without_weights_gb = job.planned_memory_gb(1), job.planned_memory_gb(MAX_GPUS)
    if plan.task.method == "full" or job.fewest_gpus > 1 or without_weights_gb >= job.capacity_gb:
        return None
    gb = base_weights_gb(plan.task) * (whole_gb - job.capacity_gb) / (whole_gb - without_weights_gb)
    task = replace(plan.task, measured_on=None)
    alone = replace(plan, task=task, gpus=1, together=1, fewest_gpus=1, sequence_shards=1, sized_by="memory")
    alone = slowed(replace(alone, allowance=job_for(task, plan.gpu).allowance), 2 * gb, catalog)
    card_gb = {
        "Weights on the card": job.capacity_gb - without_weights_gb,
        "Activations and margin": without_weights_gb,
    }
    return Offload(alone, gb, not alone.is_late, card_gb, job.capacity_gb)


def is_oversized(plan: Plan) -> bool:
    """Whether its model, with one request or one batch, is more than one card holds."""
    if isinstance(plan, JobPlan):
        return plan.fewest_gpus > 1
    if not isinstance(plan, ServingPlan) or (plan.fits and plan.together == 1):
        return False
    return not on_one_card(plan).memory_batch


def offload(plan: Plan, catalog: Catalog) -> Offload | None:
    """None for full training, and where the card is full before any weights are on it."""
    if isinstance(plan, JobPlan):
        return _offload_job(plan, catalog)
    return _offload_serving(plan, catalog) if isinstance(plan, ServingPlan) else None
