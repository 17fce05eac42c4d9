from collections.abc import Callable
from functools import wraps

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe
from pydantic import BaseModel

from sizing.documents.pdf import Cover, RenderError, estimate_pdf
from sizing.engine.compute.predict import PredictRequest
from sizing.engine.compute.predict import predict as predict_speed
from sizing.engine.request.requirement import Requirement
from sizing.engine.size import size as size_design
from sizing.engine.values import RequestError, parse
from upstation.accounts.seller import current_seller
from upstation.api import openapi, reference
from upstation.api.examples import examples
from upstation.api.reading import MAX_REQUEST_BYTES, decode, read_request, size_limit
from upstation.catalog.versions import current_catalog
from upstation.core.errors import problem
from upstation.core.limits import refusal
from upstation.core.middleware import takes_model_files, too_large


def _body(request: HttpRequest) -> bytes:
    # Django takes a chunked body for an empty one, though the server can say where it ends.
    if not request.META.get("CONTENT_LENGTH") and request.META.get("wsgi.input_terminated"):
        return bytes(request.META["wsgi.input"].read(MAX_REQUEST_BYTES + 1))
    return request.body


def json_route(
    view: Callable[[HttpRequest, object], HttpResponseBase],
) -> Callable[[HttpRequest], HttpResponseBase]:
    """Hands a view the request's JSON. No route stores anything, so there is nothing for CSRF to guard."""

    @takes_model_files
    @csrf_exempt
    @wraps(view)
    def route(request: HttpRequest) -> HttpResponseBase:
        if request.method != "POST":
            response = problem(request, 405, "This address takes POST", "The API is described at /api/.")
            response["Allow"] = "POST"
            return response
        if refused := refusal(request, "api"):
            return refused
        body = _body(request)
        if len(body) > MAX_REQUEST_BYTES:
            return too_large(request, MAX_REQUEST_BYTES)
        try:
            text = decode(body)
            if len(body) > size_limit(text):
                return too_large(request, size_limit(text))
            return view(request, read_request(text))
        except RequestError as error:
            return JsonResponse({"errors": error.errors}, status=422)

    return route


def _answer(answer: BaseModel) -> HttpResponse:
    return HttpResponse(answer.model_dump_json(), content_type="application/json")


@json_route
def size(request: HttpRequest, data: object) -> HttpResponse:
    return _answer(size_design(parse(Requirement, data), current_catalog()))


@json_route
def predict(request: HttpRequest, data: object) -> HttpResponse:
    return _answer(predict_speed(parse(PredictRequest, data), current_catalog()))


@json_route
def pdf(request: HttpRequest, data: object) -> HttpResponse:
    design = size_design(parse(Requirement, data), current_catalog())
    if refused := refusal(request, "pdfs"):
        return refused
    try:
        estimate = estimate_pdf(design, Cover(dated=timezone.localdate(), seller=current_seller()))
    except RenderError as error:
        return JsonResponse({"errors": [{"field": "", "message": str(error)}]}, status=503)
    headers = {"Content-Disposition": 'attachment; filename="estimate.pdf"'}
    return HttpResponse(estimate.content, content_type="application/pdf", headers=headers)


def _site_url(request: HttpRequest) -> str:
    return settings.PUBLIC_URL or request.build_absolute_uri("/").removesuffix("/")


@require_safe
def openapi_document(request: HttpRequest) -> HttpResponse:
    return JsonResponse(openapi.document(_site_url(request), examples(current_catalog())))


@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    shown = examples(current_catalog())
    routes = [
        (route, reference.prose(route.description), [e for e in shown if e.route == route.name])
        for route in openapi.ROUTES
    ]
    context = {
        "site_url": _site_url(request),
        "routes": routes,
        "refusals": {status: reference.prose(why) for status, why in openapi.REFUSALS.items()},
        "requests": reference.tables(
            openapi.request_schemas(), ("Requirement", "PredictRequest"), is_request=True
        ),
        "answers": reference.tables(openapi.answer_schemas(), ("Design", "Prediction"), is_request=False),
    }
    return render(request, "api/docs.html", context)
