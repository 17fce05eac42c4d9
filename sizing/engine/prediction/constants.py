"""The fitted constants. They describe hardware and software, never one model.

`python -m tools.calibration fit` writes them; docs/prediction.md gives the forms.
"""

from typing import Annotated

from pydantic import Field

from sizing.engine.values import Frozen, Software

Factor = Annotated[float, Field(gt=0, le=1e6, allow_inf_nan=False)]
Term = Annotated[float, Field(ge=0, le=1e9, allow_inf_nan=False)]
Slowdown = Annotated[float, Field(ge=1, le=1e6, allow_inf_nan=False)]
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
    # Shares of the data sheet that are reached, at 1,000 dense BF16 TFLOPS.
    bandwidth_share: Share
    bandwidth_exponent: Term  # faster memory reaches a smaller share of its rate
    cache_read_factor: Factor
    bf16_share: Share
    fp8_share: Share
    fp4_share: Share
    attention_share: Share
    decode_attention_share: Factor  # of the 16-bit peak, which an 8-bit cache can pass
    peak_exponent: Term  # faster cards reach a smaller share of their peak
    most_of_peak: Share
    prefill_link_share: Share
    decode_link_share: Share
    expert_width_penalty: Term  # narrow slices of an expert make poor matrix products
    exposed_compute_share: Share  # of a decode step's arithmetic; reading the weights hides the rest
    unpacked_expert_us: Term  # for each expert touched, where the card has to unpack its weights
    request_us: Term
    expert_request_us: Term

    # The fixed time of one layer in a decode step.
    layer_us: Term
    quantized_layer_us: Term
    expert_layer_us: Term
    chosen_expert_us: Term
    mla_layer_us: Term
    sparse_layer_us: Term
    compressed_layer_us: Term
    linear_layer_us: Term
    fp4_card_layer_factor: Factor  # cards of the generation that has FP4 get through a layer sooner
    doubling_layer_us: Term
    pcie_doubling_layer_us: Term

    # The first token.
    first_token_floor_ms: Term
    input_token_us: Term
    waiting_request_ms: Term
    first_token_steps: Term
    prefill_layer_ms: Term
    mla_prefill_layer_ms: Term
    exposed_launch_share: Share  # of a prefill's launch time, which other requests wait for too
    hidden_read_share: Share  # of a decode step's reading of the weights, which a prefill shares
    prefills_ahead_share: Share

    # Layouts.
    expert_imbalance: Term  # for each doubling of the groups of experts
    expert_parallel_layer_us: Term
    dp_attention_layer_us: Term
    dp_attention_stall_share: Share  # of the time that the other GPUs could stand idle during a prefill
    network_all_reduce_us: Term
    network_all_reduce_share: Term  # of its bytes, since each server adds up its own first
    split_prefill_factor: Factor
    split_layer_factor: Factor  # a replica that reads no prompts replays whole steps
    split_ahead_share: Share
    handoff_ms: Term  # from the replica that read a prompt to the one that answers it

    # Speculative decoding, for each request in a step.
    drafted_tokens: Slowdown
    accepted_tokens: Slowdown
    draft_share: Term  # the drafting, as a share of a plain step

    # AMD's software, against NVIDIA's.
    rocm_compute_share: Share
    rocm_dp_attention_factor: Slowdown
    rocm_cache_slowdown: Slowdown
    rocm_layer_factor: Factor
    rocm_fp4_card_layer_factor: Factor

    # Stock software, against tuned.
    default_slowdown: Slowdown
    default_request_slowdown: Slowdown
    default_expert_slowdown: Slowdown
    default_mla_layer_us: Term
    default_expert_parallel_layer_us: Term
    default_prefill_slowdown: Slowdown
    default_nvlink_slowdown: Slowdown
    default_ahead_factor: Slowdown


class TrainingConstants(Frozen):
    peak_share: Share
    peak_exponent: Term
    fp8_speedup: Slowdown
    hidden_size_penalty: Term
    mixture_slowdown: Slowdown
    expert_width_penalty: Term
    qlora_slowdown: Slowdown
    default_dense_slowdown: Slowdown
    default_attention_slowdown: Slowdown
    default_adapter_slowdown: Slowdown


class TrainingMemoryConstants(Frozen):
    state_factor: Slowdown
    base_gb: Term
    layer_bytes: Term  # a token, hidden value and layer
    loss_bytes: Term  # a token and word of the vocabulary


class Assumed(Frozen):
    """Figures that are set, and not fitted."""

    job_memory_margin: Slowdown
    job_memory_margin_gb: Term
    pipeline_slowdown: Factor
    encoder_peak_share: Share
    encoder_batch_tokens: Annotated[int, Field(ge=1, le=10**7)]


class Spread(Frozen):
    """Measured over predicted, on runs left out (for serving, whole sources). Ranges hold the middle 80%."""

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
    training_gpus: int


class PredictionConstants(Frozen):
    memory: MemoryConstants
    serving: ServingConstants
    training: TrainingConstants
    training_memory: TrainingMemoryConstants
    assumed: Assumed
    tuned: Spread
    default: Spread
    measured: Measured

    def spread(self, software: Software) -> Spread:
        return self.tuned if software == "tuned" else self.default
