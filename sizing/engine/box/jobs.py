"""Jobs on cards that talk over PCIe, whose traffic is added to every step."""

from dataclasses import replace

from sizing.engine.catalog.parts import Gpu
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.compute.jobs.deadline import meeting_deadline
from sizing.engine.compute.jobs.plan import JobPlan
from sizing.engine.compute.jobs.sizing import held_job
from sizing.engine.compute.jobs.task import JobTask
from sizing.engine.compute.plans import Cards
from sizing.engine.compute.predictors import job_for
from sizing.engine.models.weights import weigh

_GRADIENT_BYTES = 2


def pcie_gb_s(gpu: Gpu, catalog: Catalog) -> float:
    return gpu.link_gb_s * catalog.sizing.box_pcie_share


def base_weights_gb(task: JobTask) -> float:
    return weigh(task.model, "int4" if task.method == "qlora" else "bf16").total_gb


def _link_hours(plan: JobPlan, traffic_gb: float, catalog: Catalog) -> float:
    """For a billion tokens, with this much crossing the link each step. A measured speed includes it."""
    task = plan.task
    if task.measured(plan.gpu.sku):
        return 0
    steps = 1e9 / (task.sequence_tokens * task.sequences_per_gpu)
    return steps * traffic_gb / pcie_gb_s(plan.gpu, catalog) / 3600


def slowed(plan: JobPlan, traffic_gb: float, catalog: Catalog) -> JobPlan:
    """On one card, which fetches this much from RAM in each step."""
    pace = job_for(plan.task, plan.gpu).pace
    return replace(
        plan, pace=pace._replace(gpu_hours=pace.gpu_hours + _link_hours(plan, traffic_gb, catalog))
    )


def size_box_job(task: JobTask, cards: Cards, catalog: Catalog) -> JobPlan:
    """Cards that each hold the model exchange gradients; a sharded model is also gathered twice a step."""
    plan, gradients_gb = held_job(task, cards, catalog), _GRADIENT_BYTES * task.trained_b
    moved_gb = 2 * gradients_gb if plan.fewest_gpus == 1 else 2 * base_weights_gb(task) + gradients_gb
    pace = plan.pace._replace(link_hours=_link_hours(plan, moved_gb, catalog))
    return meeting_deadline(replace(plan, pace=pace))
