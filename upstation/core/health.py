"""/healthz: whether a save would work just now."""

import logging
import secrets
import time

from django.db import Error, connection
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.utils import timezone

from upstation.core.failures import SILENT, failure_behind
from upstation.core.logs import Handler
from upstation.core.models import CacheEntry

logger = logging.getLogger(__name__)

PATIENCE_S = 3
# As much as a large save writes: on a full disk, a few bytes may still fit where a save doesn't.
PROBE_BYTES = 2**16
# Anyone may ask, so the database is written to once in this time at most.
GOOD_FOR_S = 1


def _write_probe() -> None:
    entry = CacheEntry("health", secrets.token_hex(PROBE_BYTES // 2), timezone.now())
    with connection.giving_up_after(PATIENCE_S):  # type: ignore[attr-defined]
        CacheEntry.objects.bulk_create(
            [entry], update_conflicts=True, update_fields=["value"], unique_fields=["cache_key"]
        )


class HealthCheck:
    """Answers ahead of the host and HTTPS checks, since a load balancer asks by IP address."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response, self.good_until = get_response, 0.0

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.path != "/healthz":
            return self.get_response(request)
        if time.monotonic() > self.good_until:
            try:
                _write_probe()
            except Error as error:
                logger.error("The health check couldn't write to the database: %s", error)
                cause = (failure_behind(error) or SILENT).cause
                return JsonResponse({"status": "database unavailable", "cause": cause}, status=503)
            self.good_until = time.monotonic() + GOOD_FOR_S
        return JsonResponse({"status": "ok"})
