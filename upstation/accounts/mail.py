"""The administrators' list of mail that hasn't gone out."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods
from post_office.models import STATUS

from upstation.accounts.access import administrator_required
from upstation.core.mail import courier, outbox

PAGE_SIZE = 50


def _act(request: HttpRequest) -> None:
    verb, _, number = request.POST.get("action", "").partition("-")
    if number == "delayed":
        chosen = outbox.unsent().filter(status=STATUS.requeued)
    else:
        chosen = outbox.unsent().filter(pk=int(number) if number.isdecimal() and len(number) < 10 else 0)
    if verb == "discard":
        outbox.withdraw(chosen, f"{request.user} discarded it.")
        messages.success(request, "It won’t be sent.")
    elif outbox.retry(chosen):
        messages.success(request, "Trying again now.")
    else:
        messages.info(request, "That has been dealt with already.")


@require_http_methods(["GET", "HEAD", "POST"])
@administrator_required
def unsent_mail(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        _act(request)
        return redirect("accounts:mail")
    emails = outbox.unsent().prefetch_related("logs").order_by("-pk")
    page = Paginator(emails, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "mails": [(email, outbox.state_of(email)) for email in page],
        "has_server": courier.has_server(),
        "any_delayed": emails.filter(status=STATUS.requeued).exists(),
    }
    return render(request, "accounts/mail.html", context)
