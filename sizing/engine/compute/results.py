"""Plans as the design reports them."""

from typing import Any

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.compute.asked import asked
from sizing.engine.compute.memory import model_memory_gb
from sizing.engine.compute.plans import EncoderPlan, HpcPlan, JobPlan, Plan, ServingPlan, label_of
from sizing.engine.compute.replicas import Layout
from sizing.engine.design.compute import GpuMemory, LoadPoint, MemorySlice, Range, WorkloadResult
from sizing.engine.prediction.encoders import UNMEASURED

_CURVE_POINTS = 16


def figure(value: float) -> float:
    """Four digits are more than any prediction here can vouch for."""
    return float(f"{value:.4g}")


def _range(value: float, factors: tuple[float, float]) -> Range:
    return Range(low=figure(value * factors[0]), high=figure(value * factors[1]))


def _memory(capacity_gb: float, slices: dict[str, float]) -> GpuMemory:
    filled = tuple(MemorySlice(label=label, gb=figure(gb)) for label, gb in slices.items())
    return GpuMemory(capacity_gb=figure(capacity_gb), slices=filled)


def latencies_ms(plan: Plan) -> tuple[float | None, float | None]:
    """To the first token and between tokens. A shared card gives each workload only part of its time."""
    slowdown = 1 / (1 - plan.neighbours_load)
    if isinstance(plan, EncoderPlan):
        return figure(plan.latency_ms * slowdown), None
    if isinstance(plan, ServingPlan) and plan.point:
        return figure(plan.point.ttft_ms * slowdown), figure(plan.point.itl_ms * slowdown)
    return None, None


def workload_result(plan: Plan, all_gpus: int, c: Conventions) -> WorkloadResult:
    """`all_gpus` is the sum over every workload, of which this one's share is reported."""
    fields: dict[str, Any] = {"basis": "stated"}
    if isinstance(plan, ServingPlan | EncoderPlan | JobPlan):
        fields = {
            "params_b": plan.task.model.params_b,
            "precision": plan.task.precision,
            "model_memory_gb": model_memory_gb(plan.task, c),
            "basis": "measured" if plan.task.measured(plan.gpu.sku) else "predicted",
            **(_job(plan) if isinstance(plan, JobPlan) else _serving(plan)),
        }
    elif isinstance(plan, HpcPlan):
        fields["kind"] = "hpc"
    else:
        fields |= {"kind": "other", "gpus_per_replica": plan.together, "replicas": plan.gpus // plan.together}
    if fields["basis"] == "measured":
        fields["unmeasured"] = ()
    return WorkloadResult(
        label=label_of(plan),
        asked=asked(plan.task),
        platform=plan.gpu.sku,
        gpus=plan.gpus,
        stated_share=plan.task.share,
        share=figure(plan.gpus / all_gpus),
        shares_card=plan.neighbours_load > 0,
        **fields,
    )


def _serving(plan: ServingPlan | EncoderPlan) -> dict[str, Any]:
    task = plan.task
    ttft_ms, itl_ms = latencies_ms(plan)
    fields = {
        "kind": "inference",
        "gpus_per_replica": plan.together,
        "replicas": plan.gpus // plan.together,
        "concurrent_requests": task.concurrent_requests,
        "requests_per_s": task.requests_per_s,
        "utilization": task.utilization,
        "ttft_ms": ttft_ms,
        "itl_ms": itl_ms,
        "max_ttft_ms": task.max_ttft_ms,
        "max_itl_ms": task.max_itl_ms,
    }
    if isinstance(plan, EncoderPlan):
        encoder = plan.encoder
        slices = {"Weights": encoder.weights_gb, "Batch and engine": encoder.memory_gb - encoder.weights_gb}
        memory = _memory(encoder.capacity_gb, {label: gb / plan.together for label, gb in slices.items()})
        return fields | {
            "requests_per_s": figure(plan.requests_per_s),
            "memory": memory,
            "unmeasured": (UNMEASURED,),
        }
    if not (plan.layout and plan.point and ttft_ms and itl_ms):
        return fields
    layout, replica, free = plan.layout, plan.layout.replica, 1 - plan.neighbours_load
    use = replica.memory(plan.batch)
    concurrent = task.concurrent_requests or plan.batch * plan.replicas
    tokens_per_s = plan.output_tokens_per_s
    return fields | {
        "concurrent_requests": concurrent,
        "capacity_requests": None if plan.best else plan.batch_room * plan.replicas,
        "requests_per_s": figure(tokens_per_s / task.output_tokens),
        "output_tokens_per_s": figure(tokens_per_s),
        "ttft_range_ms": _range(ttft_ms, replica.ttft_range),
        "itl_range_ms": None if layout.measured_tokens_per_s else _range(itl_ms, replica.itl_range),
        "memory": _memory(
            use.capacity_gb, {"Weights": use.weights_gb, "Engine": use.overhead_gb, "KV cache": use.kv_gb}
        ),
        "unmeasured": tuple(replica.unmeasured(plan.batch)),
        "curve": _curve(plan, layout, free),
    }


def _curve(plan: ServingPlan, layout: Layout, free: float) -> tuple[LoadPoint, ...]:
    """From one request a replica to half as many again as the limits allow."""
    top = max(2, round(layout.max_batch * 1.5))
    batches = {1, plan.batch, *(max(1, top * step // _CURVE_POINTS) for step in range(1, _CURVE_POINTS + 1))}
    points = ((batch, layout.at(batch)) for batch in sorted(batches))
    return tuple(
        LoadPoint(
            concurrent_requests=batch * plan.replicas,
            ttft_ms=figure(at.ttft_ms / free),
            itl_ms=figure(at.itl_ms / free),
        )
        for batch, at in points
    )


def _job(plan: JobPlan) -> dict[str, Any]:
    task, job = plan.task, plan.job
    days_per_billion = plan.gpu_hours_per_billion / plan.together / 24
    days = task.tokens_b and task.tokens_b * days_per_billion
    (slow, fast), predicted = job.speed_range, not task.measured(plan.gpu.sku)
    used_gb = job.memory_gb(plan.together, plan.sequence_shards)
    margin_gb = job.planned_memory_gb(plan.together, plan.sequence_shards) - used_gb
    return {
        "kind": "fine_tuning" if task.is_fine_tuning else "training",
        "method": task.method,
        "tokens_b": task.tokens_b,
        "tokens_per_s_per_gpu": figure(plan.tokens_per_s_per_gpu),
        "gpu_hours": task.tokens_b and figure(task.tokens_b * plan.gpu_hours_per_billion),
        "days": days and figure(days),
        "days_range": _range(days, (1 / fast, 1 / slow)) if days and predicted else None,
        "days_per_billion_range": _range(days_per_billion, (1 / fast, 1 / slow)) if predicted else None,
        "tokens_per_s_range": _range(plan.tokens_per_s_per_gpu, (slow, fast)) if predicted else None,
        "days_per_billion_tokens": figure(days_per_billion),
        "memory": _memory(
            job.capacity_gb, {"Model state and activations": used_gb, "Safety margin": margin_gb}
        ),
        "unmeasured": tuple(job.unmeasured(plan.together)),
    }
