"""The shape to assume when only a model's size is known."""

import math
from functools import lru_cache

from sizing.engine.common.words import parameters
from sizing.engine.models.shape import AiModel

_HEAD_DIM = 128
_KV_HEADS = 8
_VOCAB = 128_256
_MAX_CONTEXT = 131_072
_EXPERTS_PER_TOKEN = 8
# In published mixtures, routed experts are about 55% of what a token uses.
_ROUTED_SHARE_OF_ACTIVE = 0.55


@lru_cache(maxsize=256)
def typical_model(params_b: float, active_params_b: float | None = None) -> AiModel:
    """A grouped-query transformer of this size, a mixture when fewer parameters are active.

    The trends pass through the Llama 3 family: 32 layers of 4,096 at 8B, 80 of 8,192 at 70B.
    """
    active_b = min(active_params_b or params_b, params_b)
    mixture = active_b < 0.95 * params_b
    layers = _layers(active_b, mixture)
    hidden_size = _hidden_size(active_b, layers)
    heads = max(2, hidden_size // _HEAD_DIM)
    experts, expert_width = _experts(params_b, active_b, layers, hidden_size) if mixture else (0, 0)
    return AiModel(
        slug="typical",
        name=f"A typical {parameters(params_b)} model"
        + (f" ({parameters(active_b)} active)" if mixture else ""),
        params_b=params_b,
        active_params_b=active_b,
        layers=layers,
        full_attention_layers=layers,
        hidden_size=hidden_size,
        attention_heads=heads,
        kv_heads=min(_KV_HEADS, heads),
        head_dim=_HEAD_DIM,
        vocab=_VOCAB if active_b >= 0.5 else 32_000,
        tied_embeddings=params_b < 5,
        max_context=_MAX_CONTEXT,
        experts=experts,
        experts_per_token=_EXPERTS_PER_TOKEN if mixture else 0,
        expert_width=expert_width,
    )


def _layers(active_b: float, mixture: bool) -> int:
    if mixture:
        return max(4, min(96, round(34 * math.pow(active_b, 0.2))))
    if active_b <= 70:
        return max(2, round(32 * math.pow(active_b / 8, 0.25 if active_b <= 8 else 0.422)))
    return min(256, round(80 * math.pow(active_b / 70, 0.259)))


def _hidden_size(active_b: float, layers: int) -> int:
    """A layer holds about 12.5 x hidden^2 weights. Whole eights of heads suit every width."""
    exact = math.sqrt(active_b * 1e9 / (12.5 * layers))
    if exact < 768:
        return 512 if exact > 384 else 256
    return 1024 * round(exact / 1024)


def _experts(params_b: float, active_b: float, layers: int, hidden_size: int) -> tuple[int, int]:
    one_expert_b = _ROUTED_SHARE_OF_ACTIVE * active_b / _EXPERTS_PER_TOKEN
    idle = max(1, round((params_b - active_b) / one_expert_b))
    width = round(one_expert_b * 1e9 / (3 * hidden_size * layers))
    return min(2**20, _EXPERTS_PER_TOKEN + idle), max(64, width)
