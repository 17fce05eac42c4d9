"""The model that a workload's answers name, however it was given."""

import json
from functools import lru_cache
from typing import Any

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.models.config.errors import ConfigError
from sizing.engine.models.config.files import Json, parsed, read_model
from sizing.engine.models.config.shortening import shorten
from sizing.engine.models.shape import AiModel
from sizing.engine.models.typical import typical_model
from upstation.projects.answers.keys import BY_CONFIG, BY_SIZE, FILE_FIELDS, Answers

# Shown before anything is typed, where the catalog has them.
WELL_KNOWN = ("llama-3.3-70b", "llama-3.1-8b", "qwen3-32b", "gpt-oss-120b", "deepseek-r1", "bge-large-en")


def well_known(catalog: Catalog) -> list[AiModel]:
    """The first stands in for "not sure"."""
    listed = {model.slug: model for model in catalog.ai_models if not model.retired}
    known = [listed[slug] for slug in WELL_KNOWN if slug in listed]
    return known or sorted(listed.values(), key=lambda model: model.name.casefold())[: len(WELL_KNOWN)]


def model_choice(work: Answers) -> object:
    """A workload's model as the request gives it."""
    names = {BY_SIZE: ("params_b", "active_params_b"), BY_CONFIG: FILE_FIELDS}.get(work.get("model", ""))
    return {name: work[name] for name in names if name in work} if names else work.get("model")


def stored_files(
    config: Json, quant_config: Json | None = None, total_size: int | None = None
) -> dict[str, Any]:
    """A model's files, as answers. Raises `ConfigError` unless they describe a model."""
    short, beside = shorten(parsed(config), parsed(quant_config, "quant_config"))
    if total_size:
        read_model(short, beside, total_size)
    files = {"config": _compact(short), "quant_config": beside and _compact(beside), "total_size": total_size}
    return {"model": BY_CONFIG} | {name: value for name, value in files.items() if value}


def _compact(config: dict[str, Any]) -> str:
    return json.dumps(config, separators=(",", ":"))


@lru_cache(maxsize=16)
def _configured(config: str, quant_config: str | None, total_size: int | None) -> AiModel | None:
    try:
        return read_model(config, quant_config, total_size)
    except ConfigError:
        return None


def model_of(work: Answers, catalog: Catalog) -> AiModel | None:
    """None while the answers don't yet make a model."""
    model = work.get("model", "")
    if model == BY_CONFIG:
        return _configured(work.get("config", ""), work.get("quant_config"), work.get("total_size"))
    if model == BY_SIZE:
        params_b, active_b = work.get("params_b"), work.get("active_params_b")
        return typical_model(params_b, active_b) if params_b and (active_b or 0) <= params_b else None
    return catalog.models.get(model)
