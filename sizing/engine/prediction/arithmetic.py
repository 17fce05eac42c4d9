"""The time that one token's arithmetic takes one GPU. GFLOP over TFLOPS is milliseconds."""

from math import log2

from sizing.engine.common.records import record
from sizing.engine.models.weights import STORED_BITS, Weights
from sizing.engine.prediction.constants import ServingConstants
from sizing.engine.prediction.hardware import arithmetic, reached_share
from sizing.engine.prediction.setup import Setup
from sizing.engine.values import Precision


@record
class Matrices:
    """The time that they take for one token."""

    dense_ms: float
    experts_ms: float


def dense_precision(setup: Setup, weights: Weights) -> Precision:
    """Some checkpoints quantise only their experts."""
    left_plain = STORED_BITS[setup.precision] < 12 < weights.dense_bits
    return "bf16" if left_plain else setup.precision


def matrices_ms(setup: Setup, weights: Weights, fit: ServingConstants) -> Matrices:
    """Two operations for each parameter that a token uses: the dense ones, and the routed experts."""
    model, layout = setup.model, setup.layout
    routed_b = model.expert_params_b * setup.chosen_share
    dense_b = max(0.0, model.active_params_b - model.embedding_params_b - routed_b)
    dense_ms = 2 * dense_b / _tflops(setup, dense_precision(setup, weights), fit)
    if not routed_b:
        return Matrices(dense_ms, 0.0)
    slices = layout.tensor_parallel / layout.expert_parallel
    narrowness = 1 + fit.expert_width_penalty * slices / model.expert_width
    # Tokens favour some experts, and every GPU waits for the one that holds them.
    imbalance = 1 + fit.expert_imbalance * log2(layout.expert_parallel)
    stock = fit.default_expert_slowdown if setup.is_stock else 1
    gflop = 2 * routed_b * narrowness * imbalance * stock
    return Matrices(dense_ms, gflop / _tflops(setup, setup.precision, fit))


def attention_gflop(setup: Setup, seen_tokens: float, *, decoding: bool) -> float:
    """For a token that looks back over `seen_tokens`: 4 operations for each value of each head.

    Latent attention works on the latent itself, which is wider than a head, when it decodes or is sparse.
    A sparse layer first scores the whole context in 8 bits, and every GPU of a group repeats that.
    """
    model = setup.model
    full_layers, selected, latent = model.full_layers, model.selected_tokens, model.mla_latent_dim
    attended = full_layers * (selected if 0 < selected < seen_tokens else seen_tokens)
    if model.sliding_layers:
        attended += model.sliding_layers * min(seen_tokens, model.sliding_window)
    head_values = latent if latent and (decoding or selected) else model.head_dim
    gflop = 4 * attended * model.attention_heads * head_values / 1e9
    if model.index_heads:
        # Layers with no full cache keep a compressed one, of which about a fifth is the index.
        index_values = model.extra_cache_values / (1 if full_layers else 5)
        gflop += seen_tokens * index_values * model.index_heads * setup.layout.attention_width / 1e9
    return gflop


def attention_tflops(setup: Setup, fit: ServingConstants, *, decoding: bool) -> float:
    share = fit.decode_attention_share if decoding else _reached(setup, fit.attention_share, fit)
    return setup.gpu.bf16_tflops * share


def _tflops(setup: Setup, precision: Precision, fit: ServingConstants) -> float:
    kind, peak = arithmetic(setup.gpu, precision)
    share = fit.fp4_share if kind == "fp4" else fit.fp8_share if kind == "fp8" else fit.bf16_share
    return peak * _reached(setup, share, fit)


def _reached(setup: Setup, share: float, fit: ServingConstants) -> float:
    reached = min(fit.most_of_peak, reached_share(setup.gpu, share, fit.peak_exponent))
    if setup.is_rocm and not setup.gpu.fp4_tflops:
        reached *= fit.rocm_compute_share
    return reached
