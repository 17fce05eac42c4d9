"""From a slug, a size or a config.json to a model."""

from difflib import get_close_matches
from typing import Any

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.models.config.errors import ConfigError
from sizing.engine.models.shape import AiModel
from sizing.engine.models.typical import typical_model
from sizing.engine.request.workloads import Inference, ModelChoice, ModelSize, ModelWork
from sizing.engine.values import RequestError


def resolve_model(choice: ModelChoice, catalog: Catalog, field: str = "model") -> AiModel:
    if isinstance(choice, str):
        if choice in catalog.models:
            return catalog.models[choice]
        near = get_close_matches(choice.lower(), catalog.models, n=3)
        hint = f" Did you mean {', '.join(near)}?" if near else ""
        raise RequestError.at(field, f"The catalog has no model '{choice}'.{hint}")
    if isinstance(choice, ModelSize):
        return typical_model(choice.params_b, choice.active_params_b)
    try:
        return choice.shape
    except ConfigError as error:
        raise RequestError.at(f"{field}.{error.file}", str(error)) from None


def measured_gpu(sku: str | None, catalog: Catalog, path: str) -> str | None:
    if sku and sku not in catalog.gpus:
        raise RequestError.at(path + "measured_on", f"The catalog has no GPU '{sku}'")
    return sku


def model_fields(work: ModelWork, catalog: Catalog, path: str, platform: str | None) -> dict[str, Any]:
    """The fields of a `ModelTask` that take no default. `path` prefixes field names, as in `workloads.0.`."""
    model = resolve_model(work.model, catalog, path + "model")
    if isinstance(work, Inference) and work.output_tokens == 0:
        model = model.as_embedder()
    return {
        "label": work.name or model.name,
        "share": work.share,
        "model": model,
        "measured_tokens_per_s_per_gpu": work.measured_tokens_per_s_per_gpu,
        "measured_on": measured_gpu(work.measured_on, catalog, path) or platform,
    }
