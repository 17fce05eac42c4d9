"""Makes whatever is sent twice happen once, and get the same reply.

A form needs no code for this. Django masks the CSRF token afresh for each page that it draws, so the token
names that page, and an operation's id is that name with the form's address and contents. A view that
changes something answers with a redirect, which is kept with its cookies (the messages, and a new session).
A repeat gets the same, and the view doesn't run. Any other answer is a refusal, which is worked out again.

A page that saves while it is typed in names itself and numbers its saves. Its latest turn is recorded in the
transaction that writes, so a repeat or a straggler is known for what it is.
"""

import hashlib
import time
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.utils import timezone
from django.utils.crypto import salted_hmac

from upstation.core.errors import problem
from upstation.core.logs import Handler
from upstation.core.models import Operation

KEPT_FOR = timedelta(days=1)
# Less than a proxy's usual 60 seconds.
LONGEST_WAIT = timedelta(seconds=50)
LOOK_EVERY_S = 0.05


def forget_replies() -> None:
    """For an erasure. A reply doesn't say whose names it holds, so all of them go."""
    Operation.objects.filter(reply__isnull=False).delete()


def forget_expired() -> None:
    Operation.objects.filter(started_at__lt=timezone.now() - KEPT_FOR).delete()


def _digest(value: object) -> str:
    """Keyed, since a form may hold a password."""
    return salted_hmac("operation", repr(value), algorithm="sha256").hexdigest()


def take_turn(page: str, turn: int, reply: dict[str, Any]) -> bool:
    """False if a later turn of this page came first. Call it in the transaction that writes."""
    record = {"turn": turn, "reply": reply, "started_at": timezone.now()}
    Operation.objects.bulk_create([Operation(pk=_digest(page))], ignore_conflicts=True)
    return bool(Operation.objects.filter(pk=_digest(page), turn__lte=turn).update(**record))


def reply_to_turn(page: str, turn: int) -> dict[str, Any] | None:
    return Operation.objects.filter(pk=_digest(page), turn=turn).values_list("reply", flat=True).first()


def _contents(request: HttpRequest) -> list[object]:
    contents: list[object] = [request.get_full_path(), *request.POST.lists()]
    for name in request.FILES:
        for upload in request.FILES.getlist(name):
            checksum = hashlib.sha256()
            for chunk in upload.chunks():
                checksum.update(chunk)
            upload.seek(0)
            contents.append((name, upload.name, checksum.hexdigest()))
    return contents


def _browser(request: HttpRequest) -> str:
    return request.COOKIES.get(settings.CSRF_COOKIE_NAME, "")


def _kept(request: HttpRequest, response: HttpResponseBase) -> dict[str, Any]:
    # Signing in changes the browser's CSRF cookie, and the repeat may carry either.
    renewed = response.cookies.get(settings.CSRF_COOKIE_NAME)
    return {
        "status": response.status_code,
        "location": response["Location"],
        "cookies": {name: [cookie.value, dict(cookie)] for name, cookie in response.cookies.items()},
        "browsers": [_digest(_browser(request)), _digest(renewed.value if renewed else None)],
    }


def _replayed(reply: dict[str, Any]) -> HttpResponse:
    response = HttpResponseRedirect(reply["location"], status=reply["status"])
    for name, (value, attributes) in reply["cookies"].items():
        response.cookies[name] = value
        response.cookies[name].update(attributes)
    return response


def _unfinished(request: HttpRequest) -> HttpResponse:
    advice = "It was sent before, and may have gone through. Go back and reload the page to see."
    return problem(request, 409, "That hasn't finished", advice)


class OncePerForm:
    """Stands outside the middleware that sets cookies, and reads a form only once its size has passed."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.get_response(request)
        if operation_id := request.META.get("upstation.operation"):
            claimed = Operation.objects.filter(pk=operation_id)
            if response.has_header("Location"):
                claimed.update(reply=_kept(request, response))
            else:
                claimed.delete()
        return response

    def process_view(self, request: HttpRequest, view: object, *_: object) -> HttpResponse | None:
        if request.method != "POST" or "HX-Request" in request.headers or hasattr(view, "csrf_exempt"):
            return None
        token = request.POST.get("csrfmiddlewaretoken", "")
        if len(token) != CSRF_TOKEN_LENGTH or not _browser(request):
            return None
        page, operation_id = _digest(token), _digest(_contents(request))
        while True:
            operation, is_new = Operation.objects.get_or_create(pk=operation_id, page=page)
            age = timezone.now() - operation.started_at
            if is_new:
                # Someone who sends A, goes back to send B, and goes back to send A means it.
                Operation.objects.filter(page=page, reply__isnull=False).delete()
                request.META["upstation.operation"] = operation_id
                return None
            if age > KEPT_FOR:
                forget_expired()
            elif operation.reply:
                is_sender = _digest(_browser(request)) in operation.reply["browsers"]
                return _replayed(operation.reply) if is_sender else None
            elif age > LONGEST_WAIT:
                return _unfinished(request)
            else:
                time.sleep(LOOK_EVERY_S)
