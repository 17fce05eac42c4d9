"""What transformers says of each of its text architectures."""

import dataclasses
import json
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
import transformers
from transformers import CONFIG_MAPPING
from transformers.models.auto import modeling_auto as auto

from tools.architectures.measure import build, cache_streams, parameters
from tools.architectures.samples import Architecture, Sample

Config = dict[str, Any]

_ENCODERS = auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES
_WRITERS = {**auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES, **auto.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES}
_SIZES = ("hidden_size", "num_hidden_layers", "num_attention_heads", "vocab_size")
_NEVER_VARIED = re.compile(
    r"token|_id$|_index$|use_cache|^output_|pretraining_tp|logits|theta|seed|return_dict|decoder$|^chunk_size"
)
_HEAD = {"head_dim": 128}
# Some defaults leave a key blank, and so don't build or run.
_BLANKS: dict[str, Config] = {
    "bamba": {"attn_layer_indices": [9, 18, 27]},
    "dbrx": {"attn_config": {"kv_n_heads": 8, "rope_theta": 5e5, "clip_qkv": 8}},
    "deepseek_v2": {"num_experts_per_tok": 6},
    "dots1": {"n_routed_experts": 128, "n_shared_experts": 2, "num_experts_per_tok": 6},
    "glm4v_moe_text": _HEAD,
    "granitemoehybrid": {"layer_types": (["mamba"] * 7 + ["attention"]) * 4},
    "hunyuan_v1_dense": _HEAD,
    "hunyuan_v1_moe": _HEAD | {"num_experts": 16, "moe_topk": 2},
    "lfm2_moe": {"layer_types": ["conv", "conv", "conv", "full_attention"] * 8},
    "ministral": _HEAD,
    "nemotron": {"num_key_value_heads": 8},
    "step3p7": {"text_config": {"sliding_window": 512}},
}


def quieten() -> None:
    """One thread, and none of the warnings that odd configs draw."""
    warnings.simplefilter("ignore")
    transformers.logging.set_verbosity(transformers.logging.CRITICAL)
    torch.set_num_threads(1)


def model_types() -> list[str]:
    """Decoders, encoders and vision-language models, and the language models inside the last."""
    inner = {_section_type(name, "text_config") for name in _WRITERS} & set(auto.MODEL_MAPPING_NAMES)
    return sorted({*_ENCODERS, *_WRITERS, *inner})


def describe(model_type: str, *, vary: bool) -> Architecture:
    text, tower = _section_type(model_type, "text_config"), _section_type(model_type, "vision_config")
    found = Architecture(
        model_type=model_type,
        defaults=_defaults(model_type),
        synonyms=CONFIG_MAPPING[model_type].attribute_map,
        text_type=text,
        tower_type=tower,
        inner_defaults={name: _defaults(name) for name in (text, tower) if name},
        is_encoder=model_type in _ENCODERS,
        is_varied=vary,
    )
    try:
        default = CONFIG_MAPPING[model_type](**_BLANKS.get(model_type, {}))
        saved = json.loads(default.to_json_string())
        found.samples = samples_of("default", saved)[:1]
    except Exception as error:  # noqa: BLE001 - whatever stops transformers is reported
        found.failure = f"{type(error).__name__}: {error}"[:200]
        return found
    names = [found.synonyms.get(name, name) for name in _SIZES]
    sizes = {name: saved[name] for name in (*names, "num_layers") if name in saved}
    if names[0] in sizes:
        bare = {"model_type": model_type, **sizes, **_BLANKS.get(model_type, {})}
        found.samples += _resized(bare, names[0], "num_layers" if "num_layers" in sizes else names[1])
        if vary:  # a value with which the model no longer runs is one that no real config has
            found.samples += [sample for sample in _varied(bare, found.defaults) if sample.cache is not None]
    return found


def describe_file(label: str, written: Config) -> Architecture:
    found = Architecture(model_type=written.get("model_type", ""))
    try:
        found.samples = samples_of(label, written)
    except Exception as error:  # noqa: BLE001
        found.failure = f"{type(error).__name__}: {error}"[:200]
    return found


def samples_of(label: str, written: Config, varied_key: str = "") -> list[Sample]:
    """A config as it was written, and as transformers saves it again."""
    model_type = written["model_type"]
    with TemporaryDirectory() as folder:
        (Path(folder) / "config.json").write_text(json.dumps(written))
        config = CONFIG_MAPPING[model_type].from_pretrained(folder)
    saved = json.loads(config.to_json_string())
    bare = model_type in _ENCODERS or model_type not in _WRITERS
    names = (auto.MODEL_MAPPING_NAMES if bare else _WRITERS)[model_type]
    class_name = names if isinstance(names, str) else names[0]
    model = build(config, class_name)
    streams = None
    with suppress(Exception):  # a forward pass that reads values can't run on the meta device
        streams = [] if model_type in _ENCODERS else cache_streams(model)
    return [
        Sample(
            label=name,
            varied_key=varied_key,
            config=keys | {"architectures": [class_name]},
            parameters=parameters(model),
            cache=streams,
        )
        for name, keys in ((label, written), (f"{label}, re-saved", saved))
    ]


def _section_type(model_type: str, section: str) -> str:
    with suppress(Exception):
        name = str(getattr(CONFIG_MAPPING[model_type](), section).model_type)
        return name if name in CONFIG_MAPPING and name != model_type else ""
    return ""


def _defaults(model_type: str) -> Config:
    return {
        field.name: field.default
        for field in dataclasses.fields(CONFIG_MAPPING[model_type])
        if isinstance(field.default, int | float | str | list | tuple)
    }


def _resized(bare: Config, hidden: str, layers: str) -> list[Sample]:
    """At its default size, a stated head width often equals the derived one, and a wrong rule passes."""
    deeper = {layers: bare[layers] + 5} if isinstance(bare.get(layers), int) else {}
    wider = {hidden: bare[hidden] * 2}
    for changes in (wider | deeper, deeper, wider, {}):
        with suppress(Exception):  # its other defaults may rule a size out
            return samples_of("resized", bare | changes)
    return []


def _varied(bare: Config, defaults: Config) -> Iterator[Sample]:
    """Each switch flipped and each count doubled, one at a time."""
    for name, value in defaults.items():
        if isinstance(value, int) and name not in bare and not _NEVER_VARIED.search(name):
            other = not value if isinstance(value, bool) else 2 * max(1, value)
            with suppress(Exception):
                yield from samples_of(f"{name} = {other}", bare | {name: other}, name)
