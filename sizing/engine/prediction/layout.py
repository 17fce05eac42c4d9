"""One way to run a model on some GPUs."""

from functools import lru_cache
from typing import Literal

from sizing.engine.common.records import lazy, record
from sizing.engine.models.shape import AiModel

WIDTHS = (1, 2, 4, 8)
Phase = Literal["both", "prefill", "decode"]


@record
class Layout:
    """How one replica, a whole copy of the model, lies on its GPUs."""

    tensor_parallel: int = 1  # GPUs that share each layer
    pipeline_stages: int = 1
    expert_parallel: int = 1  # groups of those GPUs, each holding whole experts of its own
    dp_attention: bool = False  # each GPU holds all the attention weights, and only its own requests' cache
    phase: Phase = "both"  # with the phases split, a replica only reads prompts or only writes answers

    @lazy
    def gpus(self) -> int:
        return self.tensor_parallel * self.pipeline_stages

    @lazy
    def attention_width(self) -> int:
        """The GPUs that share one request's attention and cache."""
        return 1 if self.dp_attention else self.tensor_parallel

    @lazy
    def attention_groups(self) -> int:
        """Each has requests, a cache and a scheduler of its own."""
        return self.tensor_parallel if self.dp_attention else 1


def heads_split(model: AiModel, width: int) -> bool:
    """The width must divide the heads; KV heads must divide it or be divided by it."""
    return _splits(width, *_heads(model))


def usable_widths(model: AiModel) -> tuple[int, ...]:
    """The tensor-parallel widths inside one server."""
    return _widths(*_heads(model))


def _heads(model: AiModel) -> tuple[int, ...]:
    kv_heads = () if model.mla_latent_dim else (model.kv_heads, model.sliding_kv_heads or 1)
    return model.attention_heads, *kv_heads


def _splits(width: int, heads: int, *kv_heads: int) -> bool:
    return heads % width == 0 and all(each % width == 0 or width % each == 0 for each in kv_heads)


@lru_cache(maxsize=256)
def _widths(*heads: int) -> tuple[int, ...]:
    return tuple(width for width in WIDTHS if _splits(width, *heads))
