"""What given hardware would do with a given model."""

from bisect import bisect_left
from math import ceil
from typing import Any

from sizing.engine.catalog.parts import Gpu
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.words import count, listing, number
from sizing.engine.compute.jobs.task import JobTask, resolve_job
from sizing.engine.compute.predictors import encoder_for, job_for, replica_for
from sizing.engine.compute.serving.task import ServingTask, resolve_serving
from sizing.engine.design.trace import Trace
from sizing.engine.models.shape import AiModel
from sizing.engine.models.splitting import split_fault, split_warning
from sizing.engine.prediction.answer import Prediction, ReplicaMemory
from sizing.engine.prediction.encoders import UNMEASURED
from sizing.engine.prediction.request import JobQuestion, PredictRequest, ServingQuestion
from sizing.engine.prediction.serving import WIDTHS, Replica, usable_widths
from sizing.engine.prediction.training import Job
from sizing.engine.values import RequestError

__all__ = ["PredictRequest", "Prediction", "predict"]

Fields = dict[str, Any]  # of Prediction
# Defaults that sizing needs, and that play no part here.
_UNUSED_DEFAULTS = {"max_ttft_ms", "max_itl_ms", "utilization", "max_context_tokens"}


def predict(request: PredictRequest, catalog: Catalog) -> Prediction:
    """Raises RequestError for a GPU, model or width that the catalog cannot answer for."""
    question, trace = request.root, Trace()
    gpu = _gpu(catalog, question.gpu, "gpu")
    if question.measured_on:
        _gpu(catalog, question.measured_on, "measured_on")
    task: JobTask | ServingTask
    cautions: list[str] = []
    if isinstance(question, JobQuestion):
        task = resolve_job(question, catalog, trace, platform=gpu.sku)
        fields, longest = _job(question, task, gpu), task.sequence_tokens
    else:
        task = resolve_serving(question, catalog, trace, platform=gpu.sku)
        _check_width(task.model, question.tensor_parallel)
        answer = _encoder if task.model.is_encoder else _serving
        fields, longest = answer(question, task, gpu, catalog), task.max_context_tokens
        fields["faults"] += _checkpoint_faults(question, task, gpu)
        cautions = [split_warning(task.model, task.precision, question.tensor_parallel)]
    has_users = isinstance(question, ServingQuestion) and question.users
    unused = _UNUSED_DEFAULTS | (set() if has_users else {"concurrent_requests"})
    faults = fields.pop("faults")
    return Prediction(
        fits=not faults,
        model=task.model.name,
        precision=task.precision,
        params_b=task.model.params_b,
        active_params_b=task.model.active_params_b,
        warnings=(*faults, *filter(None, cautions), *_model_warnings(task.model, longest)),
        assumptions=tuple(taken for taken in trace.assumptions if taken.field not in unused),
        **fields,
    )


def _gpu(catalog: Catalog, sku: str, field: str) -> Gpu:
    if sku not in catalog.gpus:
        raise RequestError.at(
            field, f"The catalog has no GPU '{sku}'. It has {listing(sorted(catalog.gpus))}."
        )
    return catalog.gpus[sku]


def _check_width(model: AiModel, width: int) -> None:
    usable = usable_widths(model)
    if width not in usable:
        cause = (
            f"{model.name} has {model.attention_heads} attention heads and "
            f"{count(model.kv_heads, 'KV head')}, which do not split across {width} GPUs"
            if width in WIDTHS
            else f"A model is not split across {width} GPUs"
        )
        raise RequestError.at("tensor_parallel", f"{cause}. Use {listing([str(w) for w in usable], 'or')}.")


def _checkpoint_faults(question: ServingQuestion, task: ServingTask, gpu: Gpu) -> list[str]:
    faults = [f"{fault} Use an FP8 checkpoint."] if (fault := task.format_fault(gpu)) else []
    if fault := split_fault(task.model, task.precision, question.tensor_parallel):
        faults.append(f"{fault} Split it across {listing([str(w) for w in task.tensor_widths], 'or')}.")
    return faults


def _model_warnings(model: AiModel, tokens: int) -> list[str]:
    warnings = [f"This model is unverified. {model.unverified}"] if model.unverified else []
    if tokens > model.max_context:
        warnings.append(f"{tokens:,} tokens is longer than the model's context of {model.max_context:,}.")
    return warnings


def _spread(estimate: float, factors: tuple[float, float]) -> tuple[float, float]:
    return estimate * factors[0], estimate * factors[1]


def _too_heavy(weights_gb: float, capacity_gb: float) -> str:
    return f"The weights do not load: {weights_gb:,.1f} GB on each GPU, which has {capacity_gb:,.1f} GB."


def _serving(question: ServingQuestion, task: ServingTask, gpu: Gpu, catalog: Catalog) -> Fields:
    replica = replica_for(
        task,
        gpu,
        question.tensor_parallel,
        question.pipeline_stages,
        question.memory_utilization or catalog.sizing.memory_utilization,
    )
    batch, faults = _load(question, task, replica)
    memory = replica.memory(batch)
    sizes = {
        "weights_gb": replica.weights_gb,
        "kv_gb_per_request": replica.kv_gb_per_request,
        "state_gb_per_request": replica.state_gb_per_request,
        "max_requests": replica.max_requests,
        "gpu_memory": ReplicaMemory(**memory._asdict()),
    }
    if not replica.loads:
        return {**sizes, "faults": [_too_heavy(memory.weights_gb, memory.capacity_gb)]}
    if not replica.holds(task.max_context_tokens):
        faults = [
            f"The memory left by the weights does not hold one request of {task.max_context_tokens:,} tokens."
        ]
    point = replica.at(batch)
    measured = task.measured(gpu.sku)
    gpus = question.tensor_parallel * question.pipeline_stages
    output = measured * gpus if measured else point.output_tokens_per_s
    return {
        **sizes,
        "faults": faults,
        "concurrent_requests": batch,
        "ttft_ms": point.ttft_ms,
        "itl_ms": point.itl_ms,
        "output_tokens_per_s": output,
        "requests_per_s": output / task.output_tokens,
        "ttft_range_ms": _spread(point.ttft_ms, replica.ttft_range),
        "itl_range_ms": _spread(point.itl_ms, replica.itl_range),
        "output_range_tokens_per_s": None if measured else _spread(output, replica.throughput_range),
        "unmeasured": replica.unmeasured(batch),
    }


def _load(question: ServingQuestion, task: ServingTask, replica: Replica) -> tuple[int, list[str]]:
    """The requests at once that were asked about, and why the replica cannot carry them."""
    if task.requests_per_s:
        batches = range(1, replica.fullest_batch + 1)
        wanted = task.requests_per_s * task.output_tokens
        index = bisect_left(batches, wanted, key=lambda batch: replica.at(batch).output_tokens_per_s)
        if index < len(batches):
            return batches[index], []
        return batches[-1], [f"One replica cannot finish {number(task.requests_per_s)} requests a second."]
    if not (task.concurrent_requests and (question.concurrent_requests or question.users)):
        return replica.fullest_batch, []
    batch = task.concurrent_requests
    if batch > replica.max_requests:
        return batch, [
            f"Memory holds {replica.max_requests:,} of the {batch:,} requests, so some will queue."
        ]
    return batch, []


def _encoder(question: ServingQuestion, task: ServingTask, gpu: Gpu, catalog: Catalog) -> Fields:
    """An encoder is never split: each GPU runs a copy."""
    encoder = encoder_for(task, gpu)
    sizes = {"weights_gb": encoder.weights_gb, "kv_gb_per_request": 0, "memory_gb_per_gpu": encoder.memory_gb}
    if encoder.memory_gb > encoder.capacity_gb:
        return {**sizes, "faults": [_too_heavy(encoder.memory_gb, encoder.capacity_gb)]}
    measured = task.measured(gpu.sku)
    per_gpu = measured / task.input_tokens if measured else encoder.requests_per_s
    rate = per_gpu * question.tensor_parallel * question.pipeline_stages
    short = task.requests_per_s and task.requests_per_s > rate
    needed = ceil((task.requests_per_s or 0) / per_gpu)
    return {
        **sizes,
        "faults": [f"That many requests a second take {count(needed, 'GPU')}."] if short else [],
        "ttft_ms": encoder.latency_ms,
        "requests_per_s": rate,
        "unmeasured": [] if measured else [UNMEASURED],
    }


def _job(question: JobQuestion, task: JobTask, gpu: Gpu) -> Fields:
    job = job_for(task, gpu)
    gpus, measured = question.gpus, task.measured(gpu.sku)
    speed = measured or job.tokens_per_s_per_gpu
    seconds = (task.tokens_b or 0) * 1e9 * job.whole_run_factor / (speed * gpus)
    return {
        "faults": [] if job.fits(gpus) else [_job_shortfall(job, gpus)],
        "tokens_per_s_per_gpu": speed,
        "speed_range_tokens_per_s_per_gpu": None if measured else _spread(speed, job.speed_range),
        "memory_gb_per_gpu": job.memory_gb(gpus),
        "days": seconds / 86_400 or None,
        "unmeasured": [] if measured else job.unmeasured(gpus),
    }


def _job_shortfall(job: Job, gpus: int) -> str:
    shortfall = (
        f"With a safety margin the job needs {job.planned_memory_gb(gpus):,.1f} GB on each GPU, "
        f"which has {job.capacity_gb:,.1f} GB."
    )
    for shards in WIDTHS:
        if shards <= gpus and job.fits(gpus, shards):
            return f"{shortfall} It would fit with each sequence split across {shards} GPUs."
    return shortfall
