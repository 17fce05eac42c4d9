"""A model from the files that people have: config.json, hf_quant_config.json and the safetensors index."""

import re
from typing import Any

from sizing.engine.models.config.errors import ConfigError, ModelFile
from sizing.engine.models.config.reader import model_from_config
from sizing.engine.models.config.text import as_text, parse_config
from sizing.engine.models.shape import AiModel

Json = dict[str, Any] | str | bytes

MAX_TOTAL_SIZE = 10**15
# An index lists every tensor, in tens of megabytes. Its size stands before that list, or else after it.
INDEX_END_BYTES = 2**16
_TOTAL_SIZE = re.compile(r'"total_size"\s*:\s*("?)([0-9]{1,16}(?:\.[0-9]+)?(?:[eE]\+?[0-9]+)?)\1\s*[,}]')


def read_model(config: Json, quant_config: Json | None = None, total_size: int | None = None) -> AiModel:
    """Each file is parsed already, or is its text."""
    return model_from_config(parsed(config), parsed(quant_config, "quant_config"), total_size)


def parsed(file: Json | None, which: ModelFile = "config") -> dict[str, Any]:
    if file is None:
        return {}
    try:
        return file if isinstance(file, dict) else parse_config(file)
    except ConfigError as error:
        raise ConfigError(str(error), which) from None


def read_total_size(index: bytes) -> int:
    """The checkpoint's bytes, from model.safetensors.index.json or from its two ends alone."""
    ends = index if len(index) <= 2 * INDEX_END_BYTES else index[:INDEX_END_BYTES] + index[-INDEX_END_BYTES:]
    found = _TOTAL_SIZE.search(as_text(ends) or "")
    if not (found and 1 <= float(found[2]) <= MAX_TOTAL_SIZE):
        raise ConfigError(
            "This file gives no “total_size”. Choose model.safetensors.index.json, or leave it out.",
            "total_size",
        )
    return round(float(found[2]))
