"""Names the files that are mistaken for a model's config.json."""

from collections.abc import Mapping
from typing import Any

from sizing.engine.models.config.errors import ConfigError

_BESIDE = "Use the config.json from the same folder."
_OTHER_WORK = "Size it as other work, by its memory and what one GPU delivers."
_TELLTALES = (
    (
        {"peft_type", "lora_alpha", "target_modules"},
        "an adapter config (adapter_config.json)",
        "Use the config.json of the base model that it names.",
    ),
    (
        {"tokenizer_class", "added_tokens_decoder", "chat_template", "model_max_length", "do_lower_case"},
        "a tokenizer config (tokenizer_config.json)",
        _BESIDE,
    ),
    ({"added_tokens", "pre_tokenizer"}, "a tokenizer (tokenizer.json)", _BESIDE),
    ({"bos_token", "eos_token", "unk_token"}, "a tokenizer's special tokens", _BESIDE),
    ({"weight_map"}, "an index of weight files (model.safetensors.index.json)", _BESIDE),
    (
        {"image_processor_type", "feature_extractor_type", "processor_class"},
        "a preprocessor config (preprocessor_config.json)",
        _BESIDE,
    ),
    ({"_diffusers_version"}, "the config of a diffusion model, not a language model", _OTHER_WORK),
    ({"quant_method", "bits", "quantization"}, "a quantisation config", _BESIDE),
    (
        {"do_sample", "temperature", "top_p", "_from_model_config", "eos_token_id"},
        "a generation config (generation_config.json)",
        _BESIDE,
    ),
)


def refuse_other_file(config: Mapping[str, Any]) -> None:
    """For a file that gives no shape. A real config that lacks one is told what it lacks instead."""
    if "model_type" in config or "architectures" in config:
        return
    for telltales, name, remedy in _TELLTALES:
        if telltales & config.keys():
            raise ConfigError(f"This is {name}, which does not describe a model's shape. {remedy}")
    raise ConfigError("This does not look like a model's config.json: it has no “hidden_size”.")


def refuse_other_model(config: Mapping[str, Any]) -> None:
    if "vocab_size" not in config and {"patch_size", "image_size"} & config.keys():
        raise ConfigError(f"This is an image model, not a language model. {_OTHER_WORK}")
    if {"num_mel_bins", "conv_stride"} & config.keys() or isinstance(config.get("conv_dim"), list):
        raise ConfigError(f"This is a speech model, not a language model. {_OTHER_WORK}")
    if config.get("is_encoder_decoder") is True:
        raise ConfigError(
            "This is an encoder-decoder model, which cannot be sized from its config. "
            "Give its parameter count instead."
        )
