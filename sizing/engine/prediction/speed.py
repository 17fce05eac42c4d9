"""How long a replica's decode steps and prefills take. docs/prediction.md explains each term.

Units cancel neatly: GB over GB/ms, and GFLOP over TFLOPS, are both milliseconds.
"""

from math import hypot, log2
from typing import NamedTuple

from sizing.engine.catalog.parts import Gpu
from sizing.engine.models.cache import Cache
from sizing.engine.models.shape import AiModel
from sizing.engine.models.weights import STORED_BITS, Weights
from sizing.engine.prediction.constants import ServingConstants
from sizing.engine.prediction.hardware import arithmetic, reached_share
from sizing.engine.values import Precision, Software

# The most that a measured model chooses. Beyond it, the cost of routing is not extrapolated.
_MOST_CHOSEN_EXPERTS = 8


class Setup(NamedTuple):
    model: AiModel
    gpu: Gpu
    weights: Weights
    cache: Cache  # on one GPU
    precision: Precision
    software: Software
    width: int
    input_tokens: float
    output_tokens: float


class Speed:
    """Everything that does not depend on the batch is worked out once."""

    def __init__(self, setup: Setup, fit: ServingConstants) -> None:
        model, gpu = setup.model, setup.gpu
        stock = setup.software == "default"
        chosen_share = model.experts_per_token / model.experts if model.experts else 0.0
        token_ms = self._token_ms = _token_compute_ms(setup, fit, chosen_share)
        link_ms = _token_link_ms(setup)
        # Stock engines lack the fused all-reduce that tuned ones run over NVLink.
        collectives = fit.default_nvlink_slowdown if stock and gpu.interconnect == "nvlink" else 1.0

        dense_ms, self._experts_ms = _weight_reads_ms(setup, fit)
        self._idle_share = 1 - chosen_share
        self._fixed_ms = dense_ms + model.layers * _layer_us(setup, fit, collectives) / 1e3
        mean_context = setup.input_tokens + setup.output_tokens / 2
        self._request_ms = (
            setup.cache.request_bytes(mean_context) / 1e6 / gpu.memory_bandwidth_gb_s
            + fit.exposed_compute_share * token_ms
            + collectives * link_ms / fit.decode_link_share
            + fit.request_us * (fit.default_request_slowdown if stock else 1) / 1e3
        )

        prefill_token_ms = token_ms + _token_attention_ms(setup, fit) + link_ms / fit.prefill_link_share
        work_ms = setup.input_tokens * prefill_token_ms * (fit.default_prefill_slowdown if stock else 1)
        mla_ms = fit.mla_prefill_layer_ms if model.mla_latent_dim else 0
        launch_ms = model.layers * (fit.prefill_layer_ms + mla_ms)
        self._prefill_ms = hypot(work_ms, fit.exposed_launch_share * launch_ms)
        self._alone_ms = (
            fit.first_token_floor_ms
            + setup.input_tokens * fit.input_token_us / 1e3
            + hypot(work_ms, launch_ms)
        )
        ahead_share = min(1.0, fit.prefills_ahead_share * (fit.default_ahead_factor if stock else 1))
        # The rest is spread over the answer's tokens, of which the first is one.
        token_share = (1 - ahead_share) / setup.output_tokens
        self._ahead_share = ahead_share + token_share
        self._gap_share = token_share if setup.output_tokens > 1 else 0.0
        self._slowdown = fit.default_slowdown if stock else 1.0
        self._waiting_ms, self._first_steps = fit.waiting_request_ms, fit.first_token_steps

    def latencies_ms(self, batch: float) -> tuple[float, float]:
        """To the first token, and between tokens, with `batch` requests running.

        A request waits once for every other's prefill: for some before its first token, and for
        the rest while it is being answered.
        """
        touched_share = 1 - self._idle_share**batch
        step_ms = self._fixed_ms + touched_share * self._experts_ms + batch * self._request_ms
        step_ms = max(step_ms, batch * self._token_ms)  # arithmetic hides only behind something longer
        others_ms = (batch - 1) * self._prefill_ms
        ahead_ms = self._ahead_share * others_ms
        first_ms = self._alone_ms + ahead_ms + self._first_steps * step_ms + batch * self._waiting_ms
        between_ms = step_ms + self._gap_share * others_ms
        return first_ms * self._slowdown, between_ms * self._slowdown


def _tflops(gpu: Gpu, precision: Precision, fit: ServingConstants) -> float:
    kind, peak = arithmetic(gpu, precision)
    share = fit.fp4_share if kind == "fp4" else fit.fp8_share if kind == "fp8" else fit.bf16_share
    return peak * reached_share(gpu, share, fit.peak_exponent)


def _dense_precision(setup: Setup) -> Precision:
    """Some checkpoints quantise only their experts."""
    left_plain = STORED_BITS[setup.precision] < 12 < setup.weights.dense_bits
    return "bf16" if left_plain else setup.precision


def _token_compute_ms(setup: Setup, fit: ServingConstants, chosen_share: float) -> float:
    """Two operations for each parameter that a token uses."""
    model = setup.model
    routed_b = model.expert_params_b * chosen_share
    dense_b = max(0.0, model.active_params_b - model.embedding_params_b - routed_b)
    total_ms = 2 * dense_b / _tflops(setup.gpu, _dense_precision(setup), fit)
    if routed_b:
        narrowness = 1 + fit.expert_width_penalty * setup.width / model.expert_width
        total_ms += 2 * routed_b * narrowness / _tflops(setup.gpu, setup.precision, fit)
    return total_ms / setup.width


def _token_attention_ms(setup: Setup, fit: ServingConstants) -> float:
    """For the mean token of a prompt, which looks back over half of it."""
    model, gpu, seen = setup.model, setup.gpu, setup.input_tokens / 2
    attended = model.full_layers * seen + model.sliding_layers * min(seen, model.sliding_window)
    gflop = 4 * attended * model.attention_heads * model.head_dim / 1e9
    return gflop / (
        gpu.bf16_tflops * reached_share(gpu, fit.attention_share, fit.peak_exponent) * setup.width
    )


def _token_link_ms(setup: Setup) -> float:
    """At the link's full rate: two all-reduces a layer, each sending a 16-bit vector round twice."""
    sent_bytes = 8 * setup.model.layers * setup.model.hidden_size * (setup.width - 1) / setup.width
    return sent_bytes / 1e6 / setup.gpu.link_gb_s


def _weight_reads_ms(setup: Setup, fit: ServingConstants) -> tuple[float, float]:
    """To read the dense weights with the output matrix, and to read every expert."""
    model, weights = setup.model, setup.weights
    ms_per_gb = 1e3 / (setup.gpu.memory_bandwidth_gb_s * fit.bandwidth_share * setup.width)
    output_gb = weights.embeddings_gb / (1 if model.tied_embeddings else 2)
    experts_ms = weights.experts_gb * ms_per_gb
    unpacked = STORED_BITS[setup.precision] < 16 and arithmetic(setup.gpu, setup.precision)[0] == "bf16"
    if unpacked and model.experts:
        all_experts = model.expert_params_b * 1e9 / (3 * model.hidden_size * model.expert_width)
        experts_ms += all_experts * fit.unpacked_expert_us / 1e3
    return (weights.dense_gb + output_gb) * ms_per_gb, experts_ms


def _layer_us(setup: Setup, fit: ServingConstants, collectives: float) -> float:
    """What a layer takes however little it has to do: its kernels' launches and its all-reduces."""
    model, gpu = setup.model, setup.gpu
    kernels_us = fit.layer_us
    if arithmetic(gpu, _dense_precision(setup))[0] != "bf16":
        kernels_us += fit.quantized_layer_us
    if model.experts:
        chosen = min(model.experts_per_token, _MOST_CHOSEN_EXPERTS)
        kernels_us += fit.expert_layer_us + chosen * fit.chosen_expert_us
    if model.mla_latent_dim:
        kernels_us += fit.mla_layer_us
    if gpu.fp4_tflops:
        kernels_us *= fit.fp4_card_layer_factor
    pcie_us = fit.pcie_doubling_layer_us if gpu.interconnect == "pcie" else 0
    return kernels_us + log2(setup.width) * (collectives * fit.doubling_layer_us + pcie_us)
