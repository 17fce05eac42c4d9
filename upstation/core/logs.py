"""Logs that hold no private links."""

import logging
import re
import time
from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

Handler = Callable[[HttpRequest], HttpResponseBase]

logger = logging.getLogger("upstation.requests")

# Project links, the first administrator's link and password resets, also when quoted inside another URL.
PRIVATE_LINK = re.compile(r"((?:/|%2F)(?:p|setup|key)(?:/|%2F)+)[^/\s'\"]+", re.IGNORECASE)


class PrivateFormatter(logging.Formatter):
    """Masks the finished text, so tracebacks and libraries' messages are covered too."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%dT%H:%M:%S%z")

    def format(self, record: logging.LogRecord) -> str:
        return PRIVATE_LINK.sub(r"\1[private]", super().format(record))


def log_requests(get_response: Handler) -> Handler:
    """One line a request. The query is left out: it can hold a link, or a customer's name in a search."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        started = time.perf_counter()
        response = get_response(request)
        elapsed_ms = 1000 * (time.perf_counter() - started)
        path = request.get_full_path().partition("?")[0]
        logger.info("%s %s %d %.0f ms", request.method, path, response.status_code, elapsed_ms)
        return response

    return middleware
