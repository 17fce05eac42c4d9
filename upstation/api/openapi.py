"""The OpenAPI document, made from the engine's own schemas so that the two can't drift apart."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from pydantic import BaseModel, Field
from pydantic.json_schema import JsonSchemaMode, models_json_schema

from sizing.engine.compute.predict import Prediction, PredictRequest
from sizing.engine.design.result import Design
from sizing.engine.request.requirement import Requirement
from upstation.api.examples import Example

Json = dict[str, Any]
REFERENCE = "#/components/schemas/{model}"


class Error(BaseModel):
    field: str = Field(description="A path such as `workloads.0.precision`; empty for the whole request")
    message: str


class Errors(BaseModel):
    errors: list[Error]


@dataclass(frozen=True)
class Route:
    name: str
    summary: str
    description: str
    request: type[BaseModel]
    answer: type[BaseModel] | None


ROUTES = (
    Route(
        "size",
        "Size and price a requirement",
        "Give a workload, a GPU count or a budget. A design that can't be built is still an answer: "
        "`buildable` is false, and `findings` say why and what to change.",
        Requirement,
        Design,
    ),
    Route(
        "predict",
        "Predict speed on given hardware",
        "Give one workload and a `gpu`. Figures are best estimates, with no safety margin.",
        PredictRequest,
        Prediction,
    ),
    Route(
        "pdf",
        "Get the estimate as a PDF",
        "Takes the same request as `size`. Nothing is saved.",
        Requirement,
        None,
    ),
)
REFUSALS = {
    "400": "The address couldn't be read",
    "413": "The body is over 1 MB, or 9 MB with a model's config",
    "422": "The body isn't a valid request",
    "429": "Too many requests from this address; wait for `Retry-After` seconds",
}


def _schemas(models: list[type[BaseModel]], mode: JsonSchemaMode) -> Json:
    _, schema = models_json_schema([(model, mode) for model in models], ref_template=REFERENCE)
    return dict(schema["$defs"])


@cache
def request_schemas() -> Json:
    return _schemas([Requirement, PredictRequest], "validation")


@cache
def answer_schemas() -> Json:
    schemas = _schemas([Design, Prediction, Errors], "serialization")
    for schema in schemas.values():
        # A later release may add fields to an answer, which must not break a generated client.
        schema.pop("additionalProperties", None)
    return schemas


def _content(model: type[BaseModel], **more: object) -> Json:
    return {"application/json": {"schema": {"$ref": REFERENCE.format(model=model.__name__)}, **more}}


def _operation(route: Route, shown: list[Example]) -> Json:
    examples = {e.slug: {"summary": e.title, "value": e.request} for e in shown if e.route == route.name}
    refusals = REFUSALS if route.answer else {**REFUSALS, "503": "The PDF couldn't be made; try again"}
    responses: Json = {
        "200": {
            "description": "The answer",
            "content": _content(route.answer) if route.answer else {"application/pdf": {}},
        },
        **{status: {"description": why, "content": _content(Errors)} for status, why in refusals.items()},
    }
    responses["429"]["headers"] = {"Retry-After": {"schema": {"type": "integer"}}}
    return {
        "operationId": route.name,
        "summary": route.summary,
        "description": route.description,
        "requestBody": {"required": True, "content": _content(route.request, examples=examples)},
        "responses": responses,
    }


def document(site_url: str, examples: list[Example]) -> Json:
    return {
        "openapi": "3.1.0",
        "info": {"title": "UpStation", "version": "1", "description": "Sizes and prices GPU infrastructure."},
        "servers": [{"url": site_url}],
        "paths": {f"/api/v1/{route.name}": {"post": _operation(route, examples)} for route in ROUTES},
        "components": {"schemas": answer_schemas() | request_schemas()},
    }
