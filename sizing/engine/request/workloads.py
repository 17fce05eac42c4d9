"""The kinds of work, as they are asked for. None means "not said": `compute` has the defaults."""

from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import Discriminator, Field, Tag, model_validator

from sizing.engine.models.config.files import MAX_TOTAL_SIZE, read_model
from sizing.engine.models.shape import AiModel
from sizing.engine.values import (
    MAX_GPUS,
    MAX_TOKENS,
    WHOLE,
    Flag,
    Frozen,
    KvPrecision,
    Method,
    Name,
    Objective,
    Percentile,
    Precision,
    Software,
    branch,
    real,
    refuse,
    whole,
)

WorkKind = Literal["inference", "training", "fine_tuning", "hpc", "other"]
Preset = Literal["chat", "reasoning", "rag", "coding", "batch"]
MAX_DAYS = 3650
Tokens = Annotated[int, whole(1, MAX_TOKENS), WHOLE]
GpuCount = Annotated[int, whole(1, MAX_GPUS), WHOLE]
Billions = Annotated[float, real(0.001, 100_000)]
Rate = Annotated[float, real(0.001, 1e9)]


class ModelSize(Frozen):
    """A model known only by its size; a typical shape is assumed."""

    params_b: Billions
    active_params_b: Billions | None = None

    @model_validator(mode="after")
    def _active_within_total(self) -> Self:
        if (self.active_params_b or 0) > self.params_b:
            raise refuse("active_params_b", "Active parameters can't exceed the total")
        return self


class ModelConfig(Frozen):
    config: dict[str, Any] | str = Field(description="A Hugging Face config.json, parsed or as text")
    quant_config: dict[str, Any] | str | None = Field(
        None, description="The hf_quant_config.json beside it, if there is one"
    )
    total_size: Annotated[int, whole(1, MAX_TOTAL_SIZE), WHOLE] | None = Field(
        None, description="The checkpoint's bytes: `metadata.total_size` in model.safetensors.index.json"
    )

    @cached_property
    def shape(self) -> AiModel:
        """Read once, as a config may run to megabytes. Raises ConfigError."""
        return read_model(self.config, self.quant_config, self.total_size)


def _model_form(value: object) -> str | None:
    if isinstance(value, dict):
        return branch("config" if "config" in value else "size")
    forms: dict[type, str] = {str: branch("slug"), ModelSize: branch("size"), ModelConfig: branch("config")}
    return forms.get(type(value))


ModelChoice = Annotated[
    Annotated[Name, Tag(branch("slug"))]
    | Annotated[ModelSize, Tag(branch("size"))]
    | Annotated[ModelConfig, Tag(branch("config"))],
    Discriminator(
        _model_form,
        custom_error_type="model_form",
        custom_error_message='Give a slug from the catalog, {"params_b": ...} or {"config": ...}',
    ),
]


class Work(Frozen):
    name: Name | None = Field(None, description="A label for documents")
    share: Annotated[float, real(0.001, 1)] | None = Field(
        None, description="Its part of the cluster. Sizes only work that nothing else sizes"
    )


class ModelWork(Work):
    model: ModelChoice
    precision: Precision | None = None
    software: Software | None = None
    measured_tokens_per_s_per_gpu: Annotated[float, real(0.01, 1e8)] | None = Field(
        None, description="Your own measurement, which replaces the prediction on that GPU"
    )
    measured_on: Name | None = Field(None, description="The GPU it was measured on; default: `platform`")


class Inference(ModelWork):
    kind: Literal["inference"] = "inference"
    kv_precision: KvPrecision | None = None
    preset: Preset | None = Field(None, description="Fills in lengths and latency limits; default `chat`")
    concurrent_requests: Annotated[int, whole(1, 100_000_000), WHOLE] | None = None
    requests_per_s: Rate | None = None
    users: Annotated[int, whole(1, 1_000_000_000), WHOLE] | None = Field(None, description="A head count")
    requests_per_user_hour: Annotated[float, real(0.001, 100_000)] | None = Field(
        None, description="What each of `users` sends in the peak hour; default: the preset's"
    )
    batch_requests: Annotated[int, whole(1, 10**12), WHOLE] | None = None
    batch_hours: Annotated[float, real(0.01, 8760)] | None = None
    input_tokens: Tokens | None = None
    output_tokens: Annotated[int, whole(0, MAX_TOKENS), WHOLE] | None = Field(
        None, description="0 for a decoder that only embeds or scores"
    )
    max_context_tokens: Tokens | None = None
    max_ttft_ms: Annotated[float, real(0.1, 1e9)] | None = None
    max_itl_ms: Annotated[float, real(0.01, 1e9)] | None = None
    latency_at: Percentile | None = Field(None, description="What the two limits bound; default `mean`")
    cached_share: Annotated[float, real(0, 0.99)] | None = Field(
        None, description="The part of a prompt found in the prefix cache, as measured"
    )
    cache_pause_s: Annotated[float, real(1, 86_400)] | None = Field(
        None,
        description="How long memory must keep a prefix. With it, `cached_share` is the most that is reused",
    )
    speculative: Flag | None = Field(None, description="Speculative decoding; default false")
    utilization: Annotated[float, real(0.001, 1)] | None = None

    @model_validator(mode="after")
    def _one_load(self) -> Self:
        loads = [n for n in ("concurrent_requests", "requests_per_s", "batch_requests") if getattr(self, n)]
        if len(loads) > 1:
            raise refuse(loads[1], f"Give the load once: {loads[0]} is given too")
        if self.requests_per_user_hour and not self.users:
            raise refuse("users", "A person's requests need the number of people")
        if self.batch_hours and not self.batch_requests:
            raise refuse("batch_requests", "A batch's deadline needs the number of requests")
        return self


class Scheduled(Work):
    """A job's place in time."""

    days: Annotated[float, real(0.001, MAX_DAYS)] | None = Field(
        None, description="The deadline for all its runs"
    )
    runs: Annotated[int, whole(1, 1000), WHOLE] | None = Field(
        None, description="Inside the deadline; default 1"
    )
    runs_per_month: Annotated[float, real(0.01, 1000)] | None = Field(
        None, description="They must fit in 30 days, and set the utilisation in the cost of ownership"
    )
    at_once: Flag = Field(False, description="It has GPUs of its own, and never waits for another job")


class Training(ModelWork, Scheduled):
    kind: Literal["training", "fine_tuning"]
    method: Method | None = None
    objective: Objective | None = Field(None, description="Default `supervised`; the others are DPO and GRPO")
    offload: Flag = Field(
        False, description="Keep the optimizer's state in host RAM: fewer GPUs, each slower"
    )
    tokens_b: Annotated[float, real(0.000001, 1_000_000)] | None = Field(
        None, description="Of one run. Both answers of a preference count, as do prompts and responses"
    )
    sequence_tokens: Tokens | None = None
    sequences_per_gpu: Annotated[int, whole(1, 4096), WHOLE] | None = None
    steps: Annotated[int, whole(1, 10_000_000), WHOLE] | None = Field(
        None, description="Of reinforcement, in place of `tokens_b`"
    )
    prompt_tokens: Tokens | None = None
    response_tokens: Tokens | None = Field(None, description="The mean")
    sequences_per_step: Annotated[int, whole(1, 1_000_000), WHOLE] | None = None

    @model_validator(mode="after")
    def _says_how_much(self) -> Self:
        for name in ("steps", "prompt_tokens", "response_tokens", "sequences_per_step"):
            if getattr(self, name) and self.objective != "reinforcement":
                raise refuse(name, "This is only for the objective 'reinforcement'")
        if self.steps and self.tokens_b:
            raise refuse("steps", "Give the steps or the tokens, not both")
        if not (self.tokens_b or self.steps):
            field, amount = "tokens_b", "the number of tokens to train on"
            if self.objective == "reinforcement":
                field, amount = "steps", "the number of steps, or of tokens"
            if self.days:
                raise refuse(field, f"A deadline needs {amount}")
            if self.runs_per_month or (self.runs or 1) > 1:
                raise refuse(field, f"A number of runs needs {amount}")
        return self


class GpuHours(Scheduled):
    """Vision, video and other training: GPU-hours in place of a language model and its tokens."""

    kind: Literal["training", "fine_tuning"]
    gpu_hours: Annotated[float, real(0.01, 1e10)] = Field(description="Of one whole run")
    measured_on: Name | None = Field(None, description="The GPU that they are for; default: `platform`")

    @model_validator(mode="before")
    @classmethod
    def _has_no_model(cls, data: object) -> object:
        if isinstance(data, dict) and data.keys() & {"model", "tokens_b"}:
            raise refuse("gpu_hours", "Give GPU-hours, or a model and its tokens, not both")
        return data


class Hpc(Work):
    kind: Literal["hpc"]
    gpus: GpuCount | None = None
    coupled: Flag | None = Field(None, description="Whether the GPUs work as one; default true")
    fp64: Flag | None = Field(None, description="Whether it needs double precision; default false")


class Other(Work):
    """Work that is no language model: speech, images, desktops, rendering."""

    kind: Literal["other"]
    memory_gb: Annotated[float, real(0.001, 100_000)] | None = Field(None, description="For one copy")
    demand: Rate | None = Field(None, description="Peak demand, in any unit")
    rate_per_gpu: Rate | None = Field(
        None, description="What one GPU delivers, in the same unit. Without both, one copy is sized"
    )


_BRANCHES = {
    "inference": "inference",
    "training": "job",
    "fine_tuning": "job",
    "hpc": "hpc",
    "other": "other",
}


def workload_branch(value: object) -> str | None:
    kind = value.get("kind", "inference") if isinstance(value, dict) else getattr(value, "kind", "inference")
    return branch(_BRANCHES[kind]) if isinstance(kind, str) and kind in _BRANCHES else None


def _sized_branch(value: object) -> str | None:
    tag = workload_branch(value)
    has_hours = "gpu_hours" in value if isinstance(value, dict) else isinstance(value, GpuHours)
    return branch("hours") if tag == branch("job") and has_hours else tag


Workload = Annotated[
    Annotated[Inference, Tag(branch("inference"))]
    | Annotated[Training, Tag(branch("job"))]
    | Annotated[GpuHours, Tag(branch("hours"))]
    | Annotated[Hpc, Tag(branch("hpc"))]
    | Annotated[Other, Tag(branch("other"))],
    Discriminator(
        _sized_branch,
        custom_error_type="workload_kind",
        custom_error_message="It must be 'inference', 'training', 'fine_tuning', 'hpc' or 'other'",
        custom_error_context={"field": "kind"},
    ),
]
