"""Hourly tidying, so that an operator needs no cron job."""

import logging
import threading
import time
from io import StringIO

from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from upstation.core import operations
from upstation.core.limits import seconds_to_wait
from upstation.core.mail import outbox
from upstation.core.models import CacheEntry, RateWindow
from upstation.core.scrubbing import scrub

logger = logging.getLogger(__name__)

ONCE_AN_HOUR = (1, 3600)
LOOK_EVERY_S = 600


def tidy_if_due() -> bool:
    """Every worker of every instance asks; the shared count lets one of them through."""
    if seconds_to_wait("housekeeping", "", ONCE_AN_HOUR):
        return False
    RateWindow.objects.filter(ends_s__lt=time.time()).delete()
    CacheEntry.objects.filter(expires__lt=timezone.now()).delete()
    operations.forget_expired()
    outbox.forget_old_text()
    call_command("clearsessions")
    report = StringIO()
    call_command("expire_drafts", stdout=report)
    scrub()
    logger.info("Housekeeping: %s", report.getvalue().strip())
    return True


def _keep_tidying() -> None:
    while True:
        time.sleep(LOOK_EVERY_S)
        try:
            tidy_if_due()
        except Exception:
            logger.exception("Housekeeping failed, and will be tried again in an hour")
        finally:
            connection.close()


def start() -> None:
    threading.Thread(target=_keep_tidying, name="housekeeping", daemon=True).start()
