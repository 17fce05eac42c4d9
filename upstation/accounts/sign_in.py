"""The part of allauth that staff use. Sign-up and changing one's own address have no URL at all."""

import math
import time

from allauth.account import urls as allauth_urls
from allauth.core.internal import ratelimit
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse

from upstation.core.limits import too_many_requests

OFFERED = {
    "account_login",
    "account_logout",
    "account_inactive",
    "account_change_password",
    "account_reset_password",
    "account_reset_password_done",
    "account_reset_password_from_key",
    "account_reset_password_from_key_done",
}
# Every count of allauth's that these pages keep, but for wrong passwords, lapses within a minute.
WINDOW_S = 60

urlpatterns = [pattern for pattern in allauth_urls.urlpatterns if pattern.name in OFFERED]


def too_many_attempts(request: HttpRequest) -> HttpResponse:
    return too_many_requests(request, WINDOW_S)


def too_many_wrong_passwords(request: HttpRequest, account: str) -> HttpResponse:
    """allauth doesn't say which count is full or when it lapses, so this reads the times that it keeps."""
    limit = {"app": "allauth.account", "action": "login_failed"}
    wait_s = 1.0
    for rate in ratelimit.get_rates(**limit):
        newest_first = cache.get(ratelimit.get_cache_key(request, rate=rate, key=account, **limit), [])
        if len(newest_first) >= rate.amount:
            wait_s = max(wait_s, newest_first[rate.amount - 1] + rate.duration - time.time())
    return too_many_requests(request, math.ceil(wait_s))
