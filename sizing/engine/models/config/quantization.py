"""The precision that a checkpoint is published in, and what its weights really take."""

import re
from typing import Any, NamedTuple

from sizing.engine.models.config.feed_forward import FeedForward
from sizing.engine.models.config.keys import Keys, shown
from sizing.engine.models.weights import STORED_BITS
from sizing.engine.values import Precision

_MXFP4_BITS = 4 + 8 / 32
_PLAIN_BITS = 16
_SKIP_KEYS = (
    "ignore",
    "modules_to_not_convert",
    "exclude_modules",
    "ignored_layers",
    "llm_int8_skip_modules",
)
# A whole block or one of its large matrices, and not merely its norm or router.
_ATTENTION = re.compile(r"(self_attn|linear_attn|attention)(\W*$|\W+\w*proj)")
_SHARED = re.compile(r"shared_experts?(\W*$|\W+\w*proj)")
_DENSE = re.compile(r"(mlp|feed_forward)\W+(gate|up|down)[\w|()]*_proj")
_LAYER = re.compile(r"layers\\?\.(\d{1,4})\b")


class Format(NamedTuple):
    precision: Precision
    bits: float  # a weight, with its share of the scales


def read_precision(
    keys: Keys, *, mixer_params: int, blocks: FeedForward, layers: int, is_encoder: bool
) -> dict[str, Any]:
    """The fields of AiModel that describe the published weights."""
    section = keys.section("quantization_config", "compression_config", "quantization")
    stored = _quantized_format(section) if section.values else None
    if stored is None:
        if section.values:
            method = shown(section.word("quant_method") or "unnamed", 40)
            keys.assume(f"Its quantisation ({method}) is unknown, so the weights were taken as unquantised.")
        return {"native_precision": _plain_precision(keys, is_encoder)}

    skipped = _skipped_names(section)
    parts = ((mixer_params, _ATTENTION), (blocks.shared, _SHARED), (blocks.dense, _DENSE))
    plain = sum(params * _skipped_share(skipped, pattern, layers) for params, pattern in parts)
    plain_share = plain / max(1, sum(params for params, _ in parts))
    experts = Format("fp4", _MXFP4_BITS) if "fp4" in keys.word("expert_dtype") else stored
    return {
        "native_precision": experts.precision,
        "native_dense_bits": round(stored.bits + plain_share * (_PLAIN_BITS - stored.bits), 3),
        "native_expert_bits": round(experts.bits, 3) if blocks.experts else 0,
    }


def _plain_precision(keys: Keys, is_encoder: bool) -> Precision:
    """Serving engines load a generative model's FP32 checkpoint at 16 bits."""
    dtype = keys.word("dtype", "torch_dtype").removeprefix("torch.")
    if dtype == "float32" and is_encoder:
        return "fp32"
    if dtype.startswith("float8"):
        return "fp8"
    return "fp16" if dtype == "float16" else "bf16"


def _quantized_format(section: Keys) -> Format | None:
    groups = section.section("config_groups")
    if groups.values:
        weights = groups.section(next(iter(groups.values))).section("weights")
        if bits := weights.count("num_bits"):
            return _format(bits, weights.word("type") == "float", weights.count("group_size"))
    name = " ".join(section.word(key) for key in ("quant_algo", "quant_method", "qformat_weight"))
    if "mxfp4" in name:
        return Format("fp4", _MXFP4_BITS)
    named: tuple[tuple[str, Precision], ...] = (("fp4", "fp4"), ("w4a", "int4"), ("fp8", "fp8"))
    for word, precision in named:
        if word in name:
            return Format(precision, STORED_BITS[precision])
    if section.flag("load_in_4bit", "_load_in_4bit"):
        return Format("int4", 4.127 if section.flag("bnb_4bit_use_double_quant") else 4.5)
    if section.flag("load_in_8bit", "_load_in_8bit") or "int8" in name:
        return Format("int8", 8)
    stated = section.ratio("bits", "w_bit", "nbits", default=0)
    return _format(stated, False, section.count("group_size", "q_group_size")) if stated else None


def _format(bits: float, floating: bool, group: int) -> Format | None:
    if bits > 8:
        return None
    scale_bits = (8 if floating else 16 + bits) / group if group else 0
    if floating:
        return Format("fp4" if bits <= 4 else "fp8", bits + scale_bits)
    return Format("int4" if bits <= 4 else "int8", bits + scale_bits)


def _skipped_names(section: Keys) -> list[str]:
    names = section.find(*_SKIP_KEYS)[1]
    texts = [name[:200] for name in names if isinstance(name, str)] if isinstance(names, list) else []
    return [name for name in texts if not re.search("vision|visual|audio|mtp", name)]


def _skipped_share(skipped: list[str], pattern: re.Pattern[str], layers: int) -> float:
    """The share of layers in which this part was left at 16 bits."""
    found = [_LAYER.search(name) for name in skipped if pattern.search(name)]
    if not all(found):
        return 1.0
    return min(1.0, len({int(match[1]) for match in found if match}) / layers)
