"""From a config.json to a model: its parameters are counted module by module."""

import re
from collections.abc import Mapping
from textwrap import shorten
from typing import Any

from pydantic import ValidationError

from sizing.engine.common.refusals import refusal_in_words
from sizing.engine.common.words import parameters
from sizing.engine.models.config.checkpoint.total_size import draft_params, sized_by_index
from sizing.engine.models.config.checkpoint.weighing import published_weights
from sizing.engine.models.config.doubts import note_doubts
from sizing.engine.models.config.embeddings import read_embeddings, read_positions, read_tables
from sizing.engine.models.config.errors import ConfigError
from sizing.engine.models.config.families import family_of
from sizing.engine.models.config.keys import Keys, shown
from sizing.engine.models.config.layers import LAYER_KEYS
from sizing.engine.models.config.modules import Part
from sizing.engine.models.config.stack import Block, read_stack, stack_shape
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
_QUANTIZATION_KEYS = ("quantization_config", "compression_config", "quantization")
_TEXT_SECTIONS = ("text_config", "llm_config", "language_config")
_GROUPED_SECTIONS = ("moe", "attn_config", "ffn_config", "sparse_attention_config")
_INHERITED = ("dtype", "torch_dtype", "tie_word_embeddings", "expert_dtype", *_QUANTIZATION_KEYS)
# Some publishers end a generative model's class in "Model" too: ChatGLMModel, Qwen2_5OmniModel.
_WRITES = re.compile("CausalLM|LMHead|ConditionalGeneration|Chat|Omni")
_SCORES = re.compile("Classification|Reward|Ranking|Retrieval|Embedding|MaskedLM")
_SAYS_QUANTIZED = re.compile("fp[48]|int[48]|awq|gptq|w[48]a", re.IGNORECASE)
_UNSTATED_CONTEXT = 131_072
_LONGEST_NOTE = 1000


def model_from_config(
    config: Mapping[str, Any], quant_config: Mapping[str, Any] | None = None, total_size: int | None = None
) -> AiModel:
    """`quant_config` is hf_quant_config.json, and `total_size` the bytes in the safetensors index.

    Raises ConfigError, with a message for whoever supplied the files.
    """
    outer = Keys(config)
    if (thinker := outer.section("thinker_config")).values:
        outer = Keys(
            {name: config[name] for name in _QUANTIZATION_KEYS if name in config} | dict(thinker.values)
        )
    keys = _text_keys(outer)
    if not keys.has(*_HIDDEN_KEYS):
        refuse_other_file(config)
    refuse_other_model(keys.values)
    hidden = keys.required("the hidden size", *_HIDDEN_KEYS)
    blocks = read_stack(keys, hidden)
    fields = _shape(outer, keys, hidden, blocks, _quantization(keys, quant_config or {}))
    fields["name"] = _name(config, fields["params_b"])
    if not total_size and _SAYS_QUANTIZED.search(fields["name"]) and "native_dense_bits" not in fields:
        keys.assume(
            "Its name says that it is quantised and its config does not, so it was sized unquantised. "
            "Give its hf_quant_config.json too."
        )
    if total_size:
        model = _validated(fields)
        draft = draft_params(keys, blocks[-1].modules, model.embedding_params_b * 1e9)
        fields |= sized_by_index(keys, model, total_size, draft)
    note_doubts(keys, outer.word("model_type"))
    return _validated(
        fields | {"unverified": shorten(" ".join(keys.assumptions), _LONGEST_NOTE, placeholder=" …")}
    )


def _validated(fields: dict[str, Any]) -> AiModel:
    try:
        return AiModel(slug="custom", **fields)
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
    model_type = family_of(model_type).text_type or model_type
    family = family_of(model_type)
    values = {name: outer.values[name] for name in _INHERITED if outer.states(name)}
    for name in _GROUPED_SECTIONS:
        values |= text.section(name).values
    values |= {name: value for name, value in text.values.items() if name not in _GROUPED_SECTIONS}
    values["model_type"] = model_type
    tied = outer.values.get("tie_word_embeddings")
    if tied or (tied is False and "text_may_tie" not in family_of(outer.word("model_type")).defaults):
        values["tie_word_embeddings"] = tied
    defaults = dict(family.defaults)
    for source in (values, defaults):
        source |= {usual: source[own] for usual, own in family.synonyms.items() if own in source}
    if text is outer:  # only a nested config leaves out its size, so here a gap is a damaged file
        defaults = {name: value for name, value in defaults.items() if name not in _HIDDEN_KEYS + LAYER_KEYS}
    if family.is_encoder:
        defaults = {"encoder_family": True, "position_embedding_type": "absolute"} | defaults
    return Keys(values, defaults)


def _quantization(keys: Keys, quant_config: Mapping[str, Any]) -> Keys:
    """A config may hold its settings under more than one name. The file beside it wins."""
    beside = Keys(quant_config).section("quantization").values or quant_config
    if quant_config and not {"quant_algo", "quant_method", "bits", "w_bit", "config_groups"} & beside.keys():
        raise ConfigError(
            "The quantisation file names no format. Use the model's hf_quant_config.json.", "quant_config"
        )
    values: dict[str, Any] = {}
    for name in _QUANTIZATION_KEYS:
        section = keys.section(name)
        values |= section.section("quantization").values or section.values
    values |= beside
    # ModelOpt writes a null algorithm where it quantised only the cache.
    names_weights = any(
        value for name, value in values.items() if "kv_cache" not in name and name != "exclude_modules"
    )
    return Keys(values if names_weights else {})


def _shape(outer: Keys, keys: Keys, hidden: int, blocks: list[Block], quantization: Keys) -> dict[str, Any]:
    shape = stack_shape(keys, hidden, blocks)
    vocab = keys.required("the size of the vocabulary", "vocab_size", "padded_vocab_size")
    encoder = _writes_nothing(outer, keys)
    tied = keys.flag("tie_word_embeddings", "tied_embeddings", "tie_embedding")
    context = keys.count(*_CONTEXT_KEYS) or _UNSTATED_CONTEXT
    around = [
        *read_embeddings(keys, hidden, vocab, has_output=not (tied or encoder)),
        *read_positions(keys, hidden, context),
        *read_tables(keys, hidden, vocab, len(blocks)),
    ]
    layers = [block.modules for block in blocks]
    params: dict[Part, int] = {"experts": 0, "table": 0}
    for modules in (around, *layers):
        for module in modules:
            params[module.part] = params.get(module.part, 0) + module.params
    text, vision = sum(params.values()), vision_params(outer, keys, hidden)
    idle = params["experts"] * (1 - shape["experts_per_token"] / (shape["experts"] or 1))
    return {
        "params_b": (text + vision) / 1e9,
        "active_params_b": round(text - idle - params["table"]) / 1e9,
        "vision_params_b": vision / 1e9,
        "lookup_params_b": params["table"] / 1e9,
        "is_encoder": encoder,
        "hidden_size": hidden,
        "vocab": vocab,
        "tied_embeddings": tied,
        "max_context": context,
        **shape,
        **published_weights(keys, quantization, layers, around),
    }


def _writes_nothing(outer: Keys, keys: Keys) -> bool:
    """BERT's kin, and decoders that are built to embed or to score."""
    classes = [str(name) for name in outer.items("architectures") + keys.items("architectures")]
    if any(_SCORES.search(name) for name in classes):
        return True
    if keys.flag("is_decoder") or any(_WRITES.search(name) for name in classes):
        return False
    generator = outer.section("auto_map").word("AutoModelForCausalLM").rpartition(".")[2]
    bare = any(name.endswith("Model") and name.lower() != generator for name in classes)
    return bare or keys.flag("encoder_family") or keys.states("type_vocab_size")


def _name(config: Mapping[str, Any], params_b: float) -> str:
    keys = Keys(config)
    path = keys.find("_name_or_path")[1]
    if isinstance(path, str) and (name := shown(path.rstrip("/").rpartition("/")[2], 80).strip(". ")):
        return name
    return " ".join(
        filter(None, ("Your", parameters(params_b), shown(keys.word("model_type"), 40).strip(), "model"))
    )
