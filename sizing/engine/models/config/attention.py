"""One attention layer: its weights, and what it caches."""

from typing import NamedTuple

from sizing.engine.models.config.errors import ConfigError
from sizing.engine.models.config.keys import Keys
from sizing.engine.models.config.layers import Layer, window_tokens
from sizing.engine.models.config.modules import Module, matrices

HEAD_KEYS = ("num_attention_heads", "n_heads", "n_head", "num_heads", "attention_heads")
_KV_HEAD_KEYS = (
    "num_key_value_heads",
    "n_kv_heads",
    "num_kv_heads",
    "n_head_kv",
    "kv_n_heads",
    "multi_query_group_num",
    "num_attention_groups",
)
_GATE_KEYS = ("attn_output_gate", "attention_output_gate", "mla_use_output_gate", "use_attention_gate")
_INDEX_HEAD_KEYS = ("index_n_heads", "indexer_n_heads", "sparse_num_index_heads")
# Compressed layers up to this ratio overlap their blocks, and pick among them with an index.
_INDEXED_RATIO = 4


class Attention(NamedTuple):
    modules: list[Module]
    heads: int
    kv_heads: int
    head_dim: float  # the mean of a key's width and a value's
    latent: int = 0  # cached in place of keys and values
    extra_values: float = 0  # of an index or of compressed blocks, a token
    window: int = 0


def read_attention(keys: Keys, hidden: int, layer: Layer) -> Attention:
    heads = keys.required("the number of attention heads", *HEAD_KEYS)
    head_dim = keys.count("head_dim", "kv_channels", "attention_head_dim") or hidden // heads
    if not head_dim:
        raise ConfigError("The config has more attention heads than its hidden size.")
    if keys.count("kv_lora_rank"):
        found = _latent(keys, hidden, heads)
    elif keys.has("compress_ratio", "compress_rates"):
        found = _compressed(keys, hidden, heads, head_dim)
    else:
        found = _grouped(keys, hidden, layer, heads, head_dim)
    if layer.indexed and not layer.shares_cache:
        modules, values = _index(keys, hidden)
        found = found._replace(modules=found.modules + modules, extra_values=values)
    return found._replace(window=window_tokens(keys) if layer.slides else 0)


def _kv_heads(keys: Keys, heads: int) -> int:
    stated = keys.count(*_KV_HEAD_KEYS)
    if keys.flag("multi_query") and not keys.flag("new_decoder_architecture"):
        return 1
    if stated > heads:
        raise ConfigError(f"The config has more KV heads ({stated}) than attention heads ({heads}).")
    return stated or heads


def _grouped(keys: Keys, hidden: int, layer: Layer, heads: int, head_dim: int) -> Attention:
    """MHA, GQA and MQA."""
    kv_heads, value_dim = _kv_heads(keys, heads), keys.count("v_head_dim") or head_dim
    gate = heads * value_dim if keys.flag(*_GATE_KEYS, default=keys.has("linear_num_value_heads")) else 0
    own_heads = 0 if layer.shares_cache else kv_heads
    keys_are_values = keys.flag("attention_k_eq_v") and not layer.slides
    modules = matrices(
        "attention",
        q_proj=hidden * (heads * head_dim + gate),
        k_proj=hidden * own_heads * head_dim,
        v_proj=0 if keys_are_values else hidden * own_heads * value_dim,
        o_proj=hidden * heads * value_dim,
    )
    return Attention(modules, heads, kv_heads, (head_dim + value_dim) / 2)


def _latent(keys: Keys, hidden: int, heads: int) -> Attention:
    """MLA: one latent and one rotary key are cached a token, whatever the number of heads."""
    rank, rotary = keys.count("kv_lora_rank"), keys.count("qk_rope_head_dim")
    plain = keys.count("qk_nope_head_dim") or hidden // heads
    value = keys.count("v_head_dim") or hidden // heads
    modules = _queries(keys, hidden, heads * (plain + rotary)) + matrices(
        "attention",
        kv_a_proj_with_mqa=hidden * (rank + rotary),
        kv_b_proj=rank * heads * (plain + value),
        g_proj=hidden * heads * value * keys.flag(*_GATE_KEYS),
        o_proj=hidden * heads * value,
    )
    return Attention(modules, heads, heads, plain + rotary, latent=rank + rotary)


def _queries(keys: Keys, hidden: int, width: int) -> list[Module]:
    if rank := keys.count("q_lora_rank"):
        return matrices("attention", q_a_proj=hidden * rank, q_b_proj=rank * width)
    return matrices("attention", q_proj=hidden * width)


def _index(keys: Keys, hidden: int) -> tuple[list[Module], float]:
    """The weights that choose which tokens to attend to, and the values that they cache a token."""
    width = keys.count("index_head_dim", "indexer_head_dim", "sparse_index_dim")
    heads = keys.count(*_INDEX_HEAD_KEYS)
    keys_width = width * (keys.count("indexer_kv_heads") or 1)
    params = (keys.count("q_lora_rank") or hidden) * heads * width + hidden * (keys_width + heads)
    pooled_tokens = keys.count("indexer_compress_ratio", "index_kpool") or 1
    return matrices("attention", indexer=params if width else 0), keys_width / pooled_tokens


def sparse_shape(keys: Keys) -> dict[str, int]:
    """Fields of AiModel, for a model that has an index."""
    blocks = keys.count("index_topk_blocks", "sparse_topk_blocks")
    by_blocks = blocks * keys.count("index_block_size", "sparse_block_size")
    selected = keys.count("index_topk", "indexer_budget") or by_blocks
    return {"selected_tokens": selected, "index_heads": keys.count(*_INDEX_HEAD_KEYS)}


def _compressed(keys: Keys, hidden: int, heads: int, head_dim: int) -> Attention:
    """A window of single vectors that serve as key and value, and one more for each block before it."""
    keys.assume(
        "Its compressed attention is sized at the ideal cache; serving engines have needed many "
        "times as much."
    )
    ratio, width, rank = keys.count("compress_ratio"), heads * head_dim, keys.count("o_lora_rank")
    output = rank * (width + keys.count("o_groups", default=1) * hidden) or width * hidden
    modules = _queries(keys, hidden, width) + matrices("attention", kv_proj=hidden * head_dim, o_proj=output)
    cached = float(head_dim if ratio else 0)
    compressor = 2 * hidden * head_dim if ratio else 0
    if 0 < ratio <= _INDEXED_RATIO:
        indexer, index_values = _index(keys, hidden)
        modules += indexer
        cached += index_values
        compressor = round(4 * hidden * cached)
    modules += matrices("attention", compressor=compressor)
    return Attention(modules, heads, 1, head_dim, latent=head_dim, extra_values=cached / (ratio or 1))
