"""What given hardware would do serving a given model."""

from math import ceil
from typing import Any

from sizing.engine.catalog.parts import Gpu
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import round_up
from sizing.engine.common.words import count, listing, number
from sizing.engine.compute.predictors import encoder_for, replica_for
from sizing.engine.compute.serving.task import ServingTask
from sizing.engine.models.splitting import split_fault, split_warning
from sizing.engine.prediction.answer import ReplicaMemory, around
from sizing.engine.prediction.deployment import Deployment, Point, deploy
from sizing.engine.prediction.encoders import UNMEASURED
from sizing.engine.prediction.layout import heads_split, usable_widths
from sizing.engine.prediction.request import ServingQuestion
from sizing.engine.values import RequestError

Fields = dict[str, Any]  # of Prediction, and its `faults` and `caution`
_ALL_BUT_ROUNDING = 0.9999


def predict_serving(question: ServingQuestion, task: ServingTask, gpu: Gpu, catalog: Catalog) -> Fields:
    _check_layout(question, task)
    fields = (
        _encoder(question, task, gpu) if task.model.is_encoder else _decoder(question, task, gpu, catalog)
    )
    if fault := task.format_fault(gpu):
        fields["faults"].append(f"{fault} Use an FP8 checkpoint.")
    split, whole_experts = (
        (task.model, task.precision, question.layout.attention_width),
        question.expert_parallel > 1,
    )
    if fault := split_fault(*split, expert_parallel=whole_experts):
        fields["faults"].append(
            f"{fault} Split it across {listing([str(w) for w in task.tensor_widths], 'or')}."
        )
    return fields | {"caution": split_warning(*split, expert_parallel=whole_experts)}


def _decoder(question: ServingQuestion, task: ServingTask, gpu: Gpu, catalog: Catalog) -> Fields:
    utilization = question.memory_utilization or catalog.sizing.memory_utilization
    replica = replica_for(task, gpu, question.layout, utilization)
    deployment = deploy(replica, question.all_gpus, question.prefill_gpus)
    at_once = question.concurrent_requests or deployment.fullest_batch
    point = deployment.arrivals(task.requests_per_s) if task.requests_per_s else deployment.benchmark(at_once)
    batch = point.concurrent_requests / deployment.replicas
    sizes = {
        "weights_gb": replica.weights_gb,
        "kv_gb_per_request": replica.kv_gb_per_request,
        "state_gb_per_request": task.model.state_mb / 1e3,
        "max_requests": replica.max_requests * deployment.replicas,
        "gpu_memory": ReplicaMemory(**replica.memory(batch)._asdict()),
    }
    for each in filter(None, (replica, deployment.reader)):
        if not each.loads:
            memory = each.memory(0)
            return {**sizes, "faults": [_too_heavy(memory.weights_gb, memory.capacity_gb)]}
    speeds = _speeds(task, deployment, point, 1 + catalog.sizing.serving_headroom)
    if measured := task.measured(gpu.sku):
        speeds |= {"output_tokens_per_s": measured * question.all_gpus, "output_range_tokens_per_s": None}
    return {
        **sizes,
        **speeds,
        "faults": _overloads(task, deployment, point, speeds["output_tokens_per_s"]),
        "requests_per_s": speeds["output_tokens_per_s"] / task.output_tokens,
        "unmeasured": replica.unmeasured(batch),
    }


def _check_layout(question: ServingQuestion, task: ServingTask) -> None:
    model, width = task.model, question.layout.attention_width
    if not heads_split(model, width):
        raise RequestError.at(
            "tensor_parallel",
            f"{model.name} has {model.attention_heads} attention heads and "
            f"{count(model.kv_heads, 'KV head')}, which do not split across {width} GPUs. "
            f"Use {listing([str(w) for w in usable_widths(model)], 'or')}.",
        )
    if question.expert_parallel > max(1, model.experts):
        experts = count(model.experts, "routed expert")
        message = f"{model.name} has {experts} to spread over {question.expert_parallel} GPUs."
        raise RequestError.at("expert_parallel", message)


def _speeds(task: ServingTask, deployment: Deployment, point: Point, headroom: float) -> Fields:
    spread = deployment.replica.spread
    if rate := task.requests_per_s:
        tail, slow = deployment.arrivals(rate, "p99"), deployment.arrivals(rate * headroom)
    else:
        tail, slow = deployment.benchmark(point.concurrent_requests, "p99"), point
    return {
        "concurrent_requests": max(1, round_up(point.concurrent_requests)),
        "ttft_ms": point.ttft_ms,
        "itl_ms": point.itl_ms,
        "ttft_p99_ms": tail.ttft_ms,
        "itl_p99_ms": tail.itl_ms,
        "itl_promised_ms": slow.itl_ms * spread.itl_margin,
        "output_tokens_per_s": point.output_tokens_per_s,
        "ttft_range_ms": around(point.ttft_ms, spread.ttft_range),
        "itl_range_ms": around(point.itl_ms, spread.itl_range),
        "output_range_tokens_per_s": around(point.output_tokens_per_s, spread.throughput_range),
    }


def _overloads(task: ServingTask, deployment: Deployment, point: Point, tokens_per_s: float) -> list[str]:
    replica, rate = deployment.replica, task.requests_per_s
    if not all(each.holds(task.max_context_tokens) for each in (replica, deployment.reader) if each):
        return [
            f"The memory left by the weights does not hold one request of {task.max_context_tokens:,} tokens."
        ]
    if rate and tokens_per_s < _ALL_BUT_ROUNDING * rate * task.output_tokens:
        return [f"These GPUs cannot finish {number(rate)} requests a second, so the queue keeps growing."]
    held, asked = replica.max_requests * deployment.replicas, point.concurrent_requests
    if not rate and asked > held:
        return [f"Memory holds {held:,} of the {asked:,} requests, so some will queue."]
    return []


def _too_heavy(weights_gb: float, capacity_gb: float) -> str:
    return f"The weights do not load: {weights_gb:,.1f} GB on each GPU, which has {capacity_gb:,.1f} GB."


def _encoder(question: ServingQuestion, task: ServingTask, gpu: Gpu) -> Fields:
    """An encoder is never split: each GPU runs a copy."""
    encoder = encoder_for(task, gpu)
    sizes = {"weights_gb": encoder.weights_gb, "kv_gb_per_request": 0, "memory_gb_per_gpu": encoder.memory_gb}
    if encoder.memory_gb > encoder.capacity_gb:
        return {**sizes, "faults": [_too_heavy(encoder.memory_gb, encoder.capacity_gb)]}
    measured = task.measured(gpu.sku)
    per_gpu = measured / task.input_tokens if measured else encoder.requests_per_s
    rate = per_gpu * question.all_gpus
    short = task.requests_per_s and task.requests_per_s > rate
    needed = ceil((task.requests_per_s or 0) / per_gpu)
    return {
        **sizes,
        "faults": [f"That many requests a second take {count(needed, 'GPU')}."] if short else [],
        "ttft_ms": encoder.latency_ms,
        "requests_per_s": rate,
        "unmeasured": [] if measured else [UNMEASURED],
    }
