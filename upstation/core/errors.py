"""Refusals and failures: a page in the site's style, or under /api/ the API's one error format."""

import sys
from urllib.parse import quote

from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from upstation.core.failures import failure_behind


def problem(
    request: HttpRequest, status: int, title: str, advice: str, *, bare: bool = False
) -> HttpResponse:
    """A `bare` page reads nothing from the database, which may be what has failed."""
    if request.path.startswith("/api/v"):
        return JsonResponse({"errors": [{"field": "", "message": f"{title}. {advice}"}]}, status=status)
    context = {"status": status, "title": title, "advice": advice}
    page = render_to_string("error.html", context, None if bare else request)
    return HttpResponse(page, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        advice = "If you run this site, set UPSTATION_URL to the address that people use."
        return problem(request, 400, "This site doesn't answer at that address", advice)
    if isinstance(exception, RequestDataTooBig | TooManyFieldsSent):
        return problem(request, 400, "That form is too large", "Nothing was saved. Go back and send less.")
    return problem(request, 400, "That request couldn't be read", "Go back, reload the page and try again.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = "Your link or your role doesn't allow it. If you are staff, check that you are signed in."
    return problem(request, 403, "You can't do that here", advice)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = "Nothing was saved. Go back, reload the page and send it again. Forms need cookies to be on."
    return problem(request, 403, "That form has expired", advice)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/p/"):
        advice = "Check that the whole link was copied. It may also have been revoked, or have expired."
        return problem(request, 404, "Nothing opens with this link", advice)
    return problem(request, 404, "There is nothing at this address", "Check it for a typing mistake.")


def server_error(request: HttpRequest) -> HttpResponse:
    if failure := failure_behind(sys.exception()):
        advice = (
            "This was not saved; what you had already saved is safe. Try again later. "
            f"If you run this site, {failure.remedy}."
        )
        response = problem(request, 503, failure.cause, advice, bare=True)
        # For scripts that save as one types, which show no page.
        response["X-Failure"] = quote(failure.cause)
        return response
    advice = "The fault is ours and has been logged. What you had already saved is safe. Try again shortly."
    return problem(request, 500, "Something went wrong", advice, bare=True)
