"""The answer about given hardware. Figures are best estimates, with no safety margin."""

from typing import Annotated

from pydantic import AfterValidator, Field

from sizing.engine.design.notes import Assumption
from sizing.engine.values import Frozen, Precision

# Ten figures keep exact sizes checkable, and drop the noise of floating point.
Figure = Annotated[float, AfterValidator(lambda value: float(f"{value:.10g}"))]
Range = tuple[Figure, Figure]
_RANGE = "From the middle 80% of measured runs"


def around(estimate: float, factors: tuple[float, float]) -> tuple[float, float]:
    return estimate * factors[0], estimate * factors[1]


class ReplicaMemory(Frozen):
    """What fills each GPU of a replica."""

    weights_gb: Figure
    overhead_gb: Figure = Field(description="The engine's own, and the share that it leaves unused")
    kv_gb: Figure
    capacity_gb: Figure


class Prediction(Frozen):
    """Fields that do not apply are null, as are the speeds of a model whose weights do not load."""

    fits: bool
    model: str = Field(description="The model's name")
    precision: Precision
    params_b: Figure
    active_params_b: Figure
    request_tokens: int | None = Field(None, description="The longest request or sequence asked about")

    weights_gb: Figure | None = None
    kv_gb_per_request: Figure | None = Field(None, description="Whole model, input plus output tokens")
    state_gb_per_request: Figure | None = Field(
        None, description="Of linear or Mamba layers, beside the cache"
    )
    max_requests: int | None = Field(None, description="That KV memory holds")
    concurrent_requests: int | None = Field(None, description="The load that the speeds are for")
    ttft_ms: Figure | None = None
    itl_ms: Figure | None = None
    ttft_p99_ms: Figure | None = None
    itl_p99_ms: Figure | None = None
    itl_promised_ms: Figure | None = Field(None, description="With sizing's margin")
    output_tokens_per_s: Figure | None = Field(None, description="The whole deployment's")
    requests_per_s: Figure | None = None
    ttft_range_ms: Range | None = Field(None, description=_RANGE)
    itl_range_ms: Range | None = Field(None, description=_RANGE)
    output_range_tokens_per_s: Range | None = Field(None, description=_RANGE)
    gpu_memory: ReplicaMemory | None = None

    tokens_per_s_per_gpu: Figure | None = None
    speed_range_tokens_per_s_per_gpu: Range | None = Field(None, description=_RANGE)
    memory_gb_per_gpu: Figure | None = None
    host_ram_gb: Figure | None = Field(None, description="In all, for an offloaded optimizer")
    step_s: Figure | None = Field(None, description="Of one reinforcement step")
    gpu_hours: Figure | None = Field(None, description="For `tokens_b`, with the stops of a whole run")
    gpu_hours_promised: Figure | None = Field(None, description="With the margin that a deadline is given")
    days: Figure | None = Field(None, description="For `tokens_b`, with the stops of a whole run")

    warnings: tuple[str, ...] = Field(
        (), description="Why it does not fit, and what was assumed of the model"
    )
    unmeasured: tuple[str, ...] = Field((), description="How this lies outside what was measured")
    assumptions: tuple[Assumption, ...] = Field((), description="Each default taken")
