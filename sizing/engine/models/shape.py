"""What the engine needs to know of a model. Flat, so that it edits as a form or a table row."""

from functools import cached_property
from typing import Any, Self

from pydantic import Field, model_validator

from sizing.engine.values import Frozen, Name, Note, Precision

MAX_PARAMS_B = 100_000
MAX_LAYERS = 2_000


def _count(title: str, description: str, most: int, *, required: bool = False) -> Any:
    least, default = (1, ...) if required else (0, 0)
    return Field(default, title=title, description=description, ge=least, le=most, strict=True)


def _amount(title: str, description: str, most: float, *, required: bool = False) -> Any:
    least, default = (1e-6, ...) if required else (0, 0.0)
    return Field(
        default,
        title=title,
        description=description,
        ge=least,
        le=most,
        strict=True,
        allow_inf_nan=False,
    )


class AiModel(Frozen):
    """The shape of one model."""

    slug: str = Field(
        title="Slug",
        description="The name that requests use, such as llama-3.1-70b.",
        pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$",
        max_length=64,
    )
    name: Name = Field(title="Name", description="As shown to customers.")
    params_b: float = _amount(
        "Parameters (billions)", "All that load, every expert too.", MAX_PARAMS_B, required=True
    )
    active_params_b: float = _amount(
        "Active parameters (billions)",
        "Those that one token uses: fewer than all in a mixture of experts.",
        MAX_PARAMS_B,
        required=True,
    )
    vision_params_b: float = _amount(
        "Vision parameters (billions)", "The image tower, which text never uses.", MAX_PARAMS_B
    )
    lookup_params_b: float = _amount(
        "Lookup parameters (billions)",
        "Per-layer and n-gram tables. A token reads a few rows, so they are not active.",
        MAX_PARAMS_B,
    )
    native_precision: Precision = Field(
        "bf16", title="Native precision", description="The precision it is published in."
    )
    native_dense_bits: float = _amount(
        "Bits a dense weight",
        "As published, with scales; 0 for what the native precision usually takes.",
        64,
    )
    native_expert_bits: float = _amount(
        "Bits an expert weight",
        "As published, with scales; 0 for what the native precision usually takes.",
        64,
    )
    native_embedding_bits: float = _amount(
        "Bits an embedding weight", "As published, with scales; 0 where they are not quantised.", 64
    )
    native_output_bits: float = _amount(
        "Bits an output weight", "As published, with scales; 0 where they are not quantised.", 64
    )
    int8_activations: bool = Field(
        False,
        title="INT8 activations",
        description="As published, it computes in 8-bit integers (W8A8).",
        strict=True,
    )
    dense_scale_groups: int = _count(
        "Scale groups a dense block",
        "The feed-forward width over the quantisation's group size; 0 where it has no groups.",
        2**20,
    )
    expert_scale_groups: int = _count(
        "Scale groups an expert",
        "An expert's width over the quantisation's group size; 0 where it has no groups.",
        2**20,
    )
    is_encoder: bool = Field(
        False,
        title="Encoder",
        description="Embeds, ranks or classifies: it writes no tokens and keeps no KV cache.",
        strict=True,
    )
    layers: int = _count("Layers", "Of every kind.", MAX_LAYERS, required=True)
    hidden_size: int = _count("Hidden size", "The width of a layer.", 2**18, required=True)
    attention_heads: int = _count("Attention heads", "Query heads a layer.", 4096, required=True)
    kv_heads: int = _count("KV heads", "Key and value heads a layer.", 4096, required=True)
    head_dim: int = _count(
        "Head width", "Values in one head; the mean, where keys and values differ.", 2**18, required=True
    )
    vocab: int = _count("Vocabulary", "Tokens that it knows.", 10**7, required=True)
    tied_embeddings: bool = Field(
        False,
        title="Tied embeddings",
        description="One matrix serves for both input and output.",
        strict=True,
    )
    max_context: int = _count("Longest context", "In tokens.", 10**9, required=True)
    full_attention_layers: int = _count(
        "Full-attention layers",
        "Layers that cache the whole context. With no layers of any kind given, all do.",
        MAX_LAYERS,
    )
    sliding_layers: int = _count("Sliding layers", "Layers that cache only a window or a chunk.", MAX_LAYERS)
    sliding_window: int = _count("Window", "Tokens that a sliding layer keeps.", 10**9)
    sliding_kv_heads: int = _count("KV heads of sliding layers", "0 when the same as in other layers.", 4096)
    sliding_head_dim: int = _count(
        "Head width of sliding layers", "0 when the same as in other layers.", 2**18
    )
    mla_latent_dim: int = _count(
        "MLA latent width", "Values cached a token and layer under latent attention, else 0.", 2**18
    )
    sliding_latent_dim: int = _count(
        "MLA latent width of sliding layers", "0 when the same as in other layers.", 2**18
    )
    extra_cache_values: int = _count(
        "Other cached values a token", "Index and compressed caches, over all layers.", 10**8
    )
    selected_tokens: int = _count(
        "Tokens that sparse attention selects", "Those that a layer attends to; 0 when it is all.", 10**9
    )
    index_heads: int = _count("Index heads", "Those that score the context under sparse attention.", 4096)
    linear_layers: int = _count(
        "Linear or Mamba layers", "Layers that keep a fixed state, not a cache.", MAX_LAYERS
    )
    state_mb: float = _amount("State a request (MB)", "Of all linear or Mamba layers.", 10**6)
    cacheless_layers: int = _count(
        "Layers that keep nothing", "They reuse another layer's cache, or have no attention.", MAX_LAYERS
    )
    experts: int = _count("Experts", "Routed experts a layer; 0 in a dense model.", 2**20)
    experts_per_token: int = _count("Experts a token", "Routed experts that a token uses.", 2**20)
    expert_width: int = _count("Expert width", "The inner width of one expert.", 2**20)
    unverified: Note = Field(
        "",
        title="Unverified",
        description="What had to be assumed about this model; empty if nothing.",
    )
    retired: bool = Field(False, title="Retired", description="No longer offered for new work.", strict=True)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.active_params_b > self.params_b:
            raise ValueError("A model cannot have more active parameters than parameters.")
        if self.vision_params_b + self.lookup_params_b >= self.params_b:
            raise ValueError("The vision and lookup parameters must be fewer than all the parameters.")
        if self.kv_heads > self.attention_heads:
            raise ValueError("A model cannot have more KV heads than attention heads.")
        if self.full_attention_layers + self.sliding_layers > self.layers:
            raise ValueError("The full-attention and sliding layers are more than all the layers.")
        if self.linear_layers > self.layers:
            raise ValueError("The linear or Mamba layers are more than all the layers.")
        if self.sliding_layers and not self.sliding_window:
            raise ValueError("Sliding layers need a window.")
        if self.experts and not (self.expert_width and 0 < self.experts_per_token <= self.experts):
            raise ValueError("A mixture needs an expert width, and from one to all of its experts a token.")
        return self

    def __hash__(self) -> int:
        """A few figures tell models apart, and hashing them all takes longer than what it looks up."""
        return hash((self.name, self.params_b))

    @cached_property
    def full_layers(self) -> int:
        """Layers that cache the whole context, also where the kinds were left blank."""
        if self.full_attention_layers:
            return self.full_attention_layers
        return max(0, self.layers - self.sliding_layers - self.linear_layers - self.cacheless_layers)

    @cached_property
    def embedding_params_b(self) -> float:
        """The input and output matrices together."""
        matrices = 1 if self.tied_embeddings or self.is_encoder else 2
        return min(matrices * self.vocab * self.hidden_size / 1e9, 0.95 * self.active_params_b)

    @cached_property
    def output_params_b(self) -> float:
        """The matrix that scores the next token, where it is not the input matrix too."""
        return 0.0 if self.tied_embeddings or self.is_encoder else self.embedding_params_b / 2

    @cached_property
    def expert_params_b(self) -> float:
        """All routed experts, from the share of them that a token leaves idle."""
        if self.experts <= self.experts_per_token or not self.experts:
            return 0.0
        text_b = self.params_b - self.vision_params_b - self.lookup_params_b
        idle_share = 1 - self.experts_per_token / self.experts
        routed_b = (text_b - self.active_params_b) / idle_share
        return max(0.0, min(routed_b, text_b - self.embedding_params_b))

    def as_embedder(self) -> "AiModel":
        """The same model, only reading: with no output matrix, and no cache."""
        changes: dict[str, Any] = {
            "is_encoder": True,
            "params_b": self.params_b - self.output_params_b,
            "active_params_b": self.active_params_b - self.output_params_b,
        }
        # Not model_copy, which would bring the cached properties along.
        return AiModel.model_construct(**self.model_dump() | changes)
