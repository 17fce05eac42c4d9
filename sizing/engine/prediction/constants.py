"""The fitted constants. They describe hardware and software, never one model.

`python -m tools.calibration fit` writes them; docs/prediction.md gives the forms.
"""

from typing import Annotated

from pydantic import Field

from sizing.engine.values import Frozen, Software

Factor = Annotated[float, Field(gt=0, le=1e6, allow_inf_nan=False)]
Term = Annotated[float, Field(ge=0, le=1e9, allow_inf_nan=False)]
Share = Annotated[float, Field(gt=0, le=1, allow_inf_nan=False)]


class MemoryConstants(Frozen):
    """What a serving engine takes on each GPU before any KV cache."""

    utilization: Share
    visible_share: Share  # of the label, for a card whose real figure is not in the catalog
    weight_padding: Factor
    base_gb: Term
    multi_gpu_gb: Term
    gb_per_100k_vocab: Term
    gb_per_10k_hidden: Term
    batched_tokens: Annotated[int, Field(ge=1, le=10**7)]


class ServingConstants(Frozen):
    bandwidth_share: Factor
    bf16_share: Factor
    fp8_share: Factor
    fp4_share: Factor
    expert_width_penalty: Term
    link_share: Factor
    request_us: Term
    layer_us: Term
    expert_layer_us: Term
    mla_layer_us: Term
    doubling_layer_us: Term
    pcie_layer_us: Term
    first_token_floor_ms: Term
    prefill_layer_ms: Term
    prefills_ahead_share: Term
    default_dense_slowdown: Factor
    default_mixture_slowdown: Factor


class TrainingConstants(Frozen):
    peak_share: Factor
    pcie_peak_share: Factor
    fp8_speedup: Factor
    mixture_factor: Factor
    default_factor: Factor
    default_adapter_factor: Factor
    state_factor: Factor
    base_gb: Term
    layer_bytes: Term
    loss_bytes: Term
    memory_margin: Factor
    memory_margin_gb: Term
    whole_run_factor: Factor


class Assumed(Frozen):
    """Figures that no measurement at hand can fit; what rests on them is marked unmeasured."""

    pipeline_slowdown: Factor
    encoder_peak_share: Share
    encoder_batch_tokens: Annotated[int, Field(ge=1, le=10**7)]


class Spread(Frozen):
    """Measured over predicted, on runs left out of the fit. Ranges hold the middle 80%."""

    itl_margin: Factor
    itl_range: tuple[Factor, Factor]
    ttft_range: tuple[Factor, Factor]
    throughput_range: tuple[Factor, Factor]
    training_range: tuple[Factor, Factor]


class GpuRuns(Frozen):
    """How many measured runs one GPU has."""

    sku: str
    dense: int
    mixture: int
    training: int


class Measured(Frozen):
    """The ground that the measurements cover."""

    gpus: tuple[GpuRuns, ...]
    input_tokens: int
    concurrent_requests: int
    sequence_tokens: int


class PredictionConstants(Frozen):
    memory: MemoryConstants
    serving: ServingConstants
    training: TrainingConstants
    assumed: Assumed
    tuned: Spread
    default: Spread
    measured: Measured

    def spread(self, software: Software) -> Spread:
        return self.tuned if software == "tuned" else self.default
