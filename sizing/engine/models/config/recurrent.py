"""One linear-attention, Mamba or convolution layer, which keeps a fixed state in place of a cache."""

from typing import NamedTuple

from sizing.engine.models.config.attention import HEAD_KEYS
from sizing.engine.models.config.keys import Keys
from sizing.engine.models.config.modules import Module, matrices
from sizing.engine.models.config.patterns import STATE_KEYS

STATE_BYTES = 4  # engines keep the state in FP32


class Recurrent(NamedTuple):
    modules: list[Module]
    state_values: int


def read_recurrent(keys: Keys, hidden: int) -> Recurrent:
    if keys.has("linear_num_value_heads", "linear_num_key_heads", "linear_key_head_dim"):
        return _gated_delta_net(keys, hidden)
    if keys.has("linear_attn_config", "linear_num_heads"):
        return _delta_attention(keys, hidden)
    if keys.has(*STATE_KEYS):
        return _mamba(keys, hidden)
    if taps := keys.count("conv_L_cache"):
        modules = matrices("convolution", in_proj=3 * hidden * hidden, out_proj=hidden * hidden)
        return Recurrent([*modules, Module("other", "conv", hidden * taps)], hidden * taps)
    keys.assume("Its linear layers give no sizes, so they were given those of its attention heads.")
    heads = keys.count(*HEAD_KEYS) or 1
    head_dim = keys.count("head_dim") or hidden // heads
    matrix = hidden * heads * head_dim
    modules = matrices("attention", qkv_proj=3 * matrix, output_gate=matrix, out_proj=matrix)
    return Recurrent(modules, heads * head_dim * head_dim)


def _gated_delta_net(keys: Keys, hidden: int) -> Recurrent:
    value_heads = keys.required("the linear layers' value heads", "linear_num_value_heads")
    key_dim = keys.required("the linear layers' key width", "linear_key_head_dim")
    key_width = key_dim * (keys.count("linear_num_key_heads") or value_heads)
    value_width = value_heads * (keys.count("linear_value_head_dim") or key_dim)
    convolved, taps = 2 * key_width + value_width, keys.count("linear_conv_kernel_dim") or 4
    modules = matrices(
        "linear_attention",
        in_proj_qkv=hidden * convolved,
        in_proj_z=hidden * value_width,
        in_proj_a=hidden * value_heads,
        in_proj_b=hidden * value_heads,
        out_proj=hidden * value_width,
    )
    state_values = value_width * key_dim + convolved * (taps - 1)
    return Recurrent([*modules, Module("other", "conv1d", convolved * taps)], state_values)


def _delta_attention(keys: Keys, hidden: int) -> Recurrent:
    keys.assume(
        "The state of its linear-attention layers is derived, not measured; serving engines "
        "have needed many times the ideal cache."
    )
    section = keys.section("linear_attn_config")
    head_dim = section.count("head_dim") or keys.required("the linear layers' head width", "linear_head_dim")
    heads = section.count("num_heads") or keys.required("the linear layers' heads", "linear_num_heads")
    taps = section.count("short_conv_kernel_size") or keys.count("linear_conv_kernel_dim") or 4
    width = heads * head_dim
    whole, low_rank = hidden * width, head_dim * (hidden + width)
    modules = matrices("attention", q_proj=whole, k_proj=whole, v_proj=whole, o_proj=whole) + matrices(
        "attention", f_proj=low_rank, g_proj=whole if section.flag("use_full_rank_gate") else low_rank
    )
    return Recurrent(modules, width * head_dim + 3 * width * (taps - 1))


def _mamba(keys: Keys, hidden: int) -> Recurrent:
    state = keys.count(*STATE_KEYS)
    taps = keys.count("conv_kernel", "mamba_d_conv", "d_conv") or 4
    heads = keys.count("mamba_num_heads", "mamba_n_heads", "num_heads")
    head_keys = ("mamba_head_dim", "mamba_d_head")
    by_heads = 0 if keys.word(*head_keys) else heads * keys.count(*head_keys)  # the word is "auto"
    expanded = round(hidden * keys.ratio("mamba_expand", "expand", default=2))
    inner = keys.count("mamba_d_ssm") or by_heads or expanded
    if heads:  # Mamba-2 projects B and C beside its input, and convolves all three.
        convolved = inner + 2 * state * (keys.count("n_groups", "mamba_n_groups", "mamba_num_groups") or 1)
        modules = matrices("mamba", in_proj=hidden * (inner + convolved + heads))
    else:
        convolved = inner
        rank_keys = ("mamba_dt_rank", "time_step_rank")
        rank = hidden // 16 if keys.word(*rank_keys) else keys.count(*rank_keys, default=hidden // 16)
        modules = matrices("mamba", in_proj=2 * hidden * inner, x_proj=inner * (2 * rank + 3 * state))
    modules += [Module("mamba", "out_proj", inner * hidden), Module("other", "conv1d", convolved * taps)]
    return Recurrent(modules, inner * state + convolved * (taps - 1))
