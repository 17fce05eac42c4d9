"""What given hardware would do with a given model."""

from typing import Any

from sizing.engine.catalog.parts import Gpu
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.words import count, listing
from sizing.engine.compute.jobs.task import JobTask, resolve_job
from sizing.engine.compute.predictors import job_for
from sizing.engine.compute.serving.predict import predict_serving
from sizing.engine.compute.serving.task import ServingTask, resolve_serving
from sizing.engine.design.trace import Trace
from sizing.engine.models.shape import AiModel
from sizing.engine.prediction.answer import Prediction, around
from sizing.engine.prediction.layout import WIDTHS
from sizing.engine.prediction.request import JobQuestion, PredictRequest
from sizing.engine.prediction.training import Job
from sizing.engine.prediction.whole_runs import hours_a_billion
from sizing.engine.values import RequestError

__all__ = ["PredictRequest", "Prediction", "predict"]

Fields = dict[str, Any]  # of Prediction
# Defaults that sizing needs, and that play no part here.
_UNUSED_DEFAULTS = {"max_ttft_ms", "max_itl_ms", "utilization", "max_context_tokens", "concurrent_requests"}


def predict(request: PredictRequest, catalog: Catalog) -> Prediction:
    """Raises RequestError for a GPU, model or width that the catalog cannot answer for."""
    question, trace = request.root, Trace()
    gpu = _gpu(catalog, question.gpu, "gpu")
    if question.measured_on:
        _gpu(catalog, question.measured_on, "measured_on")
    task: JobTask | ServingTask
    if isinstance(question, JobQuestion):
        task = resolve_job(question, catalog, trace, platform=gpu.sku)
        fields, longest = _job(question, task, gpu), task.sequence_tokens
    else:
        task = resolve_serving(question, catalog, trace, platform=gpu.sku)
        fields, longest = predict_serving(question, task, gpu, catalog), task.max_context_tokens
    faults, caution = fields.pop("faults"), fields.pop("caution", "")
    return Prediction(
        fits=not faults,
        model=task.model.name,
        precision=task.precision,
        params_b=task.model.params_b,
        active_params_b=task.model.active_params_b,
        request_tokens=longest,
        warnings=(*faults, *filter(None, [caution]), *_model_warnings(task.model, longest)),
        assumptions=tuple(taken for taken in trace.assumptions if taken.field not in _UNUSED_DEFAULTS),
        **fields,
    )


def _gpu(catalog: Catalog, sku: str, field: str) -> Gpu:
    if sku not in catalog.gpus:
        raise RequestError.at(
            field, f"The catalog has no GPU '{sku}'. It has {listing(sorted(catalog.gpus))}."
        )
    return catalog.gpus[sku]


def _model_warnings(model: AiModel, tokens: int) -> list[str]:
    warnings = [f"This model is unverified. {model.unverified}"] if model.unverified else []
    if tokens > model.max_context:
        warnings.append(f"{tokens:,} tokens is longer than the model's context of {model.max_context:,}.")
    return warnings


def _job(question: JobQuestion, task: JobTask, gpu: Gpu) -> Fields:
    job = job_for(task, gpu)
    gpus, measured = question.gpus, task.measured(gpu.sku)
    speed = job.tokens_per_s_per_gpu(gpus)
    gpu_hours = (task.tokens_b or 0) * hours_a_billion(speed) * job.allowance.factor
    return {
        "faults": [] if job.fits(gpus) else [_job_shortfall(job, gpus)],
        "tokens_per_s_per_gpu": speed,
        "speed_range_tokens_per_s_per_gpu": None if measured else around(speed, job.speed_range),
        "memory_gb_per_gpu": job.memory_gb(gpus),
        "host_ram_gb": job.host_ram_gb or None,
        "step_s": task.rollouts and task.rollouts.step_tokens / (speed * gpus),
        "gpu_hours": gpu_hours or None,
        "gpu_hours_promised": gpu_hours * job.allowance.margin or None,
        "days": gpu_hours / gpus / 24 or None,
        "unmeasured": [] if measured else job.unmeasured(gpus),
    }


def _job_shortfall(job: Job, gpus: int) -> str:
    if gpus < job.fewest_gpus:
        return f"Generating the responses takes at least {count(job.fewest_gpus, 'GPU')}."
    shortfall = (
        f"With a safety margin the job needs {job.planned_memory_gb(gpus):,.1f} GB on each GPU, "
        f"which has {job.capacity_gb:,.1f} GB."
    )
    for shards in WIDTHS:
        if shards <= gpus and job.fits(gpus, shards):
            return f"{shortfall} It would fit with each sequence split across {shards} GPUs."
    return shortfall
