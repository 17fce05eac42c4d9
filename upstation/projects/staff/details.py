"""A project's customer, owner, status, links and notes."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST, require_safe

from upstation.accounts.access import signed_in_user
from upstation.accounts.models import User
from upstation.projects.access import Access
from upstation.projects.forms import ContactForm, ModelForm
from upstation.projects.models import Link, Note, Project, Status
from upstation.projects.services import links
from upstation.projects.services.creating import duplicate_project
from upstation.projects.services.lifecycle import change


class DetailsForm(ContactForm):
    """Each field carries the value that it was shown with, so only what was edited is written."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.show_hidden_initial = True


class NoteForm(ModelForm):
    class Meta:
        model = Note
        fields = ["text"]
        labels = {"text": "Add a note"}
        widgets = {"text": forms.Textarea({"rows": 3})}


@require_safe
def open_project(request: HttpRequest, access: Access) -> HttpResponse:
    return redirect(access.scenario)


def details(request: HttpRequest, access: Access) -> HttpResponse:
    project, sent = access.project, request.POST.get("form")
    form = DetailsForm(
        request.POST if sent == "details" else None, instance=Project.objects.get(pk=project.pk)
    )
    note = Note(project=project, author=signed_in_user(request))
    note_form = NoteForm(request.POST if sent == "note" else None, instance=note)
    if form.is_valid():
        change(project, **{name: form.cleaned_data[name] for name in form.changed_data})
        messages.success(request, "The details are saved.")
        return redirect("projects:about", project.pk)
    if note_form.is_valid():
        note_form.save()
        change(project)
        messages.success(request, "The note is saved.")
        return redirect("projects:about", project.pk)
    context = {
        "access": access,
        "tab": "about",
        "form": form,
        "note_form": note_form,
        "notes": project.notes.select_related("author").order_by("-pk"),
        "addresses": links.addresses(request, project),
        "link_kinds": Link.Kind.choices,
    }
    return render(request, "projects/staff/details.html", context)


def _columns(action: str, project: Project, user: User) -> tuple[dict[str, object], str]:
    """What an action writes, and what to say once it has."""
    reopened = Status.ISSUED if project.valid_until else Status.DRAFT
    actions: dict[str, tuple[dict[str, object], str]] = {
        "take-over": ({"owner": user}, "It is yours. The customer's link shows it and no longer edits it."),
        "hand-back": ({"owner": None}, "The customer's link edits it again."),
        "archive": ({"archived": True}, f"{project} is archived. You can restore it from the Archived list."),
        "restore": ({"archived": False}, f"{project} is back in the list."),
        "won": ({"status": Status.WON, "owner": project.owner or user}, "Marked as won."),
        "lost": ({"status": Status.LOST, "owner": project.owner or user}, "Marked as lost."),
        "reopen": ({"status": reopened}, "It is open again."),
    }
    if action not in actions:
        raise Http404
    return actions[action]


@require_POST
def act(request: HttpRequest, access: Access) -> HttpResponse:
    project, user, action = access.project, signed_in_user(request), request.POST.get("action", "")
    if action == "duplicate":
        messages.success(
            request,
            "This is the copy. It has every scenario with its prices and terms, but not the company, the "
            "contact or the summary.",
        )
        return redirect(duplicate_project(project, user).scenario)
    verb, _, kind = action.partition("-")
    if verb == "create" and kind in Link.Kind.values:
        links.ensure_link(project, kind)
    elif verb == "revoke" and kind in Link.Kind.values:
        links.revoke_link(project, kind)
        messages.success(request, "That link no longer opens anything.")
    else:
        columns, message = _columns(action, project, user)
        change(project, **columns)
        messages.success(request, message)
    back = request.POST.get("next", "")
    if action == "take-over" and back.partition("?")[0] == reverse("projects:list"):
        # It has just left the inbox, so going back there would lose sight of it.
        return redirect(project.scenario)
    if (
        back.startswith("/")
        and back.isprintable()
        and url_has_allowed_host_and_scheme(back, allowed_hosts=None)
    ):
        return redirect(back)
    return redirect("projects:about", project.pk)
