"""What one request keeps in GPU memory: its KV cache, and the state of recurrent layers."""

from functools import lru_cache

from sizing.engine.common.records import record
from sizing.engine.models.shape import AiModel
from sizing.engine.values import KvPrecision

_VALUE_BYTES = {"fp32": 4.0, "fp8": 1.0, "int8": 1.0, "fp4": 0.5, "int4": 0.5}


@record
class Cache:
    """One GPU's share. Bytes a token are summed over the layers of each kind."""

    full_bytes_per_token: float
    sliding_bytes_per_token: float
    window_tokens: int
    state_bytes: float

    def kv_bytes(self, tokens: float, spare_window_tokens: int = 0) -> float:
        windowed = min(tokens, self.window_tokens + spare_window_tokens)
        return self.full_bytes_per_token * tokens + self.sliding_bytes_per_token * windowed

    def request_bytes(self, tokens: float, spare_window_tokens: int = 0) -> float:
        return self.kv_bytes(tokens, spare_window_tokens) + self.state_bytes


@lru_cache(maxsize=256)
def cache_on_gpu(model: AiModel, kv_precision: KvPrecision, width: int = 1) -> Cache:
    """The cache on each of `width` GPUs; at width 1, the whole model's.

    Heads are split down to one a GPU and copied from there. A latent is never split.
    """
    if model.is_encoder:
        return Cache(0.0, 0.0, 0, 0.0)
    value_bytes = _VALUE_BYTES.get(kv_precision, 2.0)
    full = model.mla_latent_dim or _head_values(model.kv_heads, model.head_dim, width)
    sliding_latent = model.sliding_latent_dim or model.mla_latent_dim
    sliding = sliding_latent or _head_values(
        model.sliding_kv_heads or model.kv_heads, model.sliding_head_dim or model.head_dim, width
    )
    return Cache(
        full_bytes_per_token=(model.full_layers * full + model.extra_cache_values) * value_bytes,
        sliding_bytes_per_token=model.sliding_layers * sliding * value_bytes,
        window_tokens=model.sliding_window,
        state_bytes=model.state_mb * 1e6 / width,
    )


def _head_values(kv_heads: int, head_dim: int, width: int) -> int:
    return 2 * -(-kv_heads // width) * head_dim
