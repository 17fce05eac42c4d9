"""Complete each workload from the catalog's defaults, recording every one that is taken."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import round_up
from sizing.engine.design.trace import Trace
from sizing.engine.models.config.errors import ConfigError
from sizing.engine.models.config.reader import model_from_config
from sizing.engine.models.config.text import parse_config
from sizing.engine.models.shape import AiModel
from sizing.engine.models.typical import typical_model
from sizing.engine.request.requirement import Requirement
from sizing.engine.request.workloads import (
    Hpc,
    Inference,
    ModelChoice,
    ModelSize,
    Other,
    Preset,
    Training,
    Workload,
)
from sizing.engine.values import KvPrecision, Method, Precision, RequestError, Software

PRESET_NAMES: dict[Preset, str] = {
    "chat": "Chat",
    "rag": "Documents and RAG",
    "coding": "Coding agent",
    "batch": "Overnight batch",
}


@dataclass(frozen=True, slots=True)
class PresetFigures:
    input_tokens: int
    output_tokens: int
    max_ttft_ms: float | None
    max_itl_ms: float | None


@dataclass(frozen=True, slots=True, kw_only=True)
class ModelTask:
    label: str
    share: float | None
    model: AiModel
    precision: Precision
    software: Software
    measured_tokens_per_s_per_gpu: float | None
    measured_on: str | None

    def measured(self, gpu_sku: str) -> float | None:
        """The customer's own tokens a second a GPU, if it was taken on this one."""
        return self.measured_tokens_per_s_per_gpu if self.measured_on == gpu_sku else None


@dataclass(frozen=True, slots=True, kw_only=True)
class ServingTask(ModelTask):
    """Exactly one of `concurrent_requests` and `requests_per_s` is set. A limit of None is no limit."""

    kv_precision: KvPrecision
    concurrent_requests: int | None
    requests_per_s: float | None
    input_tokens: int
    output_tokens: int
    max_context_tokens: int
    max_ttft_ms: float | None
    max_itl_ms: float | None
    utilization: float


@dataclass(frozen=True, slots=True, kw_only=True)
class JobTask(ModelTask):
    is_fine_tuning: bool
    method: Method
    tokens_b: float | None
    days: float | None
    sequence_tokens: int
    sequences_per_gpu: int
    adapter_fraction: float


Task = ServingTask | JobTask | Hpc | Other


def preset_figures(preset: Preset, c: Conventions) -> PresetFigures:
    return {
        "chat": PresetFigures(c.chat_input_tokens, c.chat_output_tokens, c.chat_ttft_ms, c.chat_itl_ms),
        "rag": PresetFigures(c.rag_input_tokens, c.rag_output_tokens, c.rag_ttft_ms, c.rag_itl_ms),
        "coding": PresetFigures(
            c.coding_input_tokens, c.coding_output_tokens, c.coding_ttft_ms, c.coding_itl_ms
        ),
        "batch": PresetFigures(c.batch_input_tokens, c.batch_output_tokens, None, None),
    }[preset]


def resolve_model(choice: ModelChoice, catalog: Catalog, field: str = "model") -> AiModel:
    if isinstance(choice, str):
        if choice in catalog.models:
            return catalog.models[choice]
        near = get_close_matches(choice.lower(), catalog.models, n=3)
        hint = f" Did you mean {', '.join(near)}?" if near else ""
        raise RequestError.at(field, f"The catalog has no model '{choice}'.{hint}")
    if isinstance(choice, ModelSize):
        return typical_model(choice.params_b, choice.active_params_b)
    try:
        config = choice.config
        return model_from_config(parse_config(config) if isinstance(config, str) else config)
    except ConfigError as error:
        raise RequestError.at(f"{field}.config", str(error)) from None


def _load(
    work: Inference, c: Conventions, trace: Trace, path: str, label: str
) -> tuple[int | None, float | None]:
    if work.batch_requests:
        hours = trace.given(
            work.batch_hours, c.batch_deadline_hours, path + "batch_hours", f"{label}: deadline", "hours"
        )
        return None, work.batch_requests / (hours * 3600)
    if work.requests_per_s:
        return None, work.requests_per_s
    default, unit = c.concurrent_requests, ""
    if work.users:
        default = round_up(work.users * c.active_user_fraction)
        unit = f"({c.active_user_fraction * 100:g}% of {work.users:,} people)"
    field = path + "concurrent_requests"
    return trace.given(work.concurrent_requests, default, field, f"{label}: requests at once", unit), None


def resolve_serving(
    work: Inference, catalog: Catalog, trace: Trace, path: str = "", platform: str | None = None
) -> ServingTask:
    """`path` prefixes field names, as in `workloads.0.`."""
    c, model = catalog.sizing, resolve_model(work.model, catalog, path + "model")
    label = work.name or model.name
    given = partial(trace.field_of, work, path, label)
    preset = preset_figures(work.preset or ("batch" if work.batch_requests else "chat"), c)
    concurrent_requests, requests_per_s = _load(work, c, trace, path, label)
    if model.is_encoder:
        preset = PresetFigures(preset.input_tokens, 0, preset.max_ttft_ms, None)
    # A preset's lengths give way to a model with a shorter context; stated ones don't.
    context = min(model.max_context, work.max_context_tokens or model.max_context)
    output_tokens = 0
    if not model.is_encoder:
        shorter = max(1, min(preset.output_tokens, context // 2))
        output_tokens = given("output_tokens", shorter, "answer length", "tokens")
    shorter = max(1, min(preset.input_tokens, context - output_tokens))
    input_tokens = given("input_tokens", shorter, "prompt length", "tokens")
    usual_tokens = input_tokens + output_tokens
    if usual_tokens > (work.max_context_tokens or usual_tokens):
        message = (
            f"{label}: the usual request, {usual_tokens:,} tokens, is longer than the stated longest, "
            "so it is used for both."
        )
        trace.warn("context_too_short", message, "Check the three lengths.")
    return ServingTask(
        label=label,
        share=work.share,
        model=model,
        precision=given("precision", model.native_precision, "precision"),
        software=given("software", "default", "serving software"),
        measured_tokens_per_s_per_gpu=work.measured_tokens_per_s_per_gpu,
        measured_on=work.measured_on or platform,
        kv_precision="bf16" if model.is_encoder else given("kv_precision", "bf16", "KV cache precision"),
        concurrent_requests=concurrent_requests,
        requests_per_s=requests_per_s,
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        max_context_tokens=max(
            usual_tokens, given("max_context_tokens", usual_tokens, "longest request", "tokens")
        ),
        max_ttft_ms=given("max_ttft_ms", preset.max_ttft_ms, "wait for the first token", "ms"),
        max_itl_ms=None
        if model.is_encoder
        else given("max_itl_ms", preset.max_itl_ms, "time between tokens", "ms"),
        utilization=given("utilization", c.utilization, "average load", "of the peak"),
    )


def resolve_job(
    work: Training, catalog: Catalog, trace: Trace, path: str = "", platform: str | None = None
) -> JobTask:
    c, model = catalog.sizing, resolve_model(work.model, catalog, path + "model")
    is_fine_tuning = work.kind == "fine_tuning"
    label = work.name or model.name
    given = partial(trace.field_of, work, path, label)
    method: Method = given("method", "lora" if is_fine_tuning else "full", "training method")
    if method != "full":
        trace.assume("", f"{label}: adapter size", f"{c.adapter_fraction * 100:g}% of the parameters")
    return JobTask(
        label=label,
        share=work.share,
        model=model,
        precision=given("precision", "bf16", "training precision"),
        software=given("software", "default", "training software"),
        measured_tokens_per_s_per_gpu=work.measured_tokens_per_s_per_gpu,
        measured_on=work.measured_on or platform,
        is_fine_tuning=is_fine_tuning,
        method=method,
        tokens_b=work.tokens_b,
        days=work.days,
        sequence_tokens=given(
            "sequence_tokens", min(c.sequence_tokens, model.max_context), "sequence length", "tokens"
        ),
        sequences_per_gpu=given("sequences_per_gpu", 1, "sequences a GPU"),
        adapter_fraction=c.adapter_fraction,
    )


def _named_apart(workloads: Sequence[Workload], catalog: Catalog) -> Iterator[Workload]:
    """Unnamed workloads on one model are told apart by their kind, or else by their place."""
    unnamed = [work for work in workloads if isinstance(work, Inference | Training) and not work.name]
    for index, work in enumerate(workloads):
        twins = [other.kind for other in unnamed if other.model == getattr(work, "model", None)]
        if len(twins) < 2 or work.name or not isinstance(work, Inference | Training):
            yield work
            continue
        name = resolve_model(work.model, catalog, f"workloads.{index}.model").name
        place = f" {index + 1}" if twins.count(work.kind) > 1 else ""
        yield work.model_copy(update={"name": f"{name} ({work.kind.replace('_', '-')}{place})"})


def resolve_tasks(requirement: Requirement, catalog: Catalog, trace: Trace) -> tuple[Task, ...]:
    tasks: list[Task] = []
    for index, work in enumerate(_named_apart(requirement.workloads, catalog)):
        path = f"workloads.{index}."
        if isinstance(work, Inference | Training) and work.measured_on not in (None, *catalog.gpus):
            raise RequestError.at(path + "measured_on", f"The catalog has no GPU '{work.measured_on}'")
        if isinstance(work, Inference):
            tasks.append(resolve_serving(work, catalog, trace, path, requirement.platform))
        elif isinstance(work, Training):
            tasks.append(resolve_job(work, catalog, trace, path, requirement.platform))
        else:
            if isinstance(work, Hpc) and work.coupled is None:
                trace.assume(path + "coupled", "HPC: the GPUs work as one", "yes")
            tasks.append(work)
    return tuple(tasks)
