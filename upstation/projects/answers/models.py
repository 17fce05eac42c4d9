"""The model that a workload's answers name, however it was given."""

import json
from functools import lru_cache
from typing import Any

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.models.config.errors import ConfigError
from sizing.engine.models.config.reader import model_from_config
from sizing.engine.models.config.text import parse_config
from sizing.engine.models.shape import AiModel
from sizing.engine.models.typical import typical_model
from upstation.projects.answers.keys import BY_CONFIG, BY_SIZE, Answers

# Shown before anything is typed, where the catalog has them.
WELL_KNOWN = ("llama-3.3-70b", "llama-3.1-8b", "qwen3-32b", "gpt-oss-120b", "deepseek-r1", "bge-large-en")


def well_known(catalog: Catalog) -> list[AiModel]:
    """The first stands in for "not sure"."""
    listed = {model.slug: model for model in catalog.ai_models if not model.retired}
    known = [listed[slug] for slug in WELL_KNOWN if slug in listed]
    return known or sorted(listed.values(), key=lambda model: model.name.casefold())[: len(WELL_KNOWN)]


def model_choice(work: Answers) -> object:
    """A workload's model as the request gives it."""
    names = {BY_SIZE: ("params_b", "active_params_b"), BY_CONFIG: ("config",)}.get(work.get("model", ""))
    return {name: work[name] for name in names if name in work} if names else work.get("model")


def compact_config(config: bytes | str | dict[str, Any]) -> str:
    """A config.json as it is stored. Raises `ConfigError` unless it describes a model."""
    parsed = config if isinstance(config, dict) else parse_config(config)
    model_from_config(parsed)
    return json.dumps(parsed, separators=(",", ":"))


@lru_cache(maxsize=16)
def _configured(config: str) -> AiModel | None:
    try:
        return model_from_config(parse_config(config))
    except ConfigError:
        return None


def model_of(work: Answers, catalog: Catalog) -> AiModel | None:
    """None while the answers don't yet make a model."""
    model = work.get("model", "")
    if model == BY_CONFIG:
        return _configured(work.get("config", ""))
    if model == BY_SIZE:
        params_b, active_b = work.get("params_b"), work.get("active_params_b")
        return typical_model(params_b, active_b) if params_b and (active_b or 0) <= params_b else None
    return catalog.models.get(model)
