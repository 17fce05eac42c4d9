"""How long a replica takes to read a prompt. docs/prediction.md explains each term."""

from math import hypot

from sizing.engine.common.records import record
from sizing.engine.models.weights import Weights
from sizing.engine.prediction.arithmetic import Matrices, attention_gflop, attention_tflops
from sizing.engine.prediction.constants import ServingConstants
from sizing.engine.prediction.links import token_link_ms
from sizing.engine.prediction.setup import Setup


@record
class Prefill:
    """One prompt."""

    alone_ms: float  # from its arrival at an idle replica until it has been read
    busy_ms: float  # that it takes from every other request of the replica


class Reading:
    """Everything that does not depend on the cached share is worked out once."""

    def __init__(self, setup: Setup, weights: Weights, matrices: Matrices, fit: ServingConstants) -> None:
        model, width, stock = setup.model, setup.layout.tensor_parallel, setup.is_stock
        self._setup, self._fit, self._dense_ms = setup, fit, matrices.dense_ms
        self._shared_ms = matrices.experts_ms / width + token_link_ms(setup, fit, decoding=False)
        self._tflops = attention_tflops(setup, fit, decoding=False)
        self._token_slowdown = fit.default_prefill_slowdown if stock else 1
        self._slowdown = fit.default_slowdown if stock else 1.0
        self._launch_ms = model.layers * (
            fit.prefill_layer_ms + (fit.mla_prefill_layer_ms if model.mla_latent_dim else 0)
        )
        read_ms = 1e3 * weights.dense_gb / (setup.gpu.memory_bandwidth_gb_s * width)
        self._hidden_ms = fit.hidden_read_share * read_ms
        self._overhead_ms = fit.first_token_floor_ms + setup.input_tokens * fit.input_token_us / 1e3

    def prefill(self, cached_share: float) -> Prefill:
        """Cached tokens skip their arithmetic, but the new ones still attend to them."""
        setup, fit, layout = self._setup, self._fit, self._setup.layout
        new_tokens = setup.input_tokens * (1 - cached_share)
        scale, seen_tokens = new_tokens * self._token_slowdown, setup.input_tokens - new_tokens / 2
        own_ms = scale * (self._dense_ms + attention_gflop(setup, seen_tokens, decoding=False) / self._tflops)
        shared_ms = scale * self._shared_ms
        # Under data-parallel attention one GPU does a prompt's own part, while the others read other prompts.
        alone_ms = shared_ms + own_ms / layout.attention_width
        work_ms = shared_ms + own_ms / layout.tensor_parallel
        if layout.phase == "prefill":  # prompts are read in full batches, which share their launches
            busy_ms = work_ms * fit.split_prefill_factor
        else:
            work_ms += fit.dp_attention_stall_share * (alone_ms - work_ms)
            # The prompt rides on a decode step, which would have waited for the weights anyway.
            work_ms = hypot(work_ms, self._hidden_ms) - self._hidden_ms
            busy_ms = hypot(work_ms, fit.exposed_launch_share * self._launch_ms / layout.attention_groups)
        alone_ms = self._overhead_ms + hypot(alone_ms, self._launch_ms)
        return Prefill(self._slowdown * alone_ms, self._slowdown * busy_ms)
