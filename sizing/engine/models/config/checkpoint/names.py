"""What a checkpoint calls its modules. Publishers differ, so its own rules are asked which words it uses."""

import re
from collections.abc import Iterable

from sizing.engine.models.config.modules import Module

# Towers are weighed apart, and draft layers don't load.
ELSEWHERE = re.compile("vision|visual|vit|audio|mtp|multi_modal|projector|merge")
# For each word of Llama's, what other families say. The first that the rules use is taken.
_SYNONYMS = {
    "layers": ("h", "blocks"),
    "self_attn": ("self_attn", "self_attention", "attention", "attn"),
    "mlp": ("feed_forward", "ffn"),
    "shared_experts": ("shared_experts", "shared_expert", "share_expert", "shared_mlp"),
    "experts": ("switch_mlp",),
    "gate": ("router",),
    "lm_head": ("lm_head", "head", "embed_out", "output_layer", "output"),
    "embed_tokens": ("embed_tokens", "embeddings", "embed", "wte"),
    "q_proj": ("q_proj", "qkv_proj", "query_key_value", "c_attn", "wqkv", "wq"),
    "k_proj": ("k_proj", "qkv_proj", "query_key_value", "c_attn", "wqkv", "wk"),
    "v_proj": ("v_proj", "qkv_proj", "query_key_value", "c_attn", "wqkv", "wv"),
    "o_proj": ("o_proj", "wo", "wo_b", "dense"),
    "q_a_proj": ("q_a_proj", "wq_a"),
    "q_b_proj": ("q_b_proj", "wq_b"),
    "kv_proj": ("wkv",),
    "in_proj_qkv": ("in_proj_qkvz",),
    "in_proj_z": ("in_proj_qkvz",),
    "in_proj_a": ("in_proj_ba",),
    "in_proj_b": ("in_proj_ba",),
}
_FEED_FORWARD = {
    "gate_proj": ("w1", "gate_up_proj", "input_linear"),
    "up_proj": ("w3", "gate_up_proj", "input_linear", "dense_h_to_4h", "c_fc", "fc1"),
    "down_proj": ("w2", "output_linear", "dense_4h_to_h", "c_proj", "fc2"),
}
_MIXERS = {"linear_attention": "linear_attn", "mamba": "mamba", "convolution": "conv"}


class Naming:
    """Names start at the layers: `layers.3.mlp.experts.0.up_proj`. One expert stands for all."""

    def __init__(self, rules: Iterable[str], *, experts_beside_dense: bool) -> None:
        text = " ".join(rule for rule in rules if not ELSEWHERE.search(rule))
        self._words = words = set(re.findall(r"[a-z][a-z0-9_]*", text))
        self._own = {
            usual: next((word for word in others if word in words), usual)
            for usual, others in _SYNONYMS.items()
        }
        self._mixer = "mixer." if "mixer" in words else ""
        sparse = next((word for word in ("block_sparse_moe", "moe") if word in words), "")
        self._sparse = f"{sparse}." if sparse else "" if experts_beside_dense else f"{self._own['mlp']}."

    def names(self, module: Module, layer: int | None) -> list[str]:
        """More than one where the rules spell its last word in several ways."""
        leaves = [self._own.get(module.name, module.name)]
        if module.name in _FEED_FORWARD:
            leaves += [word for word in _FEED_FORWARD[module.name] if word in self._words]
        if module.part == "router":
            leaves.append("gate")
        place = "" if layer is None else f"{self._own['layers']}.{layer}.{self._block(module)}"
        places = [place, place.removesuffix("0.")] if module.part == "experts" else [place]
        return [each + leaf for each in places for leaf in leaves]

    def _block(self, module: Module) -> str:
        sparse = self._mixer or self._sparse
        match module.part:
            case "experts":
                return f"{sparse}{self._own['experts']}.0."
            case "shared":
                return f"{sparse}{self._own['shared_experts']}."
            case "router":
                return sparse
            case "dense":
                return self._mixer or f"{self._own['mlp']}."
            case part:
                return self._mixer or f"{_MIXERS.get(part) or self._own['self_attn']}."
