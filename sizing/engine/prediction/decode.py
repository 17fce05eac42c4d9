"""How long a replica takes to write one more token for each running request.

docs/prediction.md explains each term. GB over GB/ms is milliseconds.
"""

from math import hypot

from sizing.engine.models.cache import Cache
from sizing.engine.models.weights import STORED_BITS, Weights
from sizing.engine.prediction.arithmetic import Matrices, attention_gflop, attention_tflops, dense_precision
from sizing.engine.prediction.constants import ServingConstants
from sizing.engine.prediction.hardware import arithmetic
from sizing.engine.prediction.links import layer_link_us, token_link_ms
from sizing.engine.prediction.setup import Setup

# The most that a measured model chooses. Beyond it, the cost of routing is not extrapolated.
_MOST_CHOSEN_EXPERTS = 8
_REFERENCE_GB_S = 4800
_MOST_OF_BANDWIDTH = 0.95


class Decode:
    """Everything that does not depend on the batch is worked out once."""

    def __init__(
        self, setup: Setup, weights: Weights, cache: Cache, matrices: Matrices, fit: ServingConstants
    ) -> None:
        layout, groups = setup.layout, setup.layout.attention_groups
        self._fit, self._speculative = fit, setup.speculative
        self._slowdown = fit.default_slowdown if setup.is_stock else 1.0
        self._idle_share = 1 - setup.chosen_share
        dense_ms, self._experts_ms = _weight_reads_ms(setup, weights, fit)
        context_ms = _context_ms(setup, cache, fit)
        # However few requests there are, a step waits for the group that has one.
        self._fixed_ms = dense_ms + context_ms * (1 - 1 / groups)
        self._fixed_ms += setup.model.layers * _layer_us(setup, weights, fit) / 1e3

        routing_us = fit.expert_request_us * (fit.default_request_slowdown if setup.is_stock else 1)
        bookkeeping_ms = (fit.request_us + (routing_us if setup.model.experts else 0)) / 1e3
        self._request_ms = (context_ms + bookkeeping_ms) / groups
        self._compute_ms = (matrices.dense_ms + matrices.experts_ms) / layout.tensor_parallel
        link_ms = token_link_ms(setup, fit, decoding=True)
        self._token_ms = fit.exposed_compute_share * self._compute_ms + link_ms

    def token_ms(self, batch: float) -> float:
        """The time for each token of an answer, with `batch` requests running and no prompt to read.

        A speculative step checks several drafted tokens a request, and keeps some. Engines stop drafting
        at the batch where that no longer pays.
        """
        fit, token_ms = self._fit, self._step_ms(batch, batch)
        if self._speculative:
            step_ms = self._step_ms(batch, batch * fit.drafted_tokens) + fit.draft_share * token_ms
            token_ms = min(token_ms, step_ms / fit.accepted_tokens)
        return token_ms * self._slowdown

    def _step_ms(self, batch: float, tokens: float) -> float:
        touched_share: float = 1 - self._idle_share**tokens
        reads_ms = self._fixed_ms + touched_share * self._experts_ms + batch * self._request_ms
        # Arithmetic hides only behind something longer.
        return max(reads_ms + tokens * self._token_ms, tokens * self._compute_ms)


def _context_ms(setup: Setup, cache: Cache, fit: ServingConstants) -> float:
    """To attend to one request's context, half-way through its answer."""
    model, tokens = setup.model, setup.input_tokens + setup.output_tokens / 2
    read_bytes = cache.request_bytes(tokens)
    if model.selected_tokens and model.full_layers and tokens > model.selected_tokens:
        # Sparse attention reads its whole index, and of the rest only what that selects.
        layers_values = model.full_layers * (model.mla_latent_dim or 2 * model.kv_heads * model.head_dim)
        layers_share = layers_values / (layers_values + model.extra_cache_values)
        read_bytes -= cache.full_bytes_per_token * layers_share * (tokens - model.selected_tokens)
    read_ms = (
        fit.cache_read_factor
        * read_bytes
        / 1e6
        / setup.gpu.memory_bandwidth_gb_s
        * (fit.rocm_cache_slowdown if setup.is_rocm else 1)
    )
    attention_ms = attention_gflop(setup, tokens, decoding=True) / attention_tflops(setup, fit, decoding=True)
    return hypot(read_ms, attention_ms / setup.layout.attention_width)


def _weight_reads_ms(setup: Setup, weights: Weights, fit: ServingConstants) -> tuple[float, float]:
    """To read the dense weights with the output matrix, and to read every expert."""
    model, layout = setup.model, setup.layout
    rate_gb_s = setup.gpu.memory_bandwidth_gb_s
    ms_per_gb = 1e3 / (
        rate_gb_s
        * min(
            _MOST_OF_BANDWIDTH, fit.bandwidth_share * (rate_gb_s / _REFERENCE_GB_S) ** -fit.bandwidth_exponent
        )
    )
    experts_ms = weights.experts_gb * ms_per_gb / layout.tensor_parallel
    unpacked = STORED_BITS[setup.precision] < 16 and arithmetic(setup.gpu, setup.precision)[0] == "bf16"
    if unpacked and model.experts:
        all_experts = model.expert_params_b * 1e9 / (3 * model.hidden_size * model.expert_width)
        experts_ms += all_experts / layout.expert_parallel * fit.unpacked_expert_us / 1e3
    return (
        weights.dense_gb + weights.embeddings_gb / (1 if model.tied_embeddings else 2)
    ) * ms_per_gb / layout.attention_width, experts_ms


def _layer_us(setup: Setup, weights: Weights, fit: ServingConstants) -> float:
    """What a layer takes however little it has to do: its kernels' launches and its exchanges."""
    model, gpu = setup.model, setup.gpu
    kernels_us = fit.layer_us
    if arithmetic(gpu, dense_precision(setup, weights))[0] != "bf16":
        kernels_us += fit.quantized_layer_us
    if model.experts:
        chosen = min(model.experts_per_token, _MOST_CHOSEN_EXPERTS)
        kernels_us += fit.expert_layer_us + chosen * fit.chosen_expert_us
    if model.mla_latent_dim:
        kernels_us += fit.mla_layer_us + (fit.default_mla_layer_us if setup.is_stock else 0)
    if model.selected_tokens:
        kernels_us += fit.sparse_layer_us if model.full_layers else fit.compressed_layer_us
    kernels_us += fit.linear_layer_us * model.linear_layers / model.layers
    if setup.is_rocm:
        kernels_us *= fit.rocm_fp4_card_layer_factor if gpu.fp4_tflops else fit.rocm_layer_factor
    elif gpu.fp4_tflops:
        kernels_us *= fit.fp4_card_layer_factor
    if setup.layout.phase == "decode":
        kernels_us *= fit.split_layer_factor
    return kernels_us + layer_link_us(setup, fit)
