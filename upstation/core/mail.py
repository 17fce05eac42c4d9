"""Plain mail, whose failure never undoes what it tells of."""

import logging
from collections.abc import Sequence

from django.conf import settings
from django.core.mail import send_mail

logger = logging.getLogger(__name__)


def send(subject: str, body: str, recipients: Sequence[str]) -> bool:
    """Says whether the mail left this machine."""
    try:
        send_mail(subject, body, None, recipients)
    except OSError:
        logger.exception("Mail could not be sent. Check UPSTATION_EMAIL_URL.")
        return False
    return "console" not in settings.EMAIL_BACKEND
