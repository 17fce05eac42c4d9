"""One replica of a generative model: what it holds, and what its two phases take."""

from sizing.engine.common.records import lazy
from sizing.engine.models.cache import cache_on_gpu
from sizing.engine.models.weights import weigh
from sizing.engine.prediction.arithmetic import Matrices, matrices_ms
from sizing.engine.prediction.constants import PredictionConstants
from sizing.engine.prediction.coverage import serving_gaps
from sizing.engine.prediction.decode import Decode
from sizing.engine.prediction.hardware import GB_PER_GIB, capacity_gb
from sizing.engine.prediction.links import NETWORK_GB_S, exchange_buffers_gb
from sizing.engine.prediction.memory import MemoryUse, engine_overhead_gb
from sizing.engine.prediction.prefill import Prefill, Reading
from sizing.engine.prediction.setup import Setup

# The most requests that one scheduler runs at once. Stock vLLM takes fewer on a small card.
_ENGINE_BATCH = 1024
_SMALL_CARD_BATCH = 256
_SMALL_CARD_GIB = 70


class Replica:
    """Sets up once, so that a search can ask for many loads. All figures are best estimates."""

    def __init__(self, setup: Setup, constants: PredictionConstants) -> None:
        self.setup, self.layout, self.constants = setup, setup.layout, constants
        model, layout = setup.model, setup.layout
        self.output_tokens = max(1, setup.output_tokens)
        self.spread = constants.spread(setup.software)
        self._weights = weigh(model, setup.precision)
        self._cache = cache_on_gpu(model, setup.kv_precision, layout.attention_width)
        self._empty = self._memory_when_idle(setup.memory_utilization or constants.memory.utilization)
        self._pool_gb = self._empty.capacity_gb - self._empty.weights_gb - self._empty.overhead_gb
        self.weights_gb = self._weights.total_gb
        self.loads = self._empty.weights_gb < self._empty.capacity_gb

        self._request_gb = self._reserved_gb(setup.input_tokens + setup.output_tokens)
        self.max_requests = max(0, int(self._pool_gb / self._request_gb)) * layout.attention_groups
        small = setup.is_stock and self._empty.capacity_gb < _SMALL_CARD_GIB * GB_PER_GIB
        schedulers = layout.attention_groups * layout.pipeline_stages
        engine_batch = (_SMALL_CARD_BATCH if small else _ENGINE_BATCH) * schedulers
        self.fullest_batch = max(1, min(self.max_requests, engine_batch))
        # Pages are taken as answers grow, so a few more run at once than would fit at full length.
        growth = self._request_gb / self._reserved_gb(setup.input_tokens + setup.output_tokens / 2)
        self.most_running = max(1, min(self.max_requests * growth, engine_batch))
        self.slowdown = constants.assumed.pipeline_slowdown if layout.pipeline_stages > 1 else 1.0

    @lazy
    def kv_gb_per_request(self) -> float:
        """The whole model's ideal cache."""
        setup = self.setup
        return (
            cache_on_gpu(setup.model, setup.kv_precision).kv_bytes(setup.input_tokens + setup.output_tokens)
            / 1e9
        )

    @lazy
    def prefill(self) -> Prefill:
        """Of the usual prompt, with its cached share."""
        return self.prefill_with(self.setup.cached_share)

    def prefill_with(self, cached_share: float) -> Prefill:
        """The stages of a pipeline read different prompts at once."""
        read = self._reading.prefill(cached_share)
        alone_ms, busy_ms = read.alone_ms, read.busy_ms
        if self.layout.phase == "prefill":
            sending_ms = 1e3 * self.kv_gb_per_request / (NETWORK_GB_S * self.layout.attention_width)
            alone_ms += self.constants.serving.handoff_ms + sending_ms
        return Prefill(alone_ms * self.slowdown, busy_ms * self.slowdown / self.layout.pipeline_stages)

    def token_ms(self, batch: float) -> float:
        """Between tokens, prompts apart. Each stage of a pipeline works on its own share of the batch."""
        return self._decode.token_ms(max(1, batch / self.layout.pipeline_stages)) * self.slowdown

    def holds(self, tokens: float) -> bool:
        """Whether one request of this length fits."""
        return self._reserved_gb(tokens) <= self._pool_gb

    def memory(self, batch: float) -> MemoryUse:
        """The mean GPU, with `batch` requests in the replica. Those that queue take nothing."""
        held = min(batch, self.max_requests) / self.layout.attention_groups
        empty = self._empty
        return MemoryUse(empty.weights_gb, empty.overhead_gb, held * self._request_gb, empty.capacity_gb)

    def unmeasured(self, batch: float) -> list[str]:
        return serving_gaps(self.setup, self.constants.measured, min(batch, self.max_requests))

    @lazy
    def _decode(self) -> Decode:
        return Decode(self.setup, self._weights, self._cache, self._matrices, self.constants.serving)

    @lazy
    def _reading(self) -> Reading:
        return Reading(self.setup, self._weights, self._matrices, self.constants.serving)

    @lazy
    def _matrices(self) -> Matrices:
        return matrices_ms(self.setup, self._weights, self.constants.serving)

    def _memory_when_idle(self, utilization: float) -> MemoryUse:
        memory, layout, gpu = self.constants.memory, self.layout, self.setup.gpu
        whole_gb = capacity_gb(gpu, memory)
        # Each attention group has its own copy of everything but the routed experts.
        copies_gb = (layout.attention_groups - 1) * (self._weights.total_gb - self._weights.experts_gb)
        weights_gb = (self._weights.total_gb + copies_gb) * memory.weight_padding / layout.gpus
        engine_gb = engine_overhead_gb(self.setup.model, gpu, layout.gpus, memory) + exchange_buffers_gb(
            self.setup
        )
        return MemoryUse(weights_gb, engine_gb + whole_gb * (1 - utilization), 0.0, whole_gb)

    def _reserved_gb(self, tokens: float) -> float:
        """On one GPU. A sliding layer is given room for its window and one batch of prefill."""
        reserved = self._cache.request_bytes(tokens, self.constants.memory.batched_tokens)
        return max(reserved, 1.0) / self.layout.pipeline_stages / 1e9
