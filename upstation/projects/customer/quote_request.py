"""Asking for a quote puts the project in the engineers' inbox, and mails them and the customer."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils import timezone

from upstation.accounts.models import User
from upstation.core import mail
from upstation.core.limits import refusal
from upstation.projects.access import by_link
from upstation.projects.forms import ContactForm
from upstation.projects.models import Project
from upstation.projects.outcome import outcome_of
from upstation.projects.services.details import CrossedError, edit_project


class QuoteRequestForm(ContactForm):
    class Meta(ContactForm.Meta):
        fields = ["contact_name", "contact_email", "customer", "contact_phone", "message"]
        labels = {
            "contact_name": "Your name",
            "contact_email": "Your e-mail address",
            "customer": "Company (optional)",
            "contact_phone": "Phone (optional)",
            "message": "Anything we should know? (optional)",
        }
        widgets = {
            "contact_name": forms.TextInput({"autocomplete": "name"}),
            "contact_email": forms.EmailInput({"autocomplete": "email"}),
            "customer": forms.TextInput({"autocomplete": "organization"}),
            "contact_phone": forms.TelInput({"autocomplete": "tel"}),
            "message": forms.Textarea({"rows": 4}),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["contact_name"].required = self.fields["contact_email"].required = True


def _mail_engineers(request: HttpRequest, project: Project, *, is_new: bool) -> None:
    context = {
        "project": project,
        "is_new": is_new,
        "outcome": outcome_of(project.scenario, explain=False),
        "url": request.build_absolute_uri(project.get_absolute_url()),
    }
    what = "Quote request" if is_new else "Corrected quote request"
    subject = f"{what} {project.number} from {project.customer or project.contact_name}"
    engineers = list(User.objects.filter(is_active=True).values_list("email", flat=True))
    mail.send(subject, render_to_string("projects/mail/quote_request.txt", context), engineers)


def _confirm(request: HttpRequest, project: Project) -> bool:
    body = render_to_string("projects/mail/quote_confirmation.txt", {"project": project}, request)
    return mail.send(f"We have your quote request {project.number}", body, [project.contact_email])


def _send(request: HttpRequest, project: Project, form: QuoteRequestForm) -> bool:
    """Says whether a confirmation went out. Raises `CrossedError`."""
    is_new, address = not project.quote_requested_at, project.contact_email
    asked = {"quote_requested_at": project.quote_requested_at or timezone.now(), "archived": False}
    edit_project(project, form.edited() | asked, None, form.seen())
    _mail_engineers(request, project, is_new=is_new)
    return (is_new or project.contact_email != address) and _confirm(request, project)


def ask(request: HttpRequest, token: str) -> HttpResponse:
    """Also corrects a request, until an engineer has taken it over."""
    access = by_link(token)
    project, sent = access.project, request.POST if request.method == "POST" else None
    if not access.holds_edit_link:
        raise PermissionDenied
    if project.taken_over and sent is None:
        messages.info(request, f"{project.owner} is already working on your quote.")
        return redirect("projects:result", token)
    form = QuoteRequestForm(sent, instance=Project.objects.get(pk=project.pk))
    if form.is_valid() and project.owner:
        advice = f"Write to them at {project.owner.email}."
        form.add_error(None, f"{project.owner} has taken this project over, so this wasn’t sent. {advice}")
    if form.is_valid():
        is_news = not project.quote_requested_at or any(
            value != getattr(project, name) for name, value in form.edited().items()
        )
        if is_news and (refused := refusal(request, "quotes")):
            return refused
        try:
            is_confirmed = is_news and _send(request, project, form)
        except CrossedError as crossed:
            form.show_conflicts(crossed)
        else:
            thanks = f"Thank you. A sales engineer will write to {project.contact_email}."
            check = " We have sent a confirmation there. If it doesn’t arrive, correct the address below."
            messages.success(request, thanks + check if is_confirmed else thanks)
            return redirect("projects:result", token)
    context = {"access": access, "form": form, "outcome": outcome_of(access.scenario, explain=False)}
    return render(request, "projects/customer/ask.html", context)
