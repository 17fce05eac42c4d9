"""Single changes to the work that may make it cheaper, on a cluster or in a box."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sizing.engine.catalog.parts import Gpu
from sizing.engine.common.words import listing, say
from sizing.engine.compute.plans import JobPlan, Plan, ServingPlan
from sizing.engine.compute.resolve import ModelTask, Task
from sizing.engine.values import BYTES_PER_VALUE, Precision


class Lever(NamedTuple):
    code: str
    change: str
    caveat: str
    always: bool = False  # worth showing even when it saves nothing


def next_lower(precision: Precision, gpu: Gpu) -> Precision | None:
    steps: dict[float, Precision] = {4: "bf16", 2: "fp8", 1: "fp4" if gpu.fp4_tflops else "int4"}
    return steps.get(BYTES_PER_VALUE[precision])


def _lower_precision(plan: Plan) -> Task | None:
    if isinstance(plan, ServingPlan) and (lower := next_lower(plan.task.precision, plan.gpu)):
        return replace(plan.task, precision=lower)
    if isinstance(plan, JobPlan) and plan.task.days and plan.task.method == "full":
        lower = next_lower(plan.task.precision, plan.gpu)
        return replace(plan.task, precision=lower) if lower in ("bf16", "fp8") else None
    return None


def _fp8_cache(plan: Plan) -> Task | None:
    if isinstance(plan, ServingPlan) and BYTES_PER_VALUE[plan.task.kv_precision] > 1:
        return replace(plan.task, kv_precision="fp8")
    return None


def _looser_latency(plan: Plan) -> Task | None:
    if not isinstance(plan, ServingPlan) or not (plan.task.max_itl_ms or plan.task.max_ttft_ms):
        return None
    task = plan.task
    return replace(
        task,
        max_itl_ms=task.max_itl_ms and task.max_itl_ms * 2,
        max_ttft_ms=task.max_ttft_ms and task.max_ttft_ms * 2,
    )


def _tuned(plan: Plan) -> Task | None:
    if isinstance(plan, ServingPlan | JobPlan) and plan.task.software == "default":
        return replace(plan.task, software="tuned")
    return None


def _longer_deadline(plan: Plan) -> Task | None:
    return (
        replace(plan.task, days=plan.task.days * 2) if isinstance(plan, JobPlan) and plan.task.days else None
    )


_OTHERS: dict[Lever, Callable[[Plan], Task | None]] = {
    Lever("fp8_cache", "Keep the KV cache in FP8", "Test long answers for quality.", always=True): _fp8_cache,
    Lever(
        "looser_latency", "Allow twice the latency", "Answers start and stream more slowly.", always=True
    ): _looser_latency,
    Lever("tuned_software", "Tune the software", "It takes an engineer's time, for each model."): _tuned,
    Lever("longer_deadline", "Allow jobs twice as long", "Results come later."): _longer_deadline,
}


def lighter_work(tasks: Sequence[Task], plans: Sequence[Plan]) -> Iterator[tuple[Lever, list[Task]]]:
    """Each lever that applies to any of the tasks, with all of them as it leaves them."""
    lowered = {say(task.precision) for task in map(_lower_precision, plans) if isinstance(task, ModelTask)}
    change = f"Lower the precision to {listing(sorted(lowered))}"
    precision = Lever("lower_precision", change, "Test the quality on your own data first.", always=True)
    for lever, apply in {precision: _lower_precision, **_OTHERS}.items():
        changes = [apply(plan) for plan in plans]
        if any(changes):
            yield lever, [changed or task for changed, task in zip(changes, tasks, strict=True)]
