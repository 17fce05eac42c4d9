"""From the form's answers to the request that the API would be sent."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.compute.model_choice import resolve_model
from sizing.engine.compute.predict import Prediction, PredictRequest, predict
from sizing.engine.models.shape import AiModel
from sizing.engine.models.splitting import split_fault
from sizing.engine.prediction.layout import WIDTHS, usable_widths
from sizing.engine.request.workloads import ModelChoice, ModelConfig, ModelSize
from sizing.engine.values import parse

_SHARED = ("gpu", "precision", "software")
_SERVING = ("concurrent_requests", "input_tokens", "output_tokens", "kv_precision")


class Answer(NamedTuple):
    model: AiModel
    gpus: int  # those in use: a model's heads may not split across all that were offered
    prediction: Prediction
    too_long: bool  # for the model's context, so that it has no speed


def ask(answers: Mapping[str, Any], catalog: Catalog) -> Answer:
    """`answers` is the form's cleaned data."""
    choice = _model_choice(answers)
    model, gpus = resolve_model(choice, catalog), answers["gpus"]
    if answers["work"] == "serve":
        widths = WIDTHS if model.is_encoder else usable_widths(model)
        precision = answers.get("precision") or model.native_precision
        width = max(width for width in widths if width <= gpus and not split_fault(model, precision, width))
        stages = max(1, gpus // WIDTHS[-1])
        gpus = width * stages
        request = {"tensor_parallel": width, "pipeline_stages": stages, **_said(answers, _SERVING)}
    else:
        request = {"kind": "training", "method": answers["work"], "gpus": gpus}
        request |= _said(answers, ("sequence_tokens",))
    request |= {"model": choice, **_said(answers, _SHARED)}
    prediction = predict(parse(PredictRequest, request), catalog)
    return Answer(model, gpus, prediction, (prediction.request_tokens or 0) > model.max_context)


def _model_choice(answers: Mapping[str, Any]) -> ModelChoice:
    if answers["source"] == "config":
        return ModelConfig(**{name: answers[name] for name in ModelConfig.model_fields})
    if answers["source"] == "size":
        return ModelSize(params_b=answers["params_b"], active_params_b=answers["active_params_b"])
    return str(answers["model"])


def _said(answers: Mapping[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    return {name: answers[name] for name in names if answers[name]}
