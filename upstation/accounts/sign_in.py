"""The part of allauth that staff use. Sign-up and changing one's own address have no URL at all."""

from allauth.account import urls as allauth_urls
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
# allauth doesn't say when a count lapses; this is the longest of its windows.
LOCKOUT_S = 300

urlpatterns = [pattern for pattern in allauth_urls.urlpatterns if pattern.name in OFFERED]


def too_many_attempts(request: HttpRequest) -> HttpResponse:
    return too_many_requests(request, LOCKOUT_S)
