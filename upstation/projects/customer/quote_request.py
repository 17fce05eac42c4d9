"""Asking for a quote puts the project in the engineers' inbox, and mails them and the customer."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from upstation.core.limits import refusal
from upstation.core.mail import courier
from upstation.projects.access import by_link
from upstation.projects.forms import ContactForm, site_of
from upstation.projects.models import Project
from upstation.projects.outcome import outcome_of
from upstation.projects.services.details import CrossedError, edit_project
from upstation.projects.services.mailing import all_staff, mail_about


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


def _send(request: HttpRequest, project: Project, form: QuoteRequestForm) -> bool:
    """Says whether a confirmation is on its way. Raises `CrossedError`."""
    is_new, address = not project.quote_requested_at, project.contact_email
    asked = {"quote_requested_at": project.quote_requested_at or timezone.now(), "archived": False}
    # Sized first, so that the transaction is short.
    outcome = outcome_of(project.scenario, explain=False)
    context = {"is_new": is_new, "outcome": outcome, "url": site_of(request) + project.get_absolute_url()}
    with transaction.atomic():
        edit_project(project, form.edited() | asked, None, form.seen())
        mail_about(project, all_staff(), "quote_request", context, reply_to=project.contact_email)
        if confirms := is_new or project.contact_email != address:
            mail_about(project, [project.contact_email], "quote_confirmation", {})
    return confirms and courier.has_server()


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
            check = " A confirmation is on its way there. If it doesn’t arrive, correct the address below."
            messages.success(request, thanks + check if is_confirmed else thanks)
            return redirect("projects:result", token)
    context = {"access": access, "form": form, "outcome": outcome_of(access.scenario, explain=False)}
    return render(request, "projects/customer/ask.html", context)
