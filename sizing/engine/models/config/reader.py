"""From a config.json to a model: its parameters are counted part by part."""

from collections.abc import Mapping
from textwrap import shorten
from typing import Any

from pydantic import ValidationError

from sizing.engine.common.refusals import refusal_in_words
from sizing.engine.common.words import parameters
from sizing.engine.models.config.attention import read_attention
from sizing.engine.models.config.doubts import note_doubts
from sizing.engine.models.config.errors import ConfigError
from sizing.engine.models.config.families import is_encoder_family, library_defaults
from sizing.engine.models.config.feed_forward import is_gated, read_feed_forward
from sizing.engine.models.config.keys import Keys, shown
from sizing.engine.models.config.layers import read_layers
from sizing.engine.models.config.quantization import read_precision
from sizing.engine.models.config.recurrent import STATE_BYTES, Recurrent, read_recurrent
from sizing.engine.models.config.vision import vision_params
from sizing.engine.models.config.wrong_file import refuse_other_file, refuse_other_model
from sizing.engine.models.shape import AiModel

_HIDDEN_KEYS = ("hidden_size", "d_model", "n_embd", "n_embed", "dim")
_CONTEXT_KEYS = (
    "max_position_embeddings",
    "n_positions",
    "max_seq_len",
    "max_sequence_length",
    "seq_length",
    "n_ctx",
    "model_max_length",
)
_TEXT_SECTIONS = ("text_config", "llm_config", "language_config")
_GROUPED_SECTIONS = ("moe", "attn_config", "ffn_config")
_INHERITED = ("dtype", "torch_dtype", "quantization_config", "tie_word_embeddings", "architectures")
_UNSTATED_CONTEXT = 131_072
_LONGEST_NOTE = 1000


def model_from_config(config: Mapping[str, Any]) -> AiModel:
    """Raises ConfigError, with a message for whoever supplied the config."""
    outer = Keys(config)
    if (thinker := outer.section("thinker_config")).values:
        outer = thinker
    keys = _text_keys(outer)
    if not keys.has(*_HIDDEN_KEYS):
        refuse_other_file(config)
    refuse_other_model(keys.values)
    fields = _shape(outer, keys)
    note_doubts(keys, keys.word("model_type"))
    try:
        return AiModel(
            slug="custom",
            name=_name(config, fields["params_b"]),
            unverified=shorten(" ".join(keys.assumptions), _LONGEST_NOTE, placeholder=" …"),
            **fields,
        )
    except ValidationError as error:
        fault = error.errors()[0]
        field = AiModel.model_fields.get(str(fault["loc"][0])) if fault["loc"] else None
        cause = refusal_in_words(fault).rstrip(".")
        raise ConfigError(
            f"The config describes no real model. {f'{field.title}: ' if field else ''}{cause}."
        ) from None


def _text_keys(outer: Keys) -> Keys:
    """The language model's keys, in one flat view, over its family's defaults."""
    nested = outer.section(*_TEXT_SECTIONS)
    text = nested if nested.values else outer
    model_type = text.word("model_type") or outer.word("model_type")
    values = {**library_defaults(model_type, nested=text is nested), "model_type": model_type}
    values |= {name: outer.values[name] for name in _INHERITED if outer.has(name)}
    for name in _GROUPED_SECTIONS:
        values |= text.section(name).values
    values |= {name: value for name, value in text.values.items() if name not in _GROUPED_SECTIONS}
    return Keys(values)


def _shape(outer: Keys, keys: Keys) -> dict[str, Any]:
    hidden = keys.required("the hidden size", *_HIDDEN_KEYS)
    layers = read_layers(keys)
    attention = read_attention(keys, hidden, layers)
    recurrent = read_recurrent(keys, hidden) if layers.recurrent else Recurrent(0, 0)
    blocks = read_feed_forward(keys, hidden, layers)
    vocab = keys.required("the size of the vocabulary", "vocab_size", "padded_vocab_size")
    encoder = _is_encoder(keys)
    tied = keys.flag("tie_word_embeddings", "tied_embeddings", "tie_embedding")
    context = keys.count(*_CONTEXT_KEYS) or _UNSTATED_CONTEXT

    mixers = attention.params + layers.recurrent * recurrent.params
    embeddings = vocab * hidden * (1 if tied or encoder else 2)
    small = _small_params(keys, hidden, layers.total, context, encoder)
    text = mixers + blocks.dense + blocks.shared + blocks.routed + embeddings + small
    vision = vision_params(outer, keys, hidden)
    return {
        "params_b": (text + vision) / 1e9,
        "active_params_b": round(text - blocks.idle) / 1e9,
        "vision_params_b": vision / 1e9,
        "is_encoder": encoder,
        "layers": layers.total,
        "hidden_size": hidden,
        "vocab": vocab,
        "tied_embeddings": tied,
        "max_context": context,
        "full_attention_layers": layers.full,
        "sliding_layers": layers.sliding,
        "sliding_window": layers.window,
        "linear_layers": layers.recurrent,
        "state_mb": layers.recurrent * recurrent.state_values * STATE_BYTES / 1e6,
        "experts": blocks.experts,
        "experts_per_token": blocks.experts_per_token,
        "expert_width": blocks.expert_width,
        **attention.shape,
        **read_precision(keys, mixer_params=mixers, blocks=blocks, layers=layers.total, is_encoder=encoder),
    }


def _is_encoder(keys: Keys) -> bool:
    """Whatever writes no tokens: BERT's kin, and decoders built to classify or rank."""
    built_as = " ".join(name for name in keys.items("architectures") if isinstance(name, str))
    if keys.flag("is_decoder") or "CausalLM" in built_as or "LMHead" in built_as:
        return False
    return (
        is_encoder_family(keys.word("model_type"))
        or keys.has("type_vocab_size")
        or "MaskedLM" in built_as
        or "Classification" in built_as
    )


def _small_params(keys: Keys, hidden: int, layers: int, context: int, encoder: bool) -> int:
    """Norms, biases, learned positions and a pooler: over 1% only in the smallest models."""
    vectors_a_layer = 2 if is_gated(keys) else 13
    positions = keys.word("position_embedding_type") or ("absolute" if encoder else "rope")
    learned = positions == "absolute" and not keys.has("rotary_emb_base", "rope_theta", "global_rope_theta")
    pooler = hidden if keys.count("type_vocab_size") else 0
    return hidden * (layers * vectors_a_layer + 1 + context * learned + pooler)


def _name(config: Mapping[str, Any], params_b: float) -> str:
    keys = Keys(config)
    path = keys.find("_name_or_path")[1]
    if isinstance(path, str) and (name := shown(path.rstrip("/").rpartition("/")[2], 80).strip(". ")):
        return name
    return " ".join(
        filter(None, ("Your", parameters(params_b), shown(keys.word("model_type"), 40).strip(), "model"))
    )
