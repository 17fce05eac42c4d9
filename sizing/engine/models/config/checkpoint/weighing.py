"""Sums the modules' formats into the fields of AiModel that describe the published weights."""

from collections import Counter
from math import gcd
from typing import Any

from sizing.engine.models.config.checkpoint.formats import PLAIN, Format
from sizing.engine.models.config.checkpoint.rules import Placed, assign_formats
from sizing.engine.models.config.keys import Keys
from sizing.engine.models.config.modules import Module
from sizing.engine.values import Precision

_FIELDS = {
    "experts": "native_expert_bits",
    "embedding": "native_embedding_bits",
    "table": "native_embedding_bits",
    "output": "native_output_bits",
}


def published_weights(
    keys: Keys, section: Keys, layers: list[list[Module]], around: list[Module]
) -> dict[str, Any]:
    """`section` holds the quantisation's settings, and `around` the modules outside the layers."""
    modules: list[Placed] = [(None, module) for module in around]
    modules += (
        [(index, module) for index, layer in enumerate(layers) for module in layer] if section.values else []
    )
    formats = assign_formats(keys, section, modules) if section.values else [PLAIN]
    stored = [(module, each) for (_, module), each in zip(modules, formats, strict=False)]
    by_precision: Counter[Precision] = Counter()
    for module, each in stored:
        if each != PLAIN:
            by_precision[each.precision] += module.params
    if not by_precision:
        return {"native_precision": _plain_precision(keys)}
    return {
        "native_precision": by_precision.most_common(1)[0][0],
        "int8_activations": any(each.int8_activations for each in formats),
        **_mean_bits(stored),
        **_scale_groups(stored, by_precision.most_common(1)[0][0]),
    }


def _plain_precision(keys: Keys) -> Precision:
    """Serving engines load a decoder's FP32 checkpoint at 16 bits."""
    dtype = keys.word("dtype", "torch_dtype").removeprefix("torch.")
    if dtype == "float32" and (keys.flag("encoder_family") or keys.states("type_vocab_size")):
        return "fp32"
    if dtype.startswith("float8"):
        return "fp8"
    return "fp16" if dtype == "float16" else "bf16"


def _mean_bits(stored: list[tuple[Module, Format]]) -> dict[str, float]:
    params: Counter[str] = Counter()
    bits: dict[str, float] = {}
    for module, each in stored:
        field = _FIELDS.get(module.part, "native_dense_bits")
        params[field] += module.params
        bits[field] = bits.get(field, 0) + module.params * each.bits
    return {field: round(bits[field] / params[field], 3) for field in params}


def _scale_groups(stored: list[tuple[Module, Format]], precision: Precision) -> dict[str, int]:
    """The most GPUs that every block's groups divide among. A width that is no whole number of
    groups can't be split at all. FP8 blocks beside 4-bit weights can be padded, so they don't count."""
    groups = {"dense_scale_groups": 0, "expert_scale_groups": 0}
    for module, each in stored:
        if module.split_width and each.group and (each.precision != "fp8" or precision == "fp8"):
            field = "expert_scale_groups" if module.part == "experts" else "dense_scale_groups"
            whole, left_over = divmod(module.split_width, each.group)
            groups[field] = gcd(groups[field], 1 if left_over else whole)
    return groups
