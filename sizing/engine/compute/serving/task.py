"""A serving workload, completed from its preset and the catalog's defaults."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, NamedTuple, Self

from sizing.engine.catalog.conventions import Conventions
from sizing.engine.catalog.parts import Gpu
from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.common.exact import exact, round_up
from sizing.engine.common.records import lazy, record
from sizing.engine.common.words import count, maybe, number, percent, say
from sizing.engine.compute.memory import weights_gb
from sizing.engine.compute.model_choice import model_fields
from sizing.engine.compute.serving.presets import preset_figures, user_hour_requests
from sizing.engine.compute.tasks import ModelTask
from sizing.engine.design.changes import LighterCode
from sizing.engine.design.trace import Trace
from sizing.engine.models.splitting import split_fault
from sizing.engine.prediction.hardware import runs_int8_activations
from sizing.engine.prediction.layout import usable_widths
from sizing.engine.request.patch import Patch
from sizing.engine.request.workloads import Inference, Preset
from sizing.engine.values import BYTES_PER_VALUE, KvPrecision, Percentile

# A preset's prompt leaves this much of a shorter context to the answer, and to requests longer than the mean.
_PROMPT_SHARE_OF_CONTEXT = 0.75
_PERCENTILE_WORDS: dict[Percentile, str] = {"mean": "", "p90": " for 9 in 10", "p99": " for 99 in 100"}


class Limits(NamedTuple):
    """None is no limit."""

    ttft_ms: float | None
    itl_ms: float | None
    at: Percentile


class People(NamedTuple):
    users: int
    each_an_hour: float
    burst: float

    @property
    def requests_per_s(self) -> float:
        """In the busiest minutes of the peak hour.

        >>> People(10_000, 1.8, 1.5).requests_per_s
        7.5
        """
        return exact(self.users * self.each_an_hour * self.burst / 3600)


@record(kw_only=True)
class ServingTask(ModelTask):
    """Exactly one of `concurrent_requests` and `requests_per_s` is set. A limit of None is no limit."""

    serves: ClassVar[bool] = True

    kv_precision: KvPrecision
    concurrent_requests: int | None
    requests_per_s: float | None
    people: People | None  # where the rate comes from a head count
    input_tokens: int
    output_tokens: int
    max_context_tokens: int
    max_ttft_ms: float | None
    max_itl_ms: float | None
    latency_at: Percentile
    cached_share: float
    pause_s: float  # through which memory must keep a cache; 0 where the cached share was measured
    speculative: bool
    utilization: float

    @property
    def load(self) -> float:
        return self.requests_per_s or self.concurrent_requests or 1

    @property
    def requests_per_user_hour(self) -> float | None:
        return self.people.each_an_hour if self.people else None

    @lazy
    def limits(self) -> Limits:
        return Limits(self.max_ttft_ms, self.max_itl_ms, self.latency_at)

    @lazy
    def tensor_widths(self) -> list[int]:
        """Those that its heads and its quantisation groups both allow."""
        return [w for w in usable_widths(self.model) if not split_fault(self.model, self.precision, w)]

    def format_fault(self, gpu: Gpu) -> str:
        as_published = self.precision == self.model.native_precision
        if as_published and self.model.int8_activations and not runs_int8_activations(gpu):
            return f"{self.label} computes with INT8 activations (W8A8), which the {gpu.name} can't serve."
        return ""

    @property
    def longest_tokens(self) -> int:
        return self.max_context_tokens

    @property
    def average_load(self) -> float:
        return self.utilization

    @lazy
    def served_weights_gb(self) -> float:
        return weights_gb(self.model.params_b, self.precision)

    @property
    def purpose(self) -> str:
        if self.people:
            return f"serve {self.model_name} to {count(self.people.users, 'person', 'people')}"
        if self.concurrent_requests:
            return f"serve {self.model_name} to {count(self.concurrent_requests, 'request')} at once"
        return f"serve {self.model_name} at {number(self.requests_per_s or 0)} requests a second"

    def grown(self, factor: float) -> Self:
        return replace(
            self,
            concurrent_requests=self.concurrent_requests and round_up(self.concurrent_requests * factor),
            requests_per_s=self.requests_per_s and self.requests_per_s * factor,
            people=self.people and self.people._replace(users=round_up(self.people.users * factor)),
        )

    def lighter(self, gpu: Gpu) -> dict[LighterCode, Patch]:
        if self.model.is_encoder:
            return {}
        ways = super().lighter(gpu)
        if lower := self.lower_precision(gpu):
            ways["lower_precision"] = {"precision": lower}
        if BYTES_PER_VALUE[self.kv_precision] > 1:
            ways["fp8_cache"] = {"kv_precision": "fp8"}
        if not self.speculative:
            ways["speculation"] = {"speculative": True}
        limits = {"max_ttft_ms": self.max_ttft_ms, "max_itl_ms": self.max_itl_ms}
        if any(limits.values()):
            ways["looser_latency"] = {name: 2 * ms for name, ms in limits.items() if ms}
        return ways

    def answers(self) -> dict[str, str | None]:
        lengths = f"{self.input_tokens:,} tokens in" + (
            f", {self.output_tokens:,} out" if self.output_tokens else ""
        )
        of_all = _PERCENTILE_WORDS[self.latency_at]
        reused = f"{'up to ' if self.pause_s else ''}{percent(self.cached_share)} of a prompt"
        return super().answers() | {
            "People": say(self.people.users) if self.people else None,
            "Peak load": maybe(self.concurrent_requests, "at once")
            or maybe(self.requests_per_s, "requests a second"),
            "Usual request": lengths,
            "Longest request": say(self.max_context_tokens, "tokens"),
            "First token within": maybe(self.max_ttft_ms, "ms" + of_all) or "no limit",
            "Between tokens": None
            if self.model.is_encoder
            else maybe(self.max_itl_ms, "ms" + of_all) or "no limit",
            "KV cache": None if self.model.is_encoder else say(self.kv_precision),
            "Prefix cache": reused if self.cached_share else None,
            "Speculative decoding": "yes" if self.speculative else None,
        }


def _load(work: Inference, preset: Preset, c: Conventions, given: Callable[..., Any]) -> dict[str, Any]:
    """A head count gives way to any other statement of the load."""
    load: dict[str, Any] = {
        "concurrent_requests": None,
        "requests_per_s": work.requests_per_s,
        "people": None,
    }
    if work.batch_requests:
        hours = given("batch_hours", c.batch_deadline_hours, "deadline", "hours")
        return load | {"requests_per_s": work.batch_requests / (hours * 3600)}
    if work.requests_per_s:
        return load
    if work.users and not work.concurrent_requests:
        usual = user_hour_requests(preset, work.users, c)
        each = given(
            "requests_per_user_hour", usual, "a person's requests", "in the peak hour (a planning figure)"
        )
        people = People(work.users, each, preset_figures(preset, c).burst)
        return load | {"requests_per_s": people.requests_per_s, "people": people}
    return load | {
        "concurrent_requests": given("concurrent_requests", c.concurrent_requests, "requests at once")
    }


def _reuse(work: Inference, preset: Preset, c: Conventions, given: Callable[..., Any]) -> dict[str, float]:
    """A stated share was measured. A preset's holds only for its kind of prompt, if memory keeps it."""
    figures = preset_figures(preset, c)
    if work.cached_share is None and figures.cached_share and (work.preset or not work.input_tokens):
        share = given(
            "cached_share", figures.cached_share, "prompt reusable", "of it, as far as memory allows"
        )
        return {"cached_share": share, "pause_s": work.cache_pause_s or figures.pause_s}
    share = given("cached_share", 0, "prompt reusable", "of it")
    return {"cached_share": share, "pause_s": work.cache_pause_s or 0}


def resolve_serving(
    work: Inference, catalog: Catalog, trace: Trace, path: str = "", platform: str | None = None
) -> ServingTask:
    c, fields = catalog.sizing, model_fields(work, catalog, path, platform)
    label, model = fields["label"], fields["model"]
    given = partial(trace.field_of, work, path, label)
    use = work.preset or ("batch" if work.batch_requests else "chat")
    preset = preset_figures(use, c)
    fields |= _load(work, use, c, given)
    # A preset's lengths give way to a model with a shorter context; stated ones don't.
    context = min(model.max_context, work.max_context_tokens or model.max_context)
    output_tokens = 0
    if not model.is_encoder:
        shorter = max(1, min(preset.output_tokens, context // 4))
        output_tokens = given("output_tokens", shorter, "answer length", "tokens")
    # An encoder writes nothing, so its prompt may fill the context.
    room = (
        context if model.is_encoder else min(int(_PROMPT_SHARE_OF_CONTEXT * context), context - output_tokens)
    )
    shorter = max(1, min(preset.input_tokens, room))
    input_tokens = given("input_tokens", shorter, "prompt length", "tokens")
    usual_tokens = input_tokens + output_tokens
    if usual_tokens > (work.max_context_tokens or usual_tokens):
        message = (
            f"{label}: the usual request, {usual_tokens:,} tokens, is longer than the stated longest, "
            "so it is used for both."
        )
        trace.warn("context_too_short", message, "Check the three lengths.")
    fields |= {"cached_share": 0, "pause_s": 0} if model.is_encoder else _reuse(work, use, c, given)
    return ServingTask(
        **fields,
        kind=work.kind,
        precision=given("precision", model.native_precision, "precision"),
        software=given("software", "default", "serving software"),
        kv_precision="bf16" if model.is_encoder else given("kv_precision", "bf16", "KV cache precision"),
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        max_context_tokens=max(
            usual_tokens, given("max_context_tokens", usual_tokens, "longest request", "tokens")
        ),
        max_ttft_ms=given("max_ttft_ms", preset.ttft_ms, "wait for the first token", "ms"),
        max_itl_ms=None
        if model.is_encoder
        else given("max_itl_ms", preset.itl_ms, "time between tokens", "ms"),
        latency_at=work.latency_at or "mean",
        speculative=bool(work.speculative),
        utilization=given("utilization", c.utilization, "average load", "of the peak"),
    )
