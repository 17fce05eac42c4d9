"""The page with a project's customer, owner, status, links and notes."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from upstation.accounts.access import signed_in_user
from upstation.core.mail import outbox
from upstation.projects.access import Access
from upstation.projects.forms import ContactForm
from upstation.projects.models import Project
from upstation.projects.services import links
from upstation.projects.services.details import CrossedError, add_note, edit_project
from upstation.projects.staff.actions import act

CHANGES_SHOWN = 100


class NoteForm(forms.Form):
    text = forms.CharField(
        label="Add a note", max_length=4000, required=False, widget=forms.Textarea({"rows": 3})
    )


@require_safe
def open_project(request: HttpRequest, access: Access) -> HttpResponse:
    return redirect(access.scenario)


def _saved(request: HttpRequest, project: Project, form: ContactForm, note: str) -> bool:
    user, edited = signed_in_user(request), form.edited()
    try:
        edit_project(project, edited, user, form.seen())
    except CrossedError as crossed:
        form.show_conflicts(crossed)
        return False
    if edited:
        messages.success(request, "The details are saved.")
    if note:
        add_note(project, note, user)
        messages.success(request, "The note is saved.")
    return True


def details(request: HttpRequest, access: Access) -> HttpResponse:
    """One form, so that whichever button is pressed, all that was typed on the page is saved."""
    project, sent = access.project, request.POST if request.method == "POST" else None
    form, note_form = ContactForm(sent, instance=Project.objects.get(pk=project.pk)), NoteForm(sent)
    if (
        form.is_valid()
        and note_form.is_valid()
        and _saved(request, project, form, note_form.cleaned_data["text"])
    ):
        return act(request, access) if "action" in request.POST else redirect(request.get_full_path())
    mails = project.mails.select_related("email").prefetch_related("email__logs")
    context = {
        "access": access,
        "tab": "about",
        "form": form,
        "note_form": note_form,
        "notes": project.notes.select_related("author").order_by("-pk"),
        "changes": project.changes.select_related("author").reverse()[:CHANGES_SHOWN],
        "mailed_links": project.links.filter(revoked_at=None).exclude(recipient="").order_by("pk"),
        "mails": [(mail, outbox.state_of(mail.email)) for mail in mails.order_by("-pk")[:CHANGES_SHOWN]],
        "addresses": links.addresses(request, project),
    }
    return render(request, "projects/staff/details.html", context)
