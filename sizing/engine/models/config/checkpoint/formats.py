"""The formats that quantising tools write, each in its own words."""

from typing import NamedTuple

from sizing.engine.models.config.keys import Keys
from sizing.engine.models.weights import STORED_BITS
from sizing.engine.values import Precision


class Format(NamedTuple):
    precision: Precision
    bits: float  # a weight, with its share of the scales
    group: int = 0  # weights that share a scale, where a GPU must hold them all
    int8_activations: bool = False


PLAIN = Format("bf16", 16)
# MX formats have an 8-bit scale for 32 weights. Engines pad them, so any width will do.
MXFP4 = Format("fp4", 4 + 8 / 32)
_MXFP8 = Format("fp8", 8 + 8 / 32)
_NVFP4 = Format("fp4", STORED_BITS["fp4"], 16)
_W8A8 = Format("int8", 8, int8_activations=True)
# The first word that a name holds gives its format.
_NAMED = (
    ("mxfp4", MXFP4),
    ("mxfp8", _MXFP8),
    ("fp4", _NVFP4),
    ("w4a", Format("int4", STORED_BITS["int4"])),
    ("int4", Format("int4", STORED_BITS["int4"])),
    ("fp8", Format("fp8", 8)),
    ("w8a8", _W8A8),
    ("int8_sq", _W8A8),
    ("smoothquant", _W8A8),
    ("w8a16", Format("int8", 8)),
    ("int8", Format("int8", 8)),
    ("eetq", Format("int8", 8)),
)


def is_mlx(section: Keys) -> bool:
    return section.has("bits") and section.has("group_size") and not section.has("quant_method", "quant_algo")


def stated_format(section: Keys) -> Format | None:
    """Of a whole checkpoint, or of one entry in it. None if it names none that is known."""
    if section.has("weights"):
        return _compressed_tensors(section.section("weights"), section.section("input_activations"))
    if section.has("weight"):
        return _quark(section.section("weight"), section.section("input_tensors"))
    if is_mlx(section):
        return _mlx(section)
    group = section.count("group_size", "q_group_size")
    name = " ".join(
        section.word(key) for key in ("quant_algo", "quant_method", "qformat_weight", "data_type")
    )
    if named := _named(name.replace("_fp", "fp") if "mx_" in name else name):
        return _in_groups(named, group, section)
    if section.flag("load_in_4bit", "_load_in_4bit"):
        return Format("int4", 4.127 if section.flag("bnb_4bit_use_double_quant") else 4.5)
    if section.flag("load_in_8bit", "_load_in_8bit"):
        return Format("int8", 8)
    bits = section.ratio("bits", "w_bit", "nbits", default=0)
    return _integers(bits, 16 + bits, group) if bits else None


def _named(name: str) -> Format | None:
    return next((named for word, named in _NAMED if word in name), None)


def _in_groups(named: Format, group: int, section: Keys) -> Format:
    if named.precision == "fp8" and (block := section.items("weight_block_size")):
        return named._replace(group=Keys({"weight_block_size": block[-1]}).count("weight_block_size"))
    return _integers(4, 20, group) if named.precision == "int4" and group else named


def _integers(bits: float, scale_bits: float, group: int) -> Format:
    """GPTQ and AWQ keep a 16-bit scale and a zero point for each group.

    >>> _integers(4, 16 + 4, 128).bits
    4.15625
    """
    if bits > 8:
        return PLAIN
    return Format("int4" if bits <= 5 else "int8", bits + (scale_bits / group if group else 0), group)


def _compressed_tensors(weights: Keys, activations: Keys) -> Format | None:
    bits, group = weights.count("num_bits"), weights.count("group_size")
    if not bits or bits > 8:
        return PLAIN if bits else None
    if weights.word("type") != "float":
        found = _integers(bits, 16 + (0 if weights.flag("symmetric", default=True) else bits), group)
        eight = bits == activations.count("num_bits") == 8 and activations.word("type") != "float"
        return found._replace(int8_activations=eight)
    if group == 32:
        return MXFP4 if bits <= 4 else _MXFP8
    if bits <= 4:
        return _NVFP4
    return Format("fp8", 8, group or weights.count("block_structure"))


def _quark(weight: Keys, activations: Keys) -> Format | None:
    dtype, group = weight.word("dtype"), weight.count("group_size")
    if dtype == "fp4" and group != 16:
        return MXFP4
    found = _W8A8 if dtype == activations.word("dtype") == "int8" else _named(dtype)
    return found and _in_groups(found, group, weight)


def _mlx(section: Keys) -> Format:
    """Its own format has a 16-bit scale and a 16-bit offset for each group."""
    bits, group = section.ratio("bits", default=16), section.count("group_size")
    return _named(section.word("mode")) or _integers(bits, 32, group)
