from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.urls import reverse

from upstation.accounts.sign_in import too_many_wrong_passwords
from upstation.core.limits import client_address
from upstation.core.mail import outbox


class StaffAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def get_client_ip(self, request: HttpRequest) -> str:
        return client_address(request)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse(settings.LOGIN_REDIRECT_URL)

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        """allauth adds the Host header, so each port that a client wrote there would get five more tries."""
        return str(credentials.get("email", credentials.get("username", ""))).lower()

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        """allauth reports too many wrong passwords as a form error, with status 200."""
        try:
            super().pre_authenticate(request, **credentials)
        except ValidationError:
            account = self._get_login_attempts_cache_key(request, **credentials)
            raise ImmediateHttpResponse(too_many_wrong_passwords(request, account)) from None

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        message = self.render_mail(template_prefix, email, context)
        outbox.send(message.subject, message.body, email)
