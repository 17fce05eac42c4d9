from collections.abc import Callable
from typing import TypeVar
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.urls import Resolver404, resolve
from django.utils.cache import patch_cache_control, patch_vary_headers

from upstation.core.errors import problem
from upstation.core.logs import Handler

View = TypeVar("View", bound=Callable[..., HttpResponseBase])

PRIVATE_PATHS = ("/p/", "/setup/", "/accounts/", "/staff/", "/admin/")
TEXT_TYPES = ("text/", "application/json", "image/svg+xml")


def use_public_host(get_response: Handler) -> Handler:
    """Makes every link in mail and PDFs start with UPSTATION_URL.

    A proxy may drop the port from the Host header, or pass on a client's "localhost", which is allowed.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if settings.PUBLIC_URL and settings.TRUSTED_PROXIES and "HTTP_X_FORWARDED_FOR" in request.META:
            request.get_host()  # A name that isn't ours is still refused.
            request.META["HTTP_HOST"] = urlsplit(settings.PUBLIC_URL).netloc
        return get_response(request)

    return middleware


class CompressText(GZipMiddleware):
    """Fonts, PDFs and workbooks are compressed already, and a range must stay the bytes asked for."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if response.status_code == 206 or not response.get("Content-Type", "").startswith(TEXT_TYPES):
            return response
        return super().process_response(request, response)


def keep_private(get_response: Handler) -> Handler:
    """Keeps private pages out of search engines and shared caches, and fragments apart from pages."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        patch_vary_headers(response, ["HX-Request"])
        if request.path.startswith(PRIVATE_PATHS):
            response["X-Robots-Tag"] = "noindex, nofollow"
            patch_cache_control(response, private=True)
        return response

    return middleware


def too_large(request: HttpRequest, limit_bytes: int) -> HttpResponseBase:
    advice = f"The limit is {limit_bytes // 2**20} MB. Nothing was saved."
    return problem(request, 413, "That is too much to send", advice)


def takes_up_to(files_bytes: int) -> Callable[[View], View]:
    """Lets anyone send a view files of this size, and the form around them."""

    def mark(view: View) -> View:
        view.files_bytes = files_bytes  # type: ignore[attr-defined]
        return view

    return mark


# A config.json runs to 8 MB, and has other files beside it.
takes_model_files = takes_up_to(settings.MAX_STAFF_FILES_BYTES)


def _files_bytes(request: HttpRequest) -> int:
    anywhere: int = settings.MAX_STAFF_FILES_BYTES if request.user.is_authenticated else 0
    try:
        return max(anywhere, getattr(resolve(request.path_info).func, "files_bytes", 0))
    except Resolver404:
        return anywhere


def refuse_unreadable(get_response: Handler) -> Handler:
    """Turns away, before any view reads it, a body past the limit or an address that holds a NUL."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        query = request.META.get("QUERY_STRING", "")
        if "\0" in request.path or "\0" in query or "%00" in query:
            return problem(request, 400, "That address couldn't be read", "It holds a NUL character.")
        declared = str(request.META.get("CONTENT_LENGTH", ""))
        size = float(declared) if declared.isdecimal() else 0
        if size > settings.MAX_BODY_BYTES:
            files_bytes = _files_bytes(request)
            if size > files_bytes + settings.MAX_BODY_BYTES:
                return too_large(request, files_bytes or settings.MAX_BODY_BYTES)
        return get_response(request)

    return middleware
