"""A model as a list of layers: what each holds, and the keys that it has values of its own for."""

import re
from typing import Any, NamedTuple

from sizing.engine.models.config.errors import ConfigError
from sizing.engine.models.config.keys import Keys, whole
from sizing.engine.models.config.patterns import Kind, expert_layers, layer_kinds, listed_kinds
from sizing.engine.models.shape import MAX_LAYERS

LAYER_KEYS = ("num_hidden_layers", "n_layers", "n_layer", "num_layers")
_WINDOW_KEYS = ("sliding_window", "sliding_window_size", "attention_chunk_size")
# Keys that may hold a list, with a value for each layer.
_LISTED = {
    "num_attention_heads_per_layer": "num_attention_heads",
    "num_key_value_heads_per_layer": "num_key_value_heads",
    "compress_ratios": "compress_ratio",
    **{name: name for name in ("num_attention_heads", "num_key_value_heads", "intermediate_size")},
}
# What sliding layers, and full ones, have of their own.
_OF_SLIDING = {
    "swa_num_attention_heads": "num_attention_heads",
    "num_sliding_attention_heads": "num_attention_heads",
    "swa_num_key_value_heads": "num_key_value_heads",
    "swa_head_dim": "head_dim",
    "swa_v_head_dim": "v_head_dim",
    "swa_kv_lora_rank": "kv_lora_rank",
    "swa_q_lora_rank": "q_lora_rank",
    "swa_qk_nope_head_dim": "qk_nope_head_dim",
    "swa_qk_rope_head_dim": "qk_rope_head_dim",
}
_OF_FULL = {"global_head_dim": "head_dim", "num_global_key_value_heads": "num_key_value_heads"}
_MOST_OVERRIDES = 50


class Layer(NamedTuple):
    """Layers that are equal are read once."""

    attends: bool
    slides: bool
    indexed: bool  # it keeps an index, to choose the tokens that it attends to
    shares_cache: bool  # it reads an earlier layer's cache, and keeps none
    recurrent: bool
    dense: bool
    experts: bool
    overrides: tuple[tuple[str, Any], ...]


def read_layers(keys: Keys) -> list[Layer]:
    total = _total(keys)
    kinds = layer_kinds(keys, total, windowed=bool(window_tokens(keys)))
    sparse = expert_layers(keys, total)
    # Where feed-forward blocks are layers of their own, the other layers have none.
    apart = any(kind in (Kind.DENSE, Kind.EXPERTS) for kind in kinds)
    has_blocks = not apart and keys.flag("feed_forward_blocks", default=True)
    beside = keys.flag("enable_moe_block")
    indexed, sharing = _indexed(keys, kinds), _sharing(keys, total)
    own = _own_values(keys, kinds)
    layers = []
    for index, kind in enumerate(kinds):
        experts = kind is Kind.EXPERTS or (has_blocks and index in sparse)
        dense = kind is Kind.DENSE or (has_blocks and (beside or not experts))
        layers.append(
            Layer(
                attends=kind.attends and not own[index].pop("no_attention", False),
                slides=kind.slides,
                indexed=index in indexed,
                shares_cache=index in sharing,
                recurrent=kind.recurrent,
                dense=dense and not own[index].pop("no_feed_forward", False),
                experts=experts,
                overrides=tuple(own[index].items()),
            )
        )
    if keys.flag("double_layers"):  # two attention and two dense blocks, and one mixture across them
        return [layer._replace(dense=True, experts=first) for layer in layers for first in (True, False)]
    return layers


def window_tokens(keys: Keys) -> int:
    window = keys.count(*_WINDOW_KEYS)
    return window if keys.flag("use_sliding_window", default=True) else 0


def _total(keys: Keys) -> int:
    if keys.flag("double_layers") and not keys.states("num_layers"):
        total = keys.required("the number of layers", *LAYER_KEYS) // 2 or 1
    elif keys.flag("double_layers"):
        total = keys.required("the number of layers", "num_layers")
    else:
        listed = 0 if keys.states(*LAYER_KEYS) else len(listed_kinds(keys))
        total = listed or keys.required("the number of layers", *LAYER_KEYS)
    if total > MAX_LAYERS:
        raise ConfigError(f"The config has {total:,} layers; the most that can be sized is {MAX_LAYERS:,}.")
    return total


def _indexed(keys: Keys, kinds: list[Kind]) -> set[int]:
    """Where no layer is named as indexed, an index's width says that every full layer is."""
    chosen = {index for index, kind in enumerate(kinds) if kind is Kind.INDEXED}
    if flags := keys.items("sparse_attention_freq"):
        chosen = {index for index, flag in enumerate(flags) if flag}
    elif not chosen and keys.has("kv_lora_rank"):
        chosen = {index for index, kind in enumerate(kinds) if kind is Kind.FULL}
    borrowing = _borrowing_an_index(keys, len(kinds))
    if borrowing:
        keys.assume(
            "Its sparse-attention index is cached only on layers that have their own indexer; "
            "an engine that keeps one on every layer needs more."
        )
    return chosen - borrowing


def _borrowing_an_index(keys: Keys, total: int) -> set[int]:
    if listed := keys.items("indexer_types", "index_topk_pattern") or list(keys.word("index_topk_pattern")):
        return {index for index, kind in enumerate(listed) if kind in ("shared", "s")}
    period, offset = keys.count("index_topk_freq") or 1, keys.count("index_skip_topk_offset", default=2)
    return {index for index in range(offset, total) if (index - offset + 1) % period}


def _sharing(keys: Keys, total: int) -> set[int]:
    borrowing = {index for index, source in enumerate(keys.items("kv_source_layers")) if source != index}
    return borrowing | set(range(max(0, total - keys.count("num_kv_shared_layers")), total))


def _own_values(keys: Keys, kinds: list[Kind]) -> list[dict[str, Any]]:
    by_kind = {True: _renamed(keys, _OF_SLIDING), False: _renamed(keys, _OF_FULL)}
    if keys.has("attention_k_eq_v") and not keys.flag("attention_k_eq_v"):  # Gemma 4 ties the two together
        by_kind[False].pop("num_key_value_heads", None)
    by_kind[True] |= _numbers(keys.section("attention_other_setting").values)
    if keys.states("per_layer_config"):  # transformers saves all of the above in it
        by_kind = {True: {}, False: {}}
    if factor := keys.count("sliding_kv_heads_factor"):
        by_kind[True].setdefault("num_key_value_heads", factor * keys.count("num_key_value_heads"))
    own = [dict(by_kind[kind.slides]) for kind in kinds]
    for name, usual in _LISTED.items():
        for values, item in zip(own, keys.items(name), strict=False):
            values[usual] = whole(name, item)
    for values, block in zip(own, keys.items("block_configs"), strict=False):
        values.update(_searched_block(keys, Keys(block if isinstance(block, dict) else {})))
    rates = keys.section("compress_rates")
    by_rate = rates.values and not keys.states("compress_ratios")
    for values, word in zip(own, keys.items("layer_types") if by_rate else [], strict=False):
        values["compress_ratio"] = rates.count(str(word))
    for number, changes in keys.section("per_layer_config").values.items():
        if re.fullmatch("[0-9]{1,4}", number) and int(number) < len(own) and isinstance(changes, dict):
            own[int(number)] |= _numbers(changes)
    return own


def _renamed(keys: Keys, names: dict[str, str]) -> dict[str, Any]:
    return {usual: keys.count(name) for name, usual in names.items() if keys.has(name)}


def _numbers(values: Any) -> dict[str, Any]:
    if len(values) > _MOST_OVERRIDES:
        raise ConfigError(f"A layer has more than {_MOST_OVERRIDES} settings of its own.")
    return {name: value for name, value in values.items() if not isinstance(value, list | dict)}


def _searched_block(keys: Keys, block: Keys) -> dict[str, Any]:
    """A layer that an architecture search has thinned, as in Llama Nemotron."""
    attention, ffn = block.section("attention"), block.section("ffn")
    values: dict[str, Any] = {
        "no_attention": attention.flag("no_op") or attention.flag("replace_with_linear"),
        "no_feed_forward": ffn.flag("no_op") or ffn.flag("replace_with_linear"),
        "linear_stand_ins": attention.flag("replace_with_linear") + ffn.flag("replace_with_linear"),
    }
    if group := attention.count("n_heads_in_group"):
        values["num_key_value_heads"] = keys.count("num_attention_heads") // group
    if width := ffn.count("intermediate_size"):
        values["intermediate_size"] = width
    elif not values["no_feed_forward"] and ffn.has("ffn_mult"):
        width = int(2 * ffn.ratio("ffn_mult", default=1) * keys.count("hidden_size") / 3)
        values["intermediate_size"] = -(-width // 256) * 256
    if attention.has("window_length") or ffn.has("moe") or attention.has("mamba"):
        keys.assume("The windows, experts or Mamba layers in its “block_configs” were left out of its size.")
    return values
