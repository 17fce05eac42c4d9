"""Staff send a proposal, and see what became of it."""

import re
from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from upstation.accounts.access import signed_in_user
from upstation.core.mail import courier, outbox
from upstation.projects.access import Access
from upstation.projects.forms import site_of
from upstation.projects.models import Link, Mail, Opening, Proposal
from upstation.projects.proposals.listed import Listed, listed, pick
from upstation.projects.services.mailing import NotOpenError, proposal_url, send_proposal

MAX_RECIPIENTS, MAX_ADDRESS = 20, 254
# A name is whatever stands before <an address>, back to the last address or semicolon.
NAMED = re.compile(r'(?:^|(?<=[,;\n]))(?:\s*"[^"]*"\s*|[^@<>;\n"]*)<([^<>]*)>')


class AddressesField(forms.CharField):
    """As people type a list, or paste one from a mail program: `Doe, Jane <jane@example.com>; ...`."""

    def clean(self, value: Any) -> list[str]:
        words = re.findall(r"[^\s,;]+", NAMED.sub(r" \1 ", super().clean(value)).lower())
        addresses = list(dict.fromkeys(word.removeprefix("mailto:") for word in words))
        for address in addresses:
            try:
                validate_email(address if len(address) <= MAX_ADDRESS else "")
            except ValidationError:
                raise ValidationError(f"“{address}” isn’t an e-mail address.") from None
        return addresses


class SendForm(forms.Form):
    to = AddressesField(
        help_text="They can accept, decline or ask. Put commas between addresses.",
        max_length=2000,
        required=False,
        widget=forms.TextInput({"inputmode": "email", "autocomplete": "off"}),
    )
    copies = AddressesField(
        label="Copy to (optional)",
        help_text="They can only read it.",
        max_length=2000,
        required=False,
        widget=forms.TextInput({"inputmode": "email", "autocomplete": "off"}),
    )
    message = forms.CharField(
        help_text="The mail adds each person’s own link, the last valid day and your name.",
        max_length=4000,
        widget=forms.Textarea({"rows": 5}),
    )

    def kinds(self) -> dict[str, str]:
        said = self.cleaned_data
        return dict.fromkeys(said["copies"], Link.Kind.VIEW) | dict.fromkeys(said["to"], Link.Kind.SIGN)

    def clean(self) -> None:
        if {"to", "copies"} <= self.cleaned_data.keys() and not 0 < len(self.kinds()) <= MAX_RECIPIENTS:
            self.add_error(
                "to", f"Give from 1 to {MAX_RECIPIENTS} addresses in all, not {len(self.kinds())}."
            )


def _blank_form(proposal: Proposal) -> SendForm:
    """A new revision goes to those who had the last."""
    project = proposal.project
    mailed = project.links.filter(revoked_at=None).exclude(recipient="").order_by("pk")
    to, copies = (
        ", ".join(link.recipient for link in mailed if link.kind == kind)
        for kind in (Link.Kind.SIGN, Link.Kind.VIEW)
    )
    if proposal.mails.exists():
        to = copies = ""
    elif not project.links.exclude(recipient="").exists():
        to = project.contact_email
    greeting = f"Dear {project.contact_name}," if project.contact_name else "Hello,"
    message = f"{greeting}\n\nHere is our proposal. I will be glad to go through it with you."
    return SendForm(initial={"to": to, "copies": copies, "message": message})


@dataclass(frozen=True)
class Reader:
    """Someone who was sent a proposal, or has opened it."""

    link: Link
    mail: Mail | None
    opening: Opening | None

    @property
    def state(self) -> outbox.State | None:
        return outbox.state_of(self.mail.email) if self.mail else None


def _readers(proposal: Proposal) -> dict[str, object]:
    mails = proposal.mails.select_related("link", "email", "sent_by").prefetch_related("email__logs")
    latest = {mail.link: mail for mail in mails.order_by("pk") if mail.link}
    opened = {opening.link: opening for opening in proposal.openings.select_related("link").order_by("pk")}
    readers = [Reader(link, latest.get(link), opened.get(link)) for link in {**latest, **opened}]
    return {"readers": readers, "is_sending": any(each.state == outbox.QUEUED for each in readers)}


def sending_context(request: HttpRequest, entry: Listed) -> dict[str, object]:
    proposal = entry.proposal
    shared = proposal.project.links.filter(revoked_at=None, recipient="")
    return {
        **_readers(proposal),
        "form": _blank_form(proposal),
        "has_server": courier.has_server(),
        "addresses": {link.kind: proposal_url(site_of(request), link, proposal) for link in shared},
    }


@require_http_methods(["GET", "HEAD", "POST"])
def send(request: HttpRequest, access: Access, revision: int) -> HttpResponse:
    entry = pick(listed(access), revision)
    context: dict[str, object] = {"access": access, "entry": entry}
    if request.method != "POST":
        if "HX-Request" not in request.headers:
            return redirect(entry.url)
        return render(request, "projects/proposals/readers.html", context | _readers(entry.proposal))
    form = SendForm(request.POST)
    if form.is_valid():
        kinds, message = form.kinds(), form.cleaned_data["message"]
        try:
            send_proposal(entry.proposal, kinds, message, signed_in_user(request), site_of(request))
        except NotOpenError as error:
            form.add_error(None, f"{entry.proposal} wasn’t sent. {error}")
        else:
            if courier.has_server():
                messages.success(request, f"It is on its way to {', '.join(kinds)}.")
            return redirect(entry.url + access.here)
    context |= sending_context(request, entry) | {"form": form}
    return render(request, "projects/proposals/send.html", context)
