"""Jobs on cards that talk over PCIe, whose traffic is added to every step."""

from dataclasses import replace

from sizing.engine.catalog.parts import Gpu
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.compute.jobs.plan import JobPlan
from sizing.engine.compute.jobs.sizing import gpu_hours, size_job
from sizing.engine.compute.jobs.task import JobTask
from sizing.engine.compute.plans import Cards
from sizing.engine.models.weights import weigh

_GRADIENT_BYTES = 2


def pcie_gb_s(gpu: Gpu, catalog: Catalog) -> float:
    return gpu.link_gb_s * catalog.sizing.box_pcie_share


def base_weights_gb(task: JobTask) -> float:
    return weigh(task.model, "int4" if task.method == "qlora" else "bf16").total_gb


def slowed(plan: JobPlan, traffic_gb: float, catalog: Catalog) -> JobPlan:
    """With this much crossing the link in each step. The customer's own measurement stands as it is."""
    task, job = plan.task, plan.job
    tokens = task.sequence_tokens * task.sequences_per_gpu
    step_s = tokens / job.tokens_per_s_per_gpu + traffic_gb / pcie_gb_s(plan.gpu, catalog)
    rate = task.measured(plan.gpu.sku) or tokens / step_s
    per_billion = gpu_hours(1, rate, job.whole_run_factor)
    return replace(plan, tokens_per_s_per_gpu=rate, gpu_hours_per_billion=per_billion)


def paced(plan: JobPlan, catalog: Catalog) -> JobPlan:
    """Cards that each hold the model exchange gradients; a sharded model is also gathered twice a step."""
    task, cards = plan.task, plan.together
    gradients_gb = _GRADIENT_BYTES * task.trained_b
    moved_gb = 2 * gradients_gb if plan.fewest_gpus == 1 else 2 * base_weights_gb(task) + gradients_gb
    return slowed(plan, moved_gb * (cards - 1) / cards, catalog)


def in_time(plan: JobPlan) -> bool:
    tokens_b, days = plan.task.tokens_b, plan.task.days
    return not (tokens_b and days) or tokens_b * plan.gpu_hours_per_billion / plan.together <= 24 * days


def size_box_job(task: JobTask, cards: Cards, catalog: Catalog) -> JobPlan:
    plan = paced(size_job(task, cards, catalog), catalog)
    while plan.gpus <= cards.per_server and not in_time(plan):
        plan = paced(replace(plan, gpus=2 * plan.gpus, together=2 * plan.gpus, sized_by="deadline"), catalog)
    return plan
