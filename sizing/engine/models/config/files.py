"""A model from the files that people have: config.json, hf_quant_config.json and the safetensors index."""

from typing import Any

from sizing.engine.models.config.errors import ConfigError
from sizing.engine.models.config.reader import model_from_config
from sizing.engine.models.config.text import parse_config
from sizing.engine.models.shape import AiModel

Json = dict[str, Any] | str | bytes


def read_model(config: Json, quant_config: Json | None = None, total_size: int | None = None) -> AiModel:
    """Each file is parsed already, or is its text."""
    parsed = _parsed(config)
    try:
        beside = None if quant_config is None else _parsed(quant_config)
    except ConfigError as error:
        raise ConfigError(str(error), "quant_config") from None
    return model_from_config(parsed, beside, total_size)


def _parsed(file: Json) -> dict[str, Any]:
    return file if isinstance(file, dict) else parse_config(file)
