"""One layer's feed-forward block: a dense one, or a mixture of experts."""

from typing import NamedTuple

from sizing.engine.models.config.errors import ConfigError
from sizing.engine.models.config.keys import Keys
from sizing.engine.models.config.layers import Layer
from sizing.engine.models.config.modules import Module, Part, matrices
from sizing.engine.models.config.patterns import EXPERTS_KEYS

_WIDTH_KEYS = ("intermediate_size", "ffn_hidden_size", "ffn_dim", "hidden_dim", "n_inner", "d_ff", "dff")
# Where `intermediate_size` is an expert's, dense layers have a key of their own.
_DENSE_WIDTH_KEYS = (
    "intermediate_size_mlp",
    "dense_intermediate_size",
    "prefix_dense_intermediate_size",
    "first_dense_intermediate_size",
    "mlp_only_intermediate_size",
)
_CHOSEN_KEYS = (
    "num_experts_per_tok",
    "num_experts_per_token",
    "experts_per_token",
    "top_k_experts",
    "moe_top_k",
    "moe_topk",
    "moe_k",
)
_EXPERT_WIDTH_KEYS = (
    "moe_intermediate_size",
    "expert_intermediate_size",
    "expert_hidden_dim",
    "expert_ffn_hidden_size",
)
_SHARED_WIDTH_KEYS = (
    "shared_expert_intermediate_size",
    "shared_experts_intermediate_size",
    "moe_shared_expert_intermediate_size",
    "shared_intermediate_size",
    "share_expert_dim",
)
_SHARED_KEYS = ("n_shared_experts", "num_shared_experts", "num_shared_expert", "moe_num_shared_experts")
_ACTIVATION_KEYS = (
    "mlp_hidden_act",
    "hidden_act",
    "hidden_activation",
    "activation_function",
    "activation",
)


class Mixture(NamedTuple):
    modules: list[Module]
    experts: int
    experts_per_token: int
    expert_width: int


def is_gated(keys: Keys) -> bool:
    """SiLU and GLU activations come with a third matrix; GELU and ReLU alone do not."""
    activation = keys.word(*_ACTIVATION_KEYS)
    plain = ("gelu" in activation or "relu" in activation) and "gated" not in activation
    return keys.flag("gated_mlp", "block_use_swiglu", default=not plain)


def read_dense(keys: Keys, hidden: int, layer: Layer) -> list[Module]:
    width = keys.count(*_DENSE_WIDTH_KEYS) or _width(keys, hidden)
    doubled = keys.flag("use_double_wide_mlp") and layer.shares_cache
    return _block(keys, "dense", hidden, width * (2 if doubled else 1))


def read_mixture(keys: Keys, hidden: int) -> Mixture:
    experts = keys.required("the number of experts", *EXPERTS_KEYS)
    chosen = keys.required("the experts that a token uses", *_CHOSEN_KEYS)
    # LongCat's router may also choose experts that do nothing.
    choices = experts + keys.count("zero_expert_num")
    if chosen > choices:
        raise ConfigError(f"The config uses {chosen} experts a token, but has only {experts}.")
    width = keys.count(*_EXPERT_WIDTH_KEYS) or _width(keys, hidden)
    latent = keys.count("moe_latent_size", "routed_expert_hidden_size", "moe_hidden_size")
    # Where dense layers have `intermediate_size_mlp` (Llama 4), a shared expert goes unstated.
    shared = keys.count(*_SHARED_KEYS, default=int(keys.has("intermediate_size_mlp")))
    modules = [
        *_block(keys, "experts", experts * (latent or hidden), width),
        *_block(keys, "shared", hidden, keys.count(*_SHARED_WIDTH_KEYS) or shared * width),
        *matrices("dense", fc1_latent_proj=hidden * latent, fc2_latent_proj=hidden * latent),
        Module("router", "gate", hidden * choices),
    ]
    return Mixture(modules, experts, max(1, round(chosen * experts / choices)), width)


def _block(keys: Keys, part: Part, outer: int, width: int) -> list[Module]:
    inputs = matrices(part, gate_proj=outer * width * is_gated(keys), up_proj=outer * width)
    return [*inputs, Module(part, "down_proj", outer * width, width)] if width else []


def _width(keys: Keys, hidden: int) -> int:
    if keys.flag("block_auto_adjust_ff_dim"):  # LFM2 states the width that an ungated block would have
        stated = keys.count("block_ff_dim", *_WIDTH_KEYS)
        width = int(keys.ratio("block_ffn_dim_multiplier", default=1) * (2 * stated // 3))
        multiple = keys.count("block_multiple_of") or 1
        return -(-width // multiple) * multiple
    if width := keys.count("block_ff_dim", *_WIDTH_KEYS):
        return width
    ratio_keys = ("expansion_ratio", "mlp_ratio", "intermediate_multiple_size")
    if is_gated(keys) and not keys.has(*ratio_keys, *_EXPERT_WIDTH_KEYS):
        keys.assume("It gives no feed-forward width, so the usual one for its hidden size was taken.")
    return round(hidden * keys.ratio(*ratio_keys, default=8 / 3 if is_gated(keys) else 4))
