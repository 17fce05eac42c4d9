"""The forms with which a customer asks about a proposal, declines it or accepts it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from upstation.core.limits import refusal
from upstation.core.mail import courier
from upstation.projects.access import Access
from upstation.projects.forms import LineField, site_of
from upstation.projects.models import Link, Proposal
from upstation.projects.proposals.content import content_of
from upstation.projects.proposals.listed import listed, pick
from upstation.projects.services import replying
from upstation.projects.services.mailing import NotOpenError


class ReplyForm(forms.Form):
    heading: str
    button: str
    needs_open_proposal = True

    name = LineField(label="Your name", max_length=120, widget=forms.TextInput({"autocomplete": "name"}))
    email = forms.EmailField(
        label="Your e-mail address", max_length=254, widget=forms.EmailInput({"autocomplete": "email"})
    )

    def __init__(self, sent: Any, proposal: Proposal, link: Link) -> None:
        project = proposal.project
        known = {"name": project.contact_name, "email": project.contact_email}
        super().__init__(sent, initial={} if link.recipient else known)
        self.proposal, self.link = proposal, link
        if link.recipient:
            del self.fields["email"]

    def sender(self, request: HttpRequest) -> replying.Sender:
        email = self.link.recipient or self.cleaned_data["email"]
        return replying.Sender(self.link, self.cleaned_data["name"], email, site_of(request))

    def save(self, request: HttpRequest) -> str:
        """Gives what to tell the customer."""
        raise NotImplementedError


class QuestionForm(ReplyForm):
    heading, button, needs_open_proposal = "Ask a question", "Send the question", False
    field_order = ["text"]

    text = forms.CharField(label="Your question", max_length=2000, widget=forms.Textarea({"rows": 5}))

    def save(self, request: HttpRequest) -> str:
        sender = self.sender(request)
        replying.ask(self.proposal, sender, self.cleaned_data["text"])
        return f"Thank you. The answer will come to {sender.email}."


class DeclineForm(ReplyForm):
    heading, button = "Decline the proposal", "Decline the proposal"
    field_order = ["text"]

    text = forms.CharField(
        label="Your reason",
        help_text="If another price, date or design would change your mind, ask a question instead.",
        max_length=2000,
        widget=forms.Textarea({"rows": 4}),
    )

    def save(self, request: HttpRequest) -> str:
        replying.decline(self.proposal, self.sender(request), self.cleaned_data["text"])
        return "You have declined the proposal. Thank you for telling us why."


class AcceptForm(ReplyForm):
    heading, button = "Accept the proposal", "Accept the proposal"
    field_order = ["option", "name", "title"]

    title = LineField(
        label="Your job title", max_length=120, widget=forms.TextInput({"autocomplete": "organization-title"})
    )
    order_number = LineField(
        help_text="Your purchase order’s number or, if it has none yet, a reference of your own.",
        max_length=60,
    )
    agreed = forms.BooleanField(
        label="I may place this order, and I accept the proposal with its terms",
        error_messages={"required": "Tick this to accept."},
    )

    def __init__(self, sent: Any, proposal: Proposal, link: Link) -> None:
        super().__init__(sent, proposal, link)
        options = content_of(proposal).options
        if len(options) > 1:
            self.fields["option"] = forms.TypedChoiceField(
                label="The option that you accept",
                choices=[(place, f"{each.name}, for {each.price}") for place, each in enumerate(options)],
                coerce=int,
                widget=forms.RadioSelect,
                error_messages={"required": "Choose one."},
            )
            self.order_fields(self.field_order)

    def save(self, request: HttpRequest) -> str:
        said, sender = self.cleaned_data, self.sender(request)
        replying.accept(
            self.proposal,
            sender,
            option=said.get("option", 0),
            title=said["title"],
            order_number=said["order_number"],
            entered_by=str(request.user) if request.user.is_authenticated else "",
        )
        copy = f", and a copy is on its way to {sender.email}" if courier.has_server() else ""
        return f"Thank you. Your acceptance is recorded{copy}."


FORMS: dict[str, type[ReplyForm]] = {"question": QuestionForm, "decline": DeclineForm, "accept": AcceptForm}


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def reply(request: HttpRequest, access: Access, revision: int, kind: str) -> HttpResponse:
    if access.link is None or not access.link.can_reply:
        raise PermissionDenied
    entry = pick(listed(access), revision)
    form = FORMS[kind](request.POST if request.method == "POST" else None, entry.proposal, access.link)
    if form.needs_open_proposal and not entry.is_open and not form.is_bound:
        return redirect(entry.url)
    status = 200
    if form.is_valid():
        # Only a question can be sent again and again.
        if kind == "question" and (refused := refusal(request, "quotes")):
            return refused
        try:
            messages.success(request, form.save(request))
            return redirect(entry.url)
        except NotOpenError as error:
            form.add_error(None, f"This wasn’t recorded for {entry.proposal}. {error}")
            status = 409
    context = {"access": access, "entry": entry, "form": form, "content": content_of(entry.proposal)}
    return render(request, "projects/customer/reply.html", context | {"kind": kind}, status=status)
