"""Asking for a password link, when mail may be down."""

import logging
from typing import Any

from allauth.account.forms import ResetPasswordForm
from allauth.core.exceptions import ImmediateHttpResponse
from django.core.mail import get_connection
from django.http import HttpRequest

from upstation.core.errors import problem

logger = logging.getLogger(__name__)


class ResetForm(ResetPasswordForm):  # type: ignore[misc]
    def save(self, request: HttpRequest, **kwargs: Any) -> str:
        """The mail server is tried for every address, so that its failure says nothing about an account."""
        try:
            with get_connection():
                pass
        except OSError:
            logger.exception("Mail could not be sent. Check UPSTATION_EMAIL_URL.")
            advice = "No link was sent, and your password is unchanged. Try later, or tell an administrator."
            raise ImmediateHttpResponse(
                problem(request, 503, "Mail isn't working just now", advice)
            ) from None
        return str(super().save(request, **kwargs))
