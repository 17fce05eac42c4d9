"""How many layers there are of each kind."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from sizing.engine.models.config.errors import ConfigError
from sizing.engine.models.config.keys import Keys, shown
from sizing.engine.models.shape import MAX_LAYERS

LAYER_KEYS = ("num_hidden_layers", "n_layers", "n_layer", "num_layers")
HEAD_KEYS = ("num_attention_heads", "n_heads", "n_head", "num_heads")
STATE_KEYS = ("ssm_state_size", "mamba_d_state", "state_size", "d_state", "mamba_state_dim")
_KINDS = {
    "full": ("full_attention", "attention", "global", "global_attention", "*", "g"),
    "sliding": ("sliding_attention", "chunked_attention", "local", "local_attention", "l"),
    "recurrent": ("linear_attention", "mamba", "mamba2", "conv", "m"),
    "mlp": ("mlp", "-"),
    "moe": ("moe", "e"),
}
_KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words}


@dataclass(frozen=True)
class Layers:
    total: int
    full: int
    sliding: int
    recurrent: int
    window: int
    # Set where feed-forward blocks are layers of their own, and not half of every layer.
    dense_blocks: int | None = None
    expert_blocks: int | None = None


def read_layers(keys: Keys) -> Layers:
    listed = _listed_kinds(keys)
    total = (
        len(listed)
        if listed and not keys.has(*LAYER_KEYS)
        else keys.required("the number of layers", *LAYER_KEYS)
    )
    if total > MAX_LAYERS:
        raise ConfigError(f"The config has {total:,} layers; the most that can be sized is {MAX_LAYERS:,}.")
    if listed and len(listed) < total:
        raise ConfigError(f"The config has {total} layers, but lists the kinds of only {len(listed)}.")
    window = _window(keys)
    kinds = Counter(listed[:total]) if listed else _implied_kinds(keys, total, window)
    if not window:
        kinds["full"] += kinds.pop("sliding", 0)
    separate = bool(kinds["mlp"] or kinds["moe"])
    return Layers(
        total=total,
        full=kinds["full"],
        sliding=kinds["sliding"],
        recurrent=kinds["recurrent"],
        window=window if kinds["sliding"] else 0,
        dense_blocks=kinds["mlp"] if separate else None,
        expert_blocks=kinds["moe"] if separate else None,
    )


def _window(keys: Keys) -> int:
    window = keys.count("sliding_window", "sliding_window_size", "attention_chunk_size")
    return window if keys.flag("use_sliding_window", default=True) else 0


def _listed_kinds(keys: Keys) -> list[str]:
    words: list[Any] = keys.items("layer_types", "layers_block_type")
    words = words or list(keys.word("hybrid_override_pattern"))
    if flags := keys.items("attn_type_list"):
        words = words or ["attention" if flag else "linear_attention" for flag in flags]
    return [_kind(keys, word) for word in words]


def _kind(keys: Keys, word: object) -> str:
    kind = _KIND_OF.get(word.lower()) if isinstance(word, str) else None
    if kind is None:
        keys.assume(f"Layers of the unknown kind “{shown(word, 40)}” were sized as full attention.")
    return kind or "full"


def _implied_kinds(keys: Keys, total: int, window: int) -> Counter[str]:
    attending = _hybrid_attention_layers(keys, total)
    if attending is not None:
        return Counter(full=attending, recurrent=total - attending)
    if keys.has(*STATE_KEYS):
        # With no pattern, every layer runs Mamba: beside attention if there are heads, or alone.
        beside = keys.has("num_attention_heads")
        return Counter(full=total if beside else 0, recurrent=total)
    full = _unwindowed_layers(keys, total) if window else total
    return Counter(full=full, sliding=total - full)


def _hybrid_attention_layers(keys: Keys, total: int) -> int | None:
    listed = keys.section("linear_attn_config").items("full_attn_layers")
    if listed := listed or keys.items("attn_layer_indices", "full_attn_idxs"):
        return min(total, len(listed))
    if period := keys.count("attn_layer_period"):
        return len(range(keys.count("attn_layer_offset"), total, period))
    if interval := keys.count("full_attention_interval"):
        return total // interval
    return None


def _unwindowed_layers(keys: Keys, total: int) -> int:
    if pattern := keys.word("sliding_window_pattern"):
        return sum(pattern[index % len(pattern)] == "g" for index in range(total))
    if period := keys.count("_sliding_window_pattern", "sliding_window_pattern"):
        return total // period
    if keys.has("attention_chunk_size") and not keys.has("sliding_window"):
        # Layers without rotary positions see the whole context.
        if uses_rope := keys.items("no_rope_layers"):
            return uses_rope[:total].count(0)
        return total // (keys.count("no_rope_layer_interval", "nope_layer_interval") or 4)
    return min(total, keys.count("max_window_layers"))
