"""Attention layers: their weights, and what they cache."""

from dataclasses import dataclass, field

from sizing.engine.models.config.errors import ConfigError
from sizing.engine.models.config.keys import Keys, whole
from sizing.engine.models.config.layers import HEAD_KEYS, Layers

_KV_HEAD_KEYS = (
    "num_key_value_heads",
    "n_kv_heads",
    "num_kv_heads",
    "n_head_kv",
    "kv_n_heads",
    "multi_query_group_num",
    "num_attention_groups",
)
# Compressed layers up to this ratio overlap their blocks, and pick among them with an index.
_INDEXED_RATIO = 4


@dataclass(frozen=True)
class Attention:
    params: int
    shape: dict[str, int] = field(default_factory=dict)  # fields of AiModel


def read_attention(keys: Keys, hidden: int, layers: Layers) -> Attention:
    if not layers.full + layers.sliding:
        heads = keys.count(*HEAD_KEYS) or 8
        return Attention(0, {"attention_heads": heads, "kv_heads": heads, "head_dim": hidden // heads or 1})
    heads = keys.required("the number of attention heads", *HEAD_KEYS)
    kv_heads = _kv_heads(keys, heads)
    head_dim = keys.count("head_dim", "kv_channels", "attention_head_dim") or hidden // heads
    if not head_dim:
        raise ConfigError("The config has more attention heads than its hidden size.")
    if keys.count("kv_lora_rank"):
        return _latent(keys, hidden, layers, heads)
    if keys.items("compress_ratios"):
        return _compressed(keys, hidden, layers, heads, head_dim)
    return _grouped(keys, hidden, layers, heads, kv_heads, head_dim)


def _kv_heads(keys: Keys, heads: int) -> int:
    stated = keys.count(*_KV_HEAD_KEYS)
    if keys.flag("multi_query") and not keys.flag("new_decoder_architecture"):
        return 1
    if stated > heads:
        raise ConfigError(f"The config has more KV heads ({stated}) than attention heads ({heads}).")
    return stated or heads


def _grouped(keys: Keys, hidden: int, layers: Layers, heads: int, kv_heads: int, head_dim: int) -> Attention:
    """MHA, GQA and MQA. Full layers may have heads of their own size."""
    full_kv_heads = keys.count("num_global_key_value_heads") or kv_heads
    full_head_dim = keys.count("global_head_dim") or head_dim
    # Hybrids with gated delta-net layers gate their attention too.
    gated = keys.flag("attn_output_gate", default=keys.has("linear_num_value_heads"))
    query_matrices = 3 if gated else 2
    full_kv_matrices = 1 if keys.flag("attention_k_eq_v") else 2
    full = full_head_dim * (query_matrices * heads + full_kv_matrices * full_kv_heads)
    sliding = head_dim * (query_matrices * heads + 2 * kv_heads)
    shape = {"attention_heads": heads, "kv_heads": full_kv_heads, "head_dim": full_head_dim}
    if (full_kv_heads, full_head_dim) != (kv_heads, head_dim):
        shape |= {"sliding_kv_heads": kv_heads, "sliding_head_dim": head_dim}
    return Attention(hidden * (layers.full * full + layers.sliding * sliding), shape)


def _latent(keys: Keys, hidden: int, layers: Layers, heads: int) -> Attention:
    """MLA: one latent and one rotary key are cached a token, whatever the number of heads."""
    rank, rotary = keys.count("kv_lora_rank"), keys.count("qk_rope_head_dim")
    plain = keys.count("qk_nope_head_dim") or hidden // heads
    value = keys.count("v_head_dim") or plain
    query_rank, query_width = keys.count("q_lora_rank"), heads * (plain + rotary)
    query = query_rank * (hidden + query_width) if query_rank else hidden * query_width
    key_value = hidden * (rank + rotary) + rank * heads * (plain + value)
    output = heads * value * hidden * (2 if keys.flag("mla_use_output_gate") else 1)
    attending = layers.full + layers.sliding
    indexed = _indexed_layers(keys, attending)
    return Attention(
        attending * (query + key_value + output) + indexed * _indexer_params(keys, hidden),
        {
            "attention_heads": heads,
            "kv_heads": heads,
            "head_dim": plain + rotary,
            "mla_latent_dim": rank + rotary,
            "extra_cache_values": indexed * keys.count("index_head_dim"),
        },
    )


def _indexed_layers(keys: Keys, attending: int) -> int:
    if not keys.count("index_head_dim"):
        return 0
    if kinds := keys.items("indexer_types"):
        keys.assume(
            "Its sparse-attention index is cached only on layers that have their own indexer; "
            "an engine that keeps one on every layer needs more."
        )
        return sum(kind != "shared" for kind in kinds[:attending])
    return attending


def _indexer_params(keys: Keys, hidden: int) -> int:
    heads, width = keys.count("index_n_heads"), keys.count("index_head_dim")
    return (keys.count("q_lora_rank") or hidden) * heads * width + hidden * (width + heads)


def _compressed(keys: Keys, hidden: int, layers: Layers, heads: int, head_dim: int) -> Attention:
    """A window of single vectors that serve as key and value, and one more for each block before it."""
    keys.assume(
        "Its compressed attention is sized at the ideal cache; serving engines have needed many "
        "times as much."
    )
    ratios = [whole("compress_ratios", ratio) for ratio in keys.items("compress_ratios")[: layers.total]]
    index_dim, width = keys.count("index_head_dim"), heads * head_dim
    query_rank, output_rank = keys.count("q_lora_rank"), keys.count("o_lora_rank")
    query = query_rank * (hidden + width) if query_rank else hidden * width
    output = output_rank * (width + keys.count("o_groups", default=1) * hidden) or width * hidden
    params, cached = layers.total * (query + hidden * head_dim + output), 0.0
    for ratio in filter(None, ratios):
        if ratio <= _INDEXED_RATIO:
            params += 4 * hidden * (head_dim + index_dim) + _indexer_params(keys, hidden)
            cached += (head_dim + index_dim) / ratio
        else:
            params += 2 * hidden * head_dim
            cached += head_dim / ratio
    return Attention(
        params,
        {
            "attention_heads": heads,
            "kv_heads": 1,
            "head_dim": head_dim,
            "mla_latent_dim": head_dim,
            "extra_cache_values": round(cached),
        },
    )
