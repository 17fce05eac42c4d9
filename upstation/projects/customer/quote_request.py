"""Asking for a quote puts the project in the engineers' inbox, and mails them."""

import logging
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.mail import send_mail
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils import timezone

from upstation.accounts.models import User
from upstation.core.limits import refusal
from upstation.projects.access import by_link
from upstation.projects.forms import ContactForm
from upstation.projects.models import Project
from upstation.projects.outcome import outcome_of
from upstation.projects.services.lifecycle import change

logger = logging.getLogger(__name__)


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


def _mail_engineers(request: HttpRequest, project: Project) -> None:
    context = {
        "project": project,
        "outcome": outcome_of(project.scenario, explain=False),
        "url": request.build_absolute_uri(project.get_absolute_url()),
    }
    subject = f"Quote request {project.number} from {project.customer or project.contact_name}"
    engineers = list(User.objects.filter(is_active=True).values_list("email", flat=True))
    try:
        send_mail(subject, render_to_string("projects/mail/quote_request.txt", context), None, engineers)
    except OSError:
        logger.exception("Couldn't mail the quote request for %s. It is in the inbox.", project.number)


def ask(request: HttpRequest, token: str) -> HttpResponse:
    access = by_link(token)
    project = access.project
    if not access.holds_edit_link:
        raise PermissionDenied
    if project.taken_over:
        messages.info(request, f"{project.owner} is already working on your quote.")
        return redirect("projects:result", token)
    form = QuoteRequestForm(request.POST if request.method == "POST" else None, instance=project)
    if not form.is_valid():
        context = {"access": access, "form": form, "outcome": outcome_of(access.scenario, explain=False)}
        return render(request, "projects/customer/ask.html", context)
    if form.has_changed() or not project.quote_requested_at:
        if refused := refusal(request, "quotes"):
            return refused
        asked_at = project.quote_requested_at or timezone.now()
        change(project, quote_requested_at=asked_at, archived=False, **form.cleaned_data)
        _mail_engineers(request, project)
    messages.success(request, f"Thank you. A sales engineer will write to {project.contact_email}.")
    return redirect("projects:result", token)
