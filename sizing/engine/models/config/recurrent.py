"""Linear-attention, Mamba and convolution layers, which keep a fixed state in place of a cache."""

from typing import NamedTuple

from sizing.engine.models.config.keys import Keys
from sizing.engine.models.config.layers import HEAD_KEYS, STATE_KEYS

STATE_BYTES = 4  # engines keep the state in FP32


class Recurrent(NamedTuple):
    """One layer."""

    params: int
    state_values: int


def read_recurrent(keys: Keys, hidden: int) -> Recurrent:
    if keys.has("linear_num_value_heads"):
        return _gated_delta_net(keys, hidden)
    if (section := keys.section("linear_attn_config")).values:
        keys.assume(
            "The state of its linear-attention layers is derived, not measured; serving engines "
            "have needed many times the ideal cache."
        )
        return _delta_attention(section, hidden)
    if keys.has(*STATE_KEYS):
        return _mamba(keys, hidden)
    if taps := keys.count("conv_L_cache"):
        return Recurrent(4 * hidden * hidden + hidden * taps, hidden * taps)
    keys.assume("Its linear layers give no sizes, so they were given those of its attention heads.")
    heads = keys.count(*HEAD_KEYS) or 1
    head_dim = keys.count("head_dim") or hidden // heads
    return Recurrent(5 * hidden * heads * head_dim, heads * head_dim * head_dim)


def _gated_delta_net(keys: Keys, hidden: int) -> Recurrent:
    value_heads = keys.required("the linear layers' value heads", "linear_num_value_heads")
    key_dim = keys.required("the linear layers' key width", "linear_key_head_dim")
    key_width = key_dim * (keys.count("linear_num_key_heads") or value_heads)
    value_width = value_heads * (keys.count("linear_value_head_dim") or key_dim)
    convolved, taps = 2 * key_width + value_width, keys.count("linear_conv_kernel_dim") or 4
    return Recurrent(
        hidden * (convolved + 2 * value_width + 2 * value_heads) + convolved * taps,
        value_width * key_dim + convolved * (taps - 1),
    )


def _delta_attention(section: Keys, hidden: int) -> Recurrent:
    head_dim = section.required("the linear layers' head width", "head_dim")
    width = head_dim * section.required("the linear layers' heads", "num_heads")
    low_rank = head_dim * (hidden + width)
    gate = hidden * width if section.flag("use_full_rank_gate") else low_rank
    taps = section.count("short_conv_kernel_size") or 4
    return Recurrent(4 * hidden * width + low_rank + gate, width * head_dim + 3 * width * (taps - 1))


def _mamba(keys: Keys, hidden: int) -> Recurrent:
    state = keys.count(*STATE_KEYS)
    taps = keys.count("conv_kernel", "mamba_d_conv", "d_conv") or 4
    heads = keys.count("mamba_num_heads", "mamba_n_heads", "num_heads")
    by_heads = heads * keys.count("mamba_head_dim", "mamba_d_head")
    expanded = round(hidden * keys.ratio("mamba_expand", "expand", default=2))
    inner = keys.count("mamba_d_ssm") or by_heads or expanded
    if heads:  # Mamba-2 projects B and C beside its input, and convolves all three.
        convolved = inner + 2 * state * (keys.count("n_groups", "mamba_n_groups", "mamba_num_groups") or 1)
        params = hidden * (2 * inner + convolved + heads)
    else:
        convolved = inner
        rank_keys = ("mamba_dt_rank", "time_step_rank")
        rank = hidden // 16 if keys.word(*rank_keys) else keys.count(*rank_keys, default=hidden // 16)
        params = inner * (3 * hidden + 2 * rank + 3 * state)
    return Recurrent(params + convolved * taps, inner * state + convolved * (taps - 1))
