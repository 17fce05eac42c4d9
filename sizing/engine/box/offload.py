"""Running a model on one card, with the weights that do not fit kept in RAM.

Those weights cross PCIe each time they are used. Nothing at hand measures this, so it rests on the link.
"""

from dataclasses import replace
from typing import NamedTuple

from sizing.engine.box.jobs import base_weights_gb, in_time, pcie_gb_s, slowed
from sizing.engine.catalog.parts import Gpu
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.compute.jobs.plan import JobPlan
from sizing.engine.compute.plans import Plan
from sizing.engine.compute.serving.plan import ServingPlan
from sizing.engine.compute.serving.replicas import Layout
from sizing.engine.compute.serving.task import ServingTask
from sizing.engine.models.weights import weigh
from sizing.engine.prediction.serving import Point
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


class _OffloadedLayout(Layout):
    """A replica on a card without bounds, slowed by the share of its weights that is not really there."""

    def __init__(self, task: ServingTask, gpu: Gpu, catalog: Catalog) -> None:
        self.offloaded_share = 0.0
        self._ms_per_gb = 1e3 / pcie_gb_s(gpu, catalog)
        self._weights = weigh(task.model, task.precision)
        self._chunk_tokens = FITTED.memory.batched_tokens
        boundless = gpu.model_copy(update={"memory_gb": _BOUNDLESS_GB, "visible_memory_gib": None})
        super().__init__(replace(task, measured_on=None), boundless, 1, catalog)

    def _copy_ms(self, tokens: float) -> float:
        """For one pass over this many tokens, which needs only the experts that they touch."""
        model, weights = self.task.model, self._weights
        idle = (1 - model.experts_per_token / model.experts) ** tokens if model.experts else 0
        return self.offloaded_share * (weights.total_gb - weights.experts_gb * idle) * self._ms_per_gb

    def at(self, batch: float) -> Point:
        point, task = super().at(batch), self.task
        passes = max(1, task.input_tokens / self._chunk_tokens)
        ttft_ms = point.ttft_ms + passes * self._copy_ms(task.input_tokens)
        itl_ms = point.itl_ms + self._copy_ms(batch)
        request_ms = ttft_ms + (task.output_tokens - 1) * itl_ms
        return Point(ttft_ms, itl_ms, 1e3 * batch * task.output_tokens / request_ms)


def _offload_serving(task: ServingTask, gpu: Gpu, catalog: Catalog) -> Offload | None:
    idle = Layout(task, gpu, 1, catalog).replica.memory(0)
    layout = _OffloadedLayout(task, gpu, catalog)
    batch = task.concurrent_requests or _BATCH_FOR_A_RATE
    longest = task.max_context_tokens / (task.input_tokens + task.output_tokens)
    kv_gb = layout.replica.memory(1).kv_gb * max(batch, longest)
    planned_share = (gpu.memory_gb - kv_gb) / task.planning_gb(catalog.sizing)
    kept_gb = min(idle.capacity_gb - idle.overhead_gb - kv_gb, idle.weights_gb * min(1, planned_share))
    if kept_gb <= 0 or batch > layout.memory_batch:
        return None
    layout.offloaded_share = 1 - kept_gb / idle.weights_gb
    layout.memory_batch = batch
    within = layout.batch_within(task.max_ttft_ms, task.max_itl_ms)
    layout.max_batch = within or batch
    if task.requests_per_s:
        meets = bool(within) and layout.requests_per_s(within) >= task.requests_per_s
        batch = layout.batch_for(task.requests_per_s)
    else:
        meets = within == batch
    point = layout.at(batch)
    plan = ServingPlan(
        task=layout.task,
        gpu=gpu,
        gpus=1,
        together=1,
        layout=layout,
        batch=batch,
        point=point,
        best=None if meets else point,
    )
    card_gb = {"Weights on the card": kept_gb, "Engine and margin": idle.overhead_gb, "KV cache": kv_gb}
    return Offload(plan, idle.weights_gb - kept_gb, meets, card_gb, idle.capacity_gb)


def _offload_job(plan: JobPlan, catalog: Catalog) -> Offload | None:
    """Frozen weights are fetched for the forward pass and again for the backward one."""
    job = plan.job
    whole_gb, without_weights_gb = job.planned_memory_gb(1), job.planned_memory_gb(MAX_GPUS)
    if plan.task.method == "full" or without_weights_gb >= job.capacity_gb:
        return None
    gb = base_weights_gb(plan.task) * (whole_gb - job.capacity_gb) / (whole_gb - without_weights_gb)
    task = replace(plan.task, measured_on=None)
    alone = replace(plan, task=task, gpus=1, together=1, fewest_gpus=1, sequence_shards=1, sized_by="memory")
    alone = slowed(alone, 2 * gb, catalog)
    card_gb = {
        "Weights on the card": job.capacity_gb - without_weights_gb,
        "Activations and margin": without_weights_gb,
    }
    return Offload(alone, gb, in_time(alone), card_gb, job.capacity_gb)


def is_oversized(plan: Plan, catalog: Catalog) -> bool:
    """Whether its model, with one request or one batch, is more than one card holds."""
    if isinstance(plan, JobPlan):
        return plan.fewest_gpus > 1
    if not isinstance(plan, ServingPlan) or (plan.fits and plan.together == 1):
        return False
    return not Layout(plan.task, plan.gpu, 1, catalog).memory_batch


def offload(plan: Plan, catalog: Catalog) -> Offload | None:
    """None for full training, and where the card is full before any weights are on it."""
    if isinstance(plan, JobPlan):
        return _offload_job(plan, catalog)
    return _offload_serving(plan.task, plan.gpu, catalog) if isinstance(plan, ServingPlan) else None
