"""The answer to "What can this hardware run?", in words and figures ready for the page."""

from functools import partial
from typing import Any, NamedTuple

from sizing.documents.drawings import svg
from sizing.documents.drawings.workload import gpu_memory
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.words import count, number, rough
from sizing.engine.design.compute import GpuMemory, MemorySlice
from sizing.engine.prediction.answer import Prediction, ReplicaMemory
from sizing.engine.prediction.hardware import capacity_gb
from sizing.engine.prediction.shipped import FITTED
from upstation.explore.forms import HardwareForm
from upstation.explore.question import Answer, ask

_LOADS = (1, 4, 16, 64, 256)


class Figure(NamedTuple):
    label: str
    value: str
    note: str = ""


class ModelRow(NamedTuple):
    name: str
    query: str
    figures: list[Figure]


def answer_context(form: HardwareForm, catalog: Catalog) -> dict[str, Any]:
    answers = form.cleaned_data
    answer = ask(answers, catalog)
    prediction = answer.prediction
    gpu = catalog.gpus[answers["gpu"]]
    fitting, too_large = _catalog_models(form, catalog)
    return {
        "prediction": prediction,
        "hardware": f"{answers['gpus']} × {gpu.name}",
        "label_gb": number(gpu.memory_gb),
        "capacity_gb": capacity_gb(gpu, FITTED.memory),
        "verdict": _verdict(answer, f"{answer.gpus} × {gpu.name}"),
        "facts": _facts(answer, answers["gpus"]),
        "too_long": answer.too_long,
        "figures": [] if answer.too_long else _figures(answer),
        "memory_bar": _memory_bar(prediction.gpu_memory) if prediction.gpu_memory else "",
        "loads": [] if answer.too_long else _loads(answers, prediction, catalog),
        "fitting": fitting,
        "too_large": too_large,
    }


def _verdict(answer: Answer, hardware: str) -> str:
    prediction = answer.prediction
    if answer.too_long:
        return f"{prediction.model} takes at most {answer.model.max_context:,} tokens, on any hardware"
    if prediction.fits:
        return f"{prediction.model} fits on {hardware}"
    if prediction.itl_ms and prediction.max_requests:
        return f"{prediction.model} runs on {hardware}, but not at this load"
    return f"{prediction.model} does not fit on {hardware}"


def _facts(answer: Answer, offered_gpus: int) -> str:
    prediction = answer.prediction
    active = f", {number(prediction.active_params_b)}B of them active" if answer.model.experts else ""
    facts = f"It has {number(prediction.params_b)}B parameters{active}."
    if prediction.weights_gb:
        weights_gb = round(prediction.weights_gb, 1 if prediction.weights_gb > 1 else 3)
        facts += f" At {prediction.precision.upper()} the weights take {number(weights_gb)} GB"
        request_gb = (prediction.kv_gb_per_request or 0) + (prediction.state_gb_per_request or 0)
        facts += f", and each request {number(request_gb)} GB more." if request_gb else "."
    if answer.gpus < offered_gpus:
        facts += f" Its attention heads split across only {answer.gpus} of your {offered_gpus} GPUs."
    if prediction.concurrent_requests and prediction.max_requests and not answer.too_long:
        facts += f" The speeds are for {count(prediction.concurrent_requests, 'request')} at once."
    return facts


def _span(ends: tuple[float, float] | None, unit: str = "", scale: float = 1) -> str:
    return f"{rough(ends[0] * scale)}–{rough(ends[1] * scale)} {unit}".rstrip() if ends else ""


def _time(label: str, estimate_ms: float, ends_ms: tuple[float, float] | None) -> Figure:
    unit, scale = ("s", 1e-3) if estimate_ms >= 1000 else ("ms", 1.0)
    return Figure(label, _span(ends_ms, unit, scale), f"best estimate {rough(estimate_ms * scale)} {unit}")


def _rate(label: str, estimate: float, ends: tuple[float, float] | None, scale: float = 1) -> Figure:
    return Figure(label, _span(ends, scale=scale), f"best estimate {rough(estimate * scale)}")


def _speeds(prediction: Prediction) -> list[Figure]:
    return [
        _time("First token", prediction.ttft_ms or 0, prediction.ttft_range_ms),
        _time("Between tokens", prediction.itl_ms or 0, prediction.itl_range_ms),
        _rate("Tokens a second", prediction.output_tokens_per_s or 0, prediction.output_range_tokens_per_s),
    ]


def _figures(answer: Answer) -> list[Figure]:
    prediction = answer.prediction
    if prediction.tokens_per_s_per_gpu:
        speed, ends = prediction.tokens_per_s_per_gpu, prediction.speed_range_tokens_per_s_per_gpu
        memory = Figure("Memory a GPU", f"{rough(prediction.memory_gb_per_gpu or 0)} GB", "before the margin")
        if not prediction.fits:
            return [memory]
        in_all = [_rate("Tokens a second in all", speed, ends, answer.gpus)] if answer.gpus > 1 else []
        return [memory, _rate("Tokens a second a GPU", speed, ends), *in_all]
    if prediction.itl_ms and prediction.max_requests:
        return [
            Figure("Requests held", f"{prediction.max_requests:,}", "in memory at once"),
            *_speeds(prediction),
        ]
    if answer.model.is_encoder and prediction.requests_per_s:
        return [
            Figure("Requests a second", f"about {rough(prediction.requests_per_s)}", "a copy on each GPU"),
            Figure("Time for a full batch", f"about {rough(prediction.ttft_ms or 0)} ms"),
        ]
    return []


def _memory_bar(memory: ReplicaMemory) -> str:
    parts = (
        ("Weights", memory.weights_gb),
        ("Engine and reserve", memory.overhead_gb),
        ("KV cache", memory.kv_gb),
    )
    slices = tuple(MemorySlice(label=label, gb=gb) for label, gb in parts)
    return svg.responsive(partial(gpu_memory, GpuMemory(capacity_gb=memory.capacity_gb, slices=slices)))


def _loads(
    answers: dict[str, Any], prediction: Prediction, catalog: Catalog
) -> list[tuple[int, list[Figure]]]:
    """Speeds from one request up to as many as the replica carries."""
    if not (prediction.itl_ms and prediction.max_requests):
        return []
    loads = (*(load for load in _LOADS if load < prediction.max_requests), None)
    at_loads = (ask({**answers, "concurrent_requests": load}, catalog).prediction for load in loads)
    return [(each.concurrent_requests or 0, _speeds(each)) for each in at_loads]


def _catalog_models(form: HardwareForm, catalog: Catalog) -> tuple[list[ModelRow], list[str]]:
    """The generative models that fit, largest first, and the names of those that do not."""
    answers = form.cleaned_data
    fitting, too_large = [], []
    for model in sorted(catalog.ai_models, key=lambda model: -model.params_b):
        if model.retired or model.is_encoder:
            continue
        choice = {"source": "catalog", "model": model.slug}
        answer = ask({**answers, **choice, "concurrent_requests": 1}, catalog)
        if answer.too_long:
            continue
        if answer.prediction.fits:
            name = model.name + (" (unverified)" if model.unverified else "")
            fitting.append(ModelRow(name, form.query(**choice), _brief_figures(answer)))
        else:
            too_large.append(model.name)
    return fitting, too_large


def _brief_figures(answer: Answer) -> list[Figure]:
    prediction = answer.prediction
    if not prediction.itl_range_ms:
        return _figures(answer)[:2]
    fastest_ms, slowest_ms = prediction.itl_range_ms
    return [
        Figure("Weights", f"{rough(prediction.weights_gb or 0)} GB, {prediction.precision.upper()}"),
        Figure("Requests held", f"{prediction.max_requests:,}"),
        Figure("Tokens a second, one user", _span((1e3 / slowest_ms, 1e3 / fastest_ms))),
    ]
