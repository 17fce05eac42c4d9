"""For each model that is larger than a card: splitting it, beside offloading it."""

from collections.abc import Iterator, Sequence

from sizing.engine.box.fit import MOST_CARDS, Fit, plan_task, refusal, with_box_margin
from sizing.engine.box.offload import Offload, is_oversized, offload, on_one_card
from sizing.engine.catalog.box_parts import Board
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import figure
from sizing.engine.common.words import count, rough
from sizing.engine.compute.jobs.plan import JobPlan
from sizing.engine.compute.plans import Plan
from sizing.engine.compute.serving.plan import ServingPlan
from sizing.engine.compute.tasks import Task
from sizing.engine.design.box import Oversized, Way


def _speed(plan: Plan) -> dict[str, float]:
    if isinstance(plan, JobPlan):
        return {"tokens_per_s": figure(plan.tokens_per_s_per_gpu * plan.together)}
    if isinstance(plan, ServingPlan) and plan.fleet:
        return {
            "ttft_ms": figure(plan.peak.ttft_ms),
            "itl_ms": figure(plan.peak.itl_ms),
            "tokens_per_s": figure(plan.finished_per_s * plan.task.output_tokens),
        }
    return {}


def _split(plan: Plan, chosen: bool, catalog: Catalog) -> Way:
    reason = refusal(plan, catalog)
    if reason and (not plan.fits or plan.gpus > MOST_CARDS):
        return Way(way="split", chosen=False, description=reason)
    fields = {"cards": plan.gpus, "meets_limits": not reason, **_speed(plan)}
    description = f"The model spans {count(plan.together, 'card')}, which talk over PCIe"
    return Way.model_validate({"way": "split", "chosen": chosen, "description": description, **fields})


def _offloaded(plan: Plan, way: Offload | None, chosen: bool, catalog: Catalog) -> Way:
    most_ram_gb = max((board.max_ram_gb for board in catalog.on_sale(Board)), default=0)
    if isinstance(plan, JobPlan) and plan.task.method == "full":
        description = "Full training changes every weight in every step, so it is not offloaded."
    elif not way:
        description = "The card is full before any weights are on it, so offloading can't help."
    elif way.gb + catalog.sizing.box_system_ram_gb > most_ram_gb:
        description = f"No board takes the {rough(way.gb)} GB of RAM that offloading needs."
    else:
        fields = {"cards": 1, "offloaded_gb": figure(way.gb), "meets_limits": way.meets_limits}
        description = f"One card, with about {rough(way.gb)} GB of weights in RAM"
        return Way.model_validate(
            {"way": "offload", "chosen": chosen, "description": description, **fields, **_speed(way.plan)}
        )
    return Way(way="offload", chosen=False, description=description)


def _needed_gb(plan: ServingPlan | JobPlan, catalog: Catalog) -> float:
    if isinstance(plan, JobPlan):
        return plan.job.planned_memory_gb(1)
    task = plan.task
    replica = on_one_card(plan).replica
    longest = task.max_context_tokens / (task.input_tokens + task.output_tokens)
    return (replica.weights_gb + replica.kv_gb_per_request * longest) * (1 + catalog.sizing.box_vram_margin)


def oversized(fit: Fit, tasks: Sequence[Task], catalog: Catalog) -> Iterator[Oversized]:
    catalog = with_box_margin(catalog)
    for index, (task, built) in enumerate(zip(tasks, fit.plans, strict=True)):
        taken = fit.offloads.get(index)
        plan = plan_task(task, fit.gpu, catalog) if taken else built
        if isinstance(plan, ServingPlan | JobPlan) and is_oversized(plan):
            other = taken or offload(plan, catalog)
            yield Oversized(
                label=plan.task.label,
                card=fit.gpu.name,
                needed_gb=figure(_needed_gb(plan, catalog)),
                ways=(_split(plan, not taken, catalog), _offloaded(plan, other, bool(taken), catalog)),
            )
