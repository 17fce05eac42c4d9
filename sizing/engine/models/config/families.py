"""What a config leaves unsaid.

transformers omits keys that equal their family's default, and some traits have no key at all.
These are the only facts taken from `model_type`; a key in the config always wins.
"""

import re
from typing import Any

_TIED = {"tie_word_embeddings": True}
_PLAIN_MLP = {"gated_mlp": False}
_GEMMA = {**_TIED, "gated_mlp": True, "head_dim": 256, "vocab_size": 256_000}
_GEMMA_3 = {
    **_GEMMA,
    "vocab_size": 262_208,
    "max_position_embeddings": 131_072,
    "num_attention_heads": 8,
    "num_key_value_heads": 4,
    "sliding_window": 4096,
    "sliding_window_pattern": 6,
}
# The first pattern that matches the start of the model type applies.
_DEFAULTS: tuple[tuple[str, dict[str, Any]], ...] = (
    ("gemma2", {**_GEMMA, "sliding_window": 4096, "sliding_window_pattern": 2}),
    (r"gemma\d", _GEMMA_3),
    ("gemma", _GEMMA),
    ("cohere2", {**_TIED, "sliding_window_pattern": 4}),
    ("cohere|mamba|lfm2|ernie4_5|smollm3", _TIED),
    ("falcon$|refinedweb|bloom|mpt", {**_TIED, **_PLAIN_MLP, "max_position_embeddings": 2048}),
    ("gpt2|gpt_bigcode|opt$", {**_TIED, **_PLAIN_MLP, "position_embedding_type": "absolute"}),
    ("starcoder2", _TIED),
    ("gpt_oss", {"sliding_window_pattern": 2}),
    ("modernbert", {"gated_mlp": True, "position_embedding_type": "rope"}),
    ("llama4", {"attention_chunk_size": 8192}),
    (
        "llama$",
        {
            "hidden_size": 4096,
            "num_hidden_layers": 32,
            "num_attention_heads": 32,
            "intermediate_size": 11008,
            "vocab_size": 32000,
        },
    ),
)
_ENCODERS = re.compile(r".*bert|electra|mpnet")
# Families whose configs say all that matters in keys that the reader knows.
_UNDERSTOOD = re.compile(
    "llama|mistral|ministral|mixtral|qwen|deepseek|kimi|glm|chatglm|minimax|phi|gpt_neox|gptj|olmo"
    "|granite|nemotron|jamba|bamba|falcon|internlm|baichuan|yi$|exaone|stablelm|dbrx|seed_oss|hunyuan"
)


def library_defaults(model_type: str, *, nested: bool) -> dict[str, Any]:
    """Only a config nested in another leaves out its size, so elsewhere a gap stays an error."""
    for pattern, defaults in _DEFAULTS:
        if re.match(pattern, model_type) and (nested or "hidden_size" not in defaults):
            return defaults
    return {}


def is_encoder_family(model_type: str) -> bool:
    return bool(_ENCODERS.match(model_type))


def is_known_family(model_type: str) -> bool:
    return (
        bool(_UNDERSTOOD.match(model_type))
        or is_encoder_family(model_type)
        or any(re.match(pattern, model_type) for pattern, _ in _DEFAULTS)
    )
