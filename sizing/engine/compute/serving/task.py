"""A serving workload, completed from its preset and the catalog's defaults."""

from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, Self

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.parts import Gpu
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import round_up
from sizing.engine.common.words import count, maybe, number, say
from sizing.engine.compute.memory import weights_gb
from sizing.engine.compute.model_choice import model_fields
from sizing.engine.compute.tasks import ModelTask
from sizing.engine.design.changes import LighterCode
from sizing.engine.design.trace import Trace
from sizing.engine.models.splitting import split_fault
from sizing.engine.prediction.hardware import runs_int8_activations
from sizing.engine.prediction.serving import usable_widths
from sizing.engine.request.patch import Patch
from sizing.engine.request.workloads import Inference, Preset
from sizing.engine.values import BYTES_PER_VALUE, KvPrecision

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


@dataclass(frozen=True, kw_only=True)
class ServingTask(ModelTask):
    """Exactly one of `concurrent_requests` and `requests_per_s` is set. A limit of None is no limit."""

    serves: ClassVar[bool] = True

    kv_precision: KvPrecision
    concurrent_requests: int | None
    requests_per_s: float | None
    input_tokens: int
    output_tokens: int
    max_context_tokens: int
    max_ttft_ms: float | None
    max_itl_ms: float | None
    utilization: float

    @property
    def longest_tokens(self) -> int:
        return self.max_context_tokens

    @property
    def average_load(self) -> float:
        return self.utilization

    @property
    def served_weights_gb(self) -> float:
        return weights_gb(self.model.params_b, self.precision)

    @property
    def purpose(self) -> str:
        if self.concurrent_requests:
            return f"serve {self.model_name} to {count(self.concurrent_requests, 'request')} at once"
        return f"serve {self.model_name} at {number(self.requests_per_s or 0)} requests a second"

    def grown(self, factor: float) -> Self:
        return replace(
            self,
            concurrent_requests=self.concurrent_requests and round_up(self.concurrent_requests * factor),
            requests_per_s=self.requests_per_s and self.requests_per_s * factor,
        )

    @property
    def tensor_widths(self) -> list[int]:
        """Those that its heads and its quantisation groups both allow."""
        return [w for w in usable_widths(self.model) if not split_fault(self.model, self.precision, w)]

    def format_fault(self, gpu: Gpu) -> str:
        as_published = self.precision == self.model.native_precision
        if as_published and self.model.int8_activations and not runs_int8_activations(gpu):
            return f"{self.label} computes with INT8 activations (W8A8), which the {gpu.name} can't serve."
        return ""

    def lighter(self, gpu: Gpu) -> dict[LighterCode, Patch]:
        if self.model.is_encoder:
            return {}
        ways = super().lighter(gpu)
        if lower := self.lower_precision(gpu):
            ways["lower_precision"] = {"precision": lower}
        if BYTES_PER_VALUE[self.kv_precision] > 1:
            ways["fp8_cache"] = {"kv_precision": "fp8"}
        limits = {"max_ttft_ms": self.max_ttft_ms, "max_itl_ms": self.max_itl_ms}
        if any(limits.values()):
            ways["looser_latency"] = {name: 2 * ms for name, ms in limits.items() if ms}
        return ways

    def answers(self) -> dict[str, str | None]:
        lengths = f"{self.input_tokens:,} tokens in" + (
            f", {self.output_tokens:,} out" if self.output_tokens else ""
        )
        return super().answers() | {
            "Peak load": maybe(self.concurrent_requests, "at once")
            or maybe(self.requests_per_s, "requests a second"),
            "Usual request": lengths,
            "Longest request": say(self.max_context_tokens, "tokens"),
            "First token within": maybe(self.max_ttft_ms, "ms") or "no limit",
            "Between tokens": None if self.model.is_encoder else maybe(self.max_itl_ms, "ms") or "no limit",
            "KV cache": None if self.model.is_encoder else say(self.kv_precision),
        }


def preset_figures(preset: Preset, c: Conventions) -> PresetFigures:
    return {
        "chat": PresetFigures(c.chat_input_tokens, c.chat_output_tokens, c.chat_ttft_ms, c.chat_itl_ms),
        "rag": PresetFigures(c.rag_input_tokens, c.rag_output_tokens, c.rag_ttft_ms, c.rag_itl_ms),
        "coding": PresetFigures(
            c.coding_input_tokens, c.coding_output_tokens, c.coding_ttft_ms, c.coding_itl_ms
        ),
        "batch": PresetFigures(c.batch_input_tokens, c.batch_output_tokens, None, None),
    }[preset]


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
    c, fields = catalog.sizing, model_fields(work, catalog, path, platform)
    label, model = fields["label"], fields["model"]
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
        **fields,
        kind=work.kind,
        precision=given("precision", model.native_precision, "precision"),
        software=given("software", "default", "serving software"),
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
