"""The many ways that a config says which layers are of which kind."""

from enum import Enum
from typing import Any

from sizing.engine.models.config.errors import ConfigError
from sizing.engine.models.config.keys import Keys, shown

EXPERTS_KEYS = ("n_routed_experts", "num_local_experts", "num_experts", "moe_num_experts")
STATE_KEYS = ("ssm_state_size", "mamba_d_state", "state_size", "d_state", "mamba_state_dim")
_DENSE_LEAD_KEYS = ("first_k_dense_replace", "num_dense_layers", "num_dense_blocks", "moe_layer_start_index")
_WINDOW_PERIOD_KEYS = (
    "_sliding_window_pattern",
    "sliding_window_pattern",
    "global_attn_every_n_layers",
    "global_attention_every_n_layers",
)


class Kind(Enum):
    """The letters are those of `layer_pattern` in traits.py."""

    FULL = "F"
    SLIDING = "S"
    INDEXED = "I"
    RECURRENT = "R"
    HYBRID = "H"  # attention and a recurrent mixer, side by side
    DENSE = "D"
    EXPERTS = "E"

    @property
    def attends(self) -> bool:
        return self.value in "FSIH"

    @property
    def slides(self) -> bool:
        return self is Kind.SLIDING

    @property
    def recurrent(self) -> bool:
        return self.value in "RH"


_WORDS = {
    Kind.FULL: "full_attention attention global global_attention * g",
    Kind.SLIDING: "sliding_attention chunked_attention local local_attention l "
    "compressed_sparse_attention heavily_compressed_attention",
    Kind.INDEXED: "indexed_attention deepseek_sparse_attention qwen_sparse_attention minimax_m3_sparse",
    Kind.RECURRENT: "linear_attention mamba mamba2 conv m",
    Kind.HYBRID: "hybrid",
    Kind.DENSE: "mlp -",
    Kind.EXPERTS: "moe e",
}
_KIND_OF = {word: kind for kind, words in _WORDS.items() for word in words.split()}


def layer_kinds(keys: Keys, total: int, *, windowed: bool) -> list[Kind]:
    kinds = listed_kinds(keys) or _hybrid_kinds(keys, total) or _window_kinds(keys, total)
    if len(kinds) < total:
        raise ConfigError(f"The config has {total} layers, but lists the kinds of only {len(kinds)}.")
    kinds = [Kind.FULL if kind.slides and not windowed else kind for kind in kinds[:total]]
    return [*kinds[:-1], Kind.FULL] if keys.flag("last_layer_full") else kinds


def listed_kinds(keys: Keys) -> list[Kind]:
    words: list[Any] = list(keys.word("hybrid_override_pattern"))
    slides = keys.items("hybrid_layer_pattern")  # read first, since a re-saved config has both
    words = keys.items("layer_types", "layers_block_type") or words
    if words:
        return [_kind(keys, word) for word in words]
    if flags := keys.items("attn_type_list"):
        return [Kind.FULL if flag else Kind.RECURRENT for flag in flags]
    return [Kind.SLIDING if flag else Kind.FULL for flag in slides]


def _kind(keys: Keys, word: object) -> Kind:
    kind = _KIND_OF.get(word.lower()) if isinstance(word, str) else None
    if kind is None:
        keys.assume(f"Layers of the unknown kind “{shown(word, 40)}” were sized as full attention.")
    return kind or Kind.FULL


def _hybrid_kinds(keys: Keys, total: int) -> list[Kind]:
    """Attention among recurrent layers. Empty if the config names no such layers."""
    attending = {number - 1 for number in keys.section("linear_attn_config").indices("full_attn_layers")}
    attending = attending or keys.indices("attn_layer_indices", "full_attn_idxs")
    if period := keys.count("attn_layer_period"):
        attending = attending or set(range(keys.count("attn_layer_offset"), total, period))
    if period := keys.count("full_attention_interval", "layer_group_size"):
        attending = attending or set(range(period - 1, total, period))
    kind = Kind.INDEXED if "i" in keys.word("layer_pattern") else Kind.FULL
    return [kind if index in attending else Kind.RECURRENT for index in range(total)] if attending else []


def _window_kinds(keys: Keys, total: int) -> list[Kind]:
    if letters := keys.word("sliding_window_pattern"):
        return _repeated("".join("F" if letter == "g" else "S" for letter in letters), total)
    if keys.states(*_WINDOW_PERIOD_KEYS) or not keys.has("layer_pattern"):
        period = 0 if keys.items(*_WINDOW_PERIOD_KEYS) else keys.count(*_WINDOW_PERIOD_KEYS)
        if period:
            return _one_full_in(period, total)
    if "layer_pattern" in keys.defaults:
        return _repeated(keys.defaults["layer_pattern"], total)
    if keys.has("attention_chunk_size") and not keys.has("sliding_window"):
        # Layers without rotary positions see the whole context.
        if uses_rope := keys.items("no_rope_layers"):
            return [Kind.SLIDING if flag else Kind.FULL for flag in uses_rope]
        return _one_full_in(keys.count("no_rope_layer_interval", "nope_layer_interval") or 4, total)
    if keys.has(*STATE_KEYS):
        return [Kind.HYBRID if keys.has("num_attention_heads") else Kind.RECURRENT] * total
    first = keys.count("max_window_layers")
    return [Kind.FULL if index < first else Kind.SLIDING for index in range(total)]


def _one_full_in(period: int, total: int) -> list[Kind]:
    return [Kind.SLIDING if (index + 1) % period else Kind.FULL for index in range(total)]


def _repeated(pattern: str, total: int) -> list[Kind]:
    """What comes before a bar is not repeated.

    >>> "".join(kind.value for kind in _repeated("F|FSS", 8))
    'FFSSFSSF'
    """
    lead, _, cycle = pattern.rpartition("|")
    return [Kind(letter) for letter in (lead + cycle * (total // len(cycle) + 1))[:total]]


def expert_layers(keys: Keys, total: int) -> set[int]:
    if keys.count(*EXPERTS_KEYS) <= 1 or not keys.flag("enable_moe_block", "is_moe", default=True):
        return set()
    # Read first, since a re-saved config has it beside the list that it led to.
    step = keys.count("decoder_sparse_step", "interleave_moe_layer_step", "moe_layer_interval") or 1
    if kinds := keys.items("mlp_layer_types") or keys.items("moe_layer_freq"):
        return {index for index, kind in enumerate(kinds) if kind not in ("dense", 0)}
    if listed := keys.word("moe_layers_enum"):
        return {int(number) for number in listed.split(",") if number.strip().isdecimal() and len(number) < 9}
    if indices := keys.indices("moe_layers", "moe_layers_enum"):
        return indices
    period = keys.count("moe_layer_freq", "route_every_n", "expert_layer_period") or 1
    offset = keys.count("expert_layer_offset")
    end = min(total, keys.count("moe_layer_end_index", default=total) + 1)
    chosen = range(keys.count(*_DENSE_LEAD_KEYS), end)
    sparse = {index for index in chosen if index % period == offset and (index + 1) % step == 0}
    return sparse - keys.indices("mlp_only_layers")
