"""Reads every layer, and sums them up as the flat shape that the engine sizes."""

from collections import Counter
from functools import cache
from statistics import mode
from typing import Any, NamedTuple

from sizing.engine.models.config.attention import HEAD_KEYS, Attention, read_attention, sparse_shape
from sizing.engine.models.config.feed_forward import Mixture, is_gated, read_dense, read_mixture
from sizing.engine.models.config.keys import Keys
from sizing.engine.models.config.layers import Layer, read_layers
from sizing.engine.models.config.modules import Module, matrices
from sizing.engine.models.config.recurrent import STATE_BYTES, read_recurrent


class Block(NamedTuple):
    """One layer, read."""

    modules: list[Module]
    attention: Attention | None
    caches: bool
    state_values: int
    mixture: Mixture | None


def read_stack(keys: Keys, hidden: int) -> list[Block]:
    @cache
    def read(layer: Layer) -> Block:
        return _block(keys.overridden(dict(layer.overrides)), hidden, layer)

    return [read(layer) for layer in read_layers(keys)]


def _block(keys: Keys, hidden: int, layer: Layer) -> Block:
    attention = read_attention(keys, hidden, layer) if layer.attends else None
    recurrent = read_recurrent(keys, hidden) if layer.recurrent else None
    mixture = read_mixture(keys, hidden) if layer.experts else None
    modules = [module for part in (attention, recurrent, mixture) if part for module in part.modules]
    if layer.dense:
        modules += read_dense(keys, hidden, layer)
    # Ungated models have biases too. These come to over 1% only in the smallest.
    vectors = 2 if is_gated(keys) else 13
    modules += matrices("other", norms=hidden * vectors, linear=hidden**2 * keys.count("linear_stand_ins"))
    streams = keys.count("hc_count") * keys.count("hc_lowrank")
    modules += matrices("other", hyper_connections=4 * hidden * streams)
    caches = layer.attends and not layer.shares_cache
    return Block(modules, attention, caches, recurrent.state_values if recurrent else 0, mixture)


def stack_shape(keys: Keys, hidden: int, blocks: list[Block]) -> dict[str, Any]:
    """Fields of AiModel."""
    caching = [block.attention for block in blocks if block.attention and block.caches]
    full = [layer for layer in caching if not layer.window]
    sliding = [layer for layer in caching if layer.window]
    if len({layer.window for layer in sliding}) > 1:
        keys.assume("Its sliding layers have different windows; the longest was used for all.")
    mixtures = [block.mixture[1:] for block in blocks if block.mixture]
    experts, experts_per_token, expert_width = mode(mixtures or [(0, 0, 0)])
    return {
        "layers": len(blocks),
        "full_attention_layers": len(full),
        "sliding_layers": len(sliding),
        "sliding_window": max((layer.window for layer in sliding), default=0),
        "linear_layers": sum(block.state_values > 0 for block in blocks),
        "cacheless_layers": sum(not (block.caches or block.state_values) for block in blocks),
        "state_mb": sum(block.state_values for block in blocks) * STATE_BYTES / 1e6,
        "extra_cache_values": round(sum(layer.extra_values for layer in caching)),
        "experts": experts,
        "experts_per_token": experts_per_token,
        "expert_width": expert_width,
        **(sparse_shape(keys) if any(layer.extra_values for layer in caching) else {}),
        **_heads(keys, hidden, full, sliding),
    }


def _heads(keys: Keys, hidden: int, full: list[Attention], sliding: list[Attention]) -> dict[str, int]:
    if not full + sliding:
        heads = keys.count(*HEAD_KEYS) or 8
        return {"attention_heads": heads, "kv_heads": heads, "head_dim": hidden // heads or 1}
    heads, kv_heads, head_dim, latent = usual = _typical(full or sliding)
    shape = {"attention_heads": heads, "kv_heads": kv_heads, "head_dim": head_dim, "mla_latent_dim": latent}
    _, kv_heads, head_dim, sliding_latent = other = _typical(sliding or full)
    if other[1:] == usual[1:]:
        return shape
    if latent or sliding_latent:
        return shape | {"sliding_latent_dim": sliding_latent or 2 * kv_heads * head_dim}
    return shape | {"sliding_kv_heads": kv_heads, "sliding_head_dim": head_dim}


def _typical(layers: list[Attention]) -> tuple[int, int, int, int]:
    """The commonest heads and KV heads, at the head or latent width that keeps the cache's total."""
    heads, kv_heads = Counter((layer.heads, layer.kv_heads) for layer in layers).most_common(1)[0][0]
    head_dim = sum(layer.kv_heads * layer.head_dim for layer in layers) / kv_heads / len(layers)
    return heads, kv_heads, round(head_dim) or 1, round(sum(layer.latent for layer in layers) / len(layers))
