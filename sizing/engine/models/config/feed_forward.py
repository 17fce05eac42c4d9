"""Feed-forward blocks: dense ones, and mixtures of experts."""

from dataclasses import dataclass

from sizing.engine.models.config.errors import ConfigError
from sizing.engine.models.config.keys import Keys
from sizing.engine.models.config.layers import Layers

_WIDTH_KEYS = ("intermediate_size", "ffn_hidden_size", "ffn_dim", "hidden_dim", "n_inner", "d_ff")
_EXPERTS_KEYS = ("n_routed_experts", "num_local_experts", "num_experts", "moe_num_experts")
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


@dataclass(frozen=True)
class FeedForward:
    """Parameters over all layers."""

    dense: int = 0
    shared: int = 0  # shared experts, routers and latent projections
    routed: int = 0
    experts: int = 0
    experts_per_token: int = 0
    expert_width: int = 0

    @property
    def idle(self) -> float:
        return self.routed * (1 - self.experts_per_token / self.experts) if self.experts else 0


def is_gated(keys: Keys) -> bool:
    """SiLU and GLU activations come with a third matrix; GELU and ReLU alone do not."""
    activation = keys.word(*_ACTIVATION_KEYS)
    plain = ("gelu" in activation or "relu" in activation) and "gated" not in activation
    return keys.flag("gated_mlp", default=not plain)


def read_feed_forward(keys: Keys, hidden: int, layers: Layers) -> FeedForward:
    if not layers.full + layers.sliding and layers.dense_blocks is None:
        return FeedForward()  # a pure Mamba layer is its own feed-forward
    matrices = 3 if is_gated(keys) else 2
    width = _width(keys, hidden, matrices)
    dense_block = matrices * hidden * (keys.count("intermediate_size_mlp") or width)
    experts = keys.count(*_EXPERTS_KEYS)
    if experts <= 1:
        blocks = layers.total if layers.dense_blocks is None else layers.dense_blocks
        return FeedForward(dense=blocks * dense_block)

    chosen = keys.required("the experts that a token uses", *_CHOSEN_KEYS)
    if chosen > experts:
        raise ConfigError(f"The config uses {chosen} experts a token, but has only {experts}.")
    expert_width = keys.count(*_EXPERT_WIDTH_KEYS) or width
    latent = keys.count("moe_latent_size", "routed_expert_hidden_size")
    sparse, dense = _block_counts(keys, layers)
    shared = matrices * _shared_width(keys, expert_width) + experts + 2 * latent
    return FeedForward(
        dense=dense * dense_block,
        shared=sparse * hidden * shared,
        routed=sparse * experts * matrices * (latent or hidden) * expert_width,
        experts=experts,
        experts_per_token=chosen,
        expert_width=expert_width,
    )


def _width(keys: Keys, hidden: int, matrices: int) -> int:
    if width := keys.count(*_WIDTH_KEYS):
        return width
    ratio_keys = ("expansion_ratio", "mlp_ratio")
    if matrices == 3 and not keys.has(*ratio_keys, *_EXPERT_WIDTH_KEYS):
        keys.assume("It gives no feed-forward width, so the usual one for its hidden size was taken.")
    return round(hidden * keys.ratio(*ratio_keys, default=8 / matrices))


def _shared_width(keys: Keys, expert_width: int) -> int:
    # Where dense layers have a width key of their own (Llama 4), a shared expert goes unstated.
    count = keys.count(*_SHARED_KEYS, default=int(keys.has("intermediate_size_mlp")))
    return keys.count(*_SHARED_WIDTH_KEYS) or count * expert_width


def _block_counts(keys: Keys, layers: Layers) -> tuple[int, int]:
    """Blocks of experts, and dense blocks."""
    if layers.expert_blocks is not None and layers.dense_blocks is not None:
        return layers.expert_blocks, layers.dense_blocks
    sparse = min(layers.total, _sparse_layers(keys, layers.total))
    beside_dense = keys.flag("enable_moe_block")
    return sparse, layers.total if beside_dense else layers.total - sparse


def _sparse_layers(keys: Keys, total: int) -> int:
    first = keys.count("first_k_dense_replace", "num_dense_layers", "moe_layer_start_index")
    step = keys.count("decoder_sparse_step", "interleave_moe_layer_step") or 1
    dense_only = keys.items("mlp_only_layers")
    if kinds := keys.items("mlp_layer_types") or keys.items("moe_layer_freq"):
        return sum(kind not in ("dense", 0) for kind in kinds[:total])
    if indices := keys.items("moe_layers"):
        return len(indices)
    period = keys.count("moe_layer_freq", "route_every_n", "moe_layer_interval", "expert_layer_period") or 1
    offset = keys.count("expert_layer_offset")
    return sum(
        index % period == offset and (index + 1) % step == 0 and index not in dense_only
        for index in range(first, total)
    )
