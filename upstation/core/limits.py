"""Rate limits that hold across workers and instances."""

import ipaddress
import math
import time
from typing import Literal

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from upstation.core.errors import problem

LimitName = Literal["projects", "quotes", "pdfs", "logs", "api", "fetches"]

# One statement, so that two workers can't both take the last place. SQLite and PostgreSQL share the syntax.
COUNT_REQUEST = """
    INSERT INTO core_ratewindow AS w ("key", "count", ends_s) VALUES (%(key)s, 1, %(ends)s)
    ON CONFLICT ("key") DO UPDATE SET
        "count" = CASE WHEN w.ends_s <= %(now)s THEN 1 ELSE w."count" + 1 END,
        ends_s = CASE WHEN w.ends_s <= %(now)s THEN %(ends)s ELSE w.ends_s END
    RETURNING "count", ends_s
"""


def client_address(request: HttpRequest) -> str:
    """The peer's address or, behind N trusted proxies, the one that the outermost of them saw.

    Entries further left in X-Forwarded-For are the client's own words, and are never read.
    """
    peer = str(request.META.get("REMOTE_ADDR", ""))
    forwarded = request.headers.get("X-Forwarded-For", "").split(",")
    if not 0 < settings.TRUSTED_PROXIES <= len(forwarded):
        return peer
    try:
        return str(ipaddress.ip_address(forwarded[-settings.TRUSTED_PROXIES].strip()))
    except ValueError:
        return peer


def _subscriber(address: str) -> str:
    """An IPv6 subscriber holds a whole /64, so it counts as one client."""
    if ":" not in address:
        return address
    parsed = ipaddress.IPv6Address(address)
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


def seconds_to_wait(name: str, who: str, limit: tuple[int, int]) -> int:
    """Counts one request by `who`. Gives 0 while it is within `limit`, which is (requests, seconds)."""
    allowed, period_s = limit
    now = int(time.time())
    key = f"{name}:{salted_hmac('rate limit', who).hexdigest()}"
    with connection.cursor() as cursor:
        cursor.execute(COUNT_REQUEST, {"key": key, "now": now, "ends": now + period_s})
        count, ends_s = cursor.fetchone()
    return 0 if count <= allowed else max(1, int(ends_s) - now)


def too_many_requests(request: HttpRequest, wait_s: int) -> HttpResponse:
    minutes = math.ceil(wait_s / 60)
    advice = f"Try again in {'a minute' if minutes == 1 else f'{minutes} minutes'}."
    response = problem(request, 429, "Too many requests", advice)
    response["Retry-After"] = str(wait_s)
    return response


def refusal(request: HttpRequest, name: LimitName) -> HttpResponse | None:
    """Counts this request, and gives the 429 to send if it is one too many. Staff are not limited."""
    if request.user.is_authenticated:
        return None
    wait_s = seconds_to_wait(name, _subscriber(client_address(request)), settings.RATE_LIMITS[name])
    return too_many_requests(request, wait_s) if wait_s else None
