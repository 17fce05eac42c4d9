"""How long a replica takes to read a prompt. docs/prediction.md explains each term."""

from math import hypot
from typing import NamedTuple

from sizing.engine.models.weights import Weights
from sizing.engine.prediction.arithmetic import attention_ms, matrices_ms
from sizing.engine.prediction.constants import ServingConstants
from sizing.engine.prediction.links import token_link_ms
from sizing.engine.prediction.setup import Setup


class Prefill(NamedTuple):
    """One prompt."""

    alone_ms: float  # from its arrival at an idle replica until it has been read
    busy_ms: float  # that it takes from every other request of the replica


def prefill(setup: Setup, weights: Weights, fit: ServingConstants, cached_share: float) -> Prefill:
    """Cached tokens skip their arithmetic, but the new ones still attend to them."""
    model, layout = setup.model, setup.layout
    new_tokens = setup.input_tokens * (1 - cached_share)
    scale = new_tokens * (fit.default_prefill_slowdown if setup.is_stock else 1)
    dense_ms, experts_ms = matrices_ms(setup, weights, fit)
    seen_tokens = setup.input_tokens - new_tokens / 2
    own_ms = scale * (dense_ms + attention_ms(setup, fit, seen_tokens, decoding=False))
    shared_ms = scale * (experts_ms / layout.tensor_parallel + token_link_ms(setup, fit, decoding=False))
    # Under data-parallel attention one GPU does a prompt's own part, while the others can read other prompts.
    alone_ms = shared_ms + own_ms / layout.attention_width
    work_ms = shared_ms + own_ms / layout.tensor_parallel

    launch_ms = model.layers * (
        fit.prefill_layer_ms + (fit.mla_prefill_layer_ms if model.mla_latent_dim else 0)
    )
    if layout.phase == "prefill":  # prompts are read in full batches, which share their launches
        busy_ms = work_ms * fit.split_prefill_factor
    else:
        work_ms += fit.dp_attention_stall_share * (alone_ms - work_ms)
        # The prompt rides on a decode step, which would have waited for the weights anyway.
        read_ms = 1e3 * weights.dense_gb / (setup.gpu.memory_bandwidth_gb_s * layout.tensor_parallel)
        work_ms = hypot(work_ms, fit.hidden_read_share * read_ms) - fit.hidden_read_share * read_ms
        busy_ms = hypot(work_ms, fit.exposed_launch_share * launch_ms / layout.attention_groups)
    overhead_ms = fit.first_token_floor_ms + setup.input_tokens * fit.input_token_us / 1e3
    slowdown = fit.default_slowdown if setup.is_stock else 1.0
    return Prefill(slowdown * (overhead_ms + hypot(alone_ms, launch_ms)), slowdown * busy_ms)
