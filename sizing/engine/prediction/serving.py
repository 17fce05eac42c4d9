"""One replica of a generative model: what it holds, and how fast it answers."""

from functools import lru_cache
from typing import NamedTuple

from sizing.engine.catalog.parts import Gpu
from sizing.engine.models.cache import cache_on_gpu
from sizing.engine.models.shape import AiModel
from sizing.engine.models.weights import weigh
from sizing.engine.prediction.constants import PredictionConstants
from sizing.engine.prediction.coverage import serving_gaps
from sizing.engine.prediction.hardware import capacity_gb
from sizing.engine.prediction.memory import MemoryUse, engine_overhead_gb
from sizing.engine.prediction.speed import Setup, Speed
from sizing.engine.values import KvPrecision, Precision, Software

WIDTHS = (1, 2, 4, 8)
_ENGINE_BATCH = 1024  # the most requests that engines run at once


class Point(NamedTuple):
    """Mean latencies, and the output of the whole replica."""

    ttft_ms: float
    itl_ms: float
    output_tokens_per_s: float


def splits_evenly(model: AiModel, width: int) -> bool:
    """The width must divide the heads; KV heads must divide it or be divided by it."""
    return _splits(width, *_heads(model))


def usable_widths(model: AiModel) -> tuple[int, ...]:
    return _widths(*_heads(model))


def _heads(model: AiModel) -> tuple[int, ...]:
    kv_heads = () if model.mla_latent_dim else (model.kv_heads, model.sliding_kv_heads or 1)
    return model.attention_heads, *kv_heads


def _splits(width: int, heads: int, *kv_heads: int) -> bool:
    return heads % width == 0 and all(each % width == 0 or width % each == 0 for each in kv_heads)


@lru_cache(maxsize=256)
def _widths(*heads: int) -> tuple[int, ...]:
    return tuple(width for width in WIDTHS if _splits(width, *heads))


class Replica:
    """Sets up once, so that a search can ask for many batch sizes. All figures are best estimates."""

    def __init__(
        self,
        model: AiModel,
        gpu: Gpu,
        constants: PredictionConstants,
        *,
        precision: Precision,
        kv_precision: KvPrecision,
        software: Software,
        tensor_parallel: int,
        pipeline_stages: int = 1,
        input_tokens: float,
        output_tokens: float,
        memory_utilization: float | None = None,
    ) -> None:
        self._model, self._gpu, self._constants = model, gpu, constants
        self._width, self._stages = tensor_parallel, pipeline_stages
        self._input_tokens, self._output_tokens = input_tokens, max(1, output_tokens)
        tokens, mean_tokens = input_tokens + output_tokens, input_tokens + output_tokens / 2
        weights = weigh(model, precision)
        self.weights_gb = weights.total_gb
        self.kv_gb_per_request = cache_on_gpu(model, kv_precision).kv_bytes(tokens) / 1e9
        self.state_gb_per_request = model.state_mb / 1e3

        self._cache = cache_on_gpu(model, kv_precision, tensor_parallel)
        self._empty = self._memory_when_idle(memory_utilization or constants.memory.utilization)
        self._pool_gb = self._empty.capacity_gb - self._empty.weights_gb - self._empty.overhead_gb
        self._request_gb = self._reserved_gb(tokens)
        self.loads = self._empty.weights_gb < self._empty.capacity_gb
        self.max_requests = max(0, int(self._pool_gb / self._request_gb))
        # Pages are taken as answers grow, so a few more run at once than would fit at full length.
        self._most_running = max(1, self.max_requests * self._request_gb / self._reserved_gb(mean_tokens))
        self.fullest_batch = max(1, min(self.max_requests, _ENGINE_BATCH * pipeline_stages))

        setup = Setup(
            model,
            gpu,
            weights,
            self._cache,
            precision,
            software,
            tensor_parallel,
            input_tokens,
            self._output_tokens,
        )
        self._speed = Speed(setup, constants.serving)
        spread = constants.spread(software)
        self.itl_margin = spread.itl_margin
        self.itl_range = spread.itl_range
        self.ttft_range = spread.ttft_range
        self.throughput_range = spread.throughput_range

    def holds(self, tokens: float) -> bool:
        """Whether one request of this length fits."""
        return self._reserved_gb(tokens) <= self._pool_gb

    def memory(self, batch: float) -> MemoryUse:
        """One GPU, with `batch` requests in the replica. Those that queue take nothing."""
        return self._empty._replace(kv_gb=min(batch, self.max_requests) * self._request_gb)

    def at(self, batch: float) -> Point:
        """With `batch` requests at once. Those that KV memory cannot hold wait for a turn."""
        batch = max(1, batch)
        running = min(batch, self._most_running)
        # Each stage of a pipeline works on its own share of the batch.
        ttft_ms, itl_ms = self._speed.latencies_ms(max(1, running / self._stages))
        if self._stages > 1:
            slowdown = self._constants.assumed.pipeline_slowdown
            ttft_ms, itl_ms = ttft_ms * slowdown, itl_ms * slowdown
        request_ms = ttft_ms + (self._output_tokens - 1) * itl_ms
        waiting_ms = (batch / running - 1) * request_ms
        return Point(ttft_ms + waiting_ms, itl_ms, 1e3 * running * self._output_tokens / request_ms)

    def unmeasured(self, batch: float) -> list[str]:
        return serving_gaps(
            self._model,
            self._gpu,
            self._constants.measured,
            width=self._width,
            stages=self._stages,
            input_tokens=self._input_tokens,
            batch=min(batch, self.max_requests),
        )

    def _memory_when_idle(self, utilization: float) -> MemoryUse:
        memory, gpus = self._constants.memory, self._width * self._stages
        whole_gb = capacity_gb(self._gpu, memory)
        engine_gb = engine_overhead_gb(self._model, self._gpu, gpus, memory)
        return MemoryUse(
            weights_gb=self.weights_gb * memory.weight_padding / gpus,
            overhead_gb=engine_gb + whole_gb * (1 - utilization),
            kv_gb=0.0,
            capacity_gb=whole_gb,
        )

    def _reserved_gb(self, tokens: float) -> float:
        """On one GPU. A sliding layer is given room for its window and one batch of prefill."""
        reserved = self._cache.request_bytes(tokens, self._constants.memory.batched_tokens)
        return max(reserved, 1.0) / self._stages / 1e9
