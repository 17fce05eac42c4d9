"""The page with a project's customer, owner, status, links and notes."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from upstation.accounts.access import signed_in_user
from upstation.projects.access import Access
from upstation.projects.forms import ContactForm, one_line
from upstation.projects.models import Project
from upstation.projects.services import links
from upstation.projects.services.details import CrossedError, add_note, edit_project
from upstation.projects.staff.actions import act

CHANGES_SHOWN = 100


class DetailsForm(ContactForm):
    """Each field carries the value that it was shown with, so only what was edited is written."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.show_hidden_initial = True

    def seen(self) -> dict[str, str]:
        return {name: one_line(self.data.get(self[name].html_initial_name, "")) for name in self.fields}

    def show_conflicts(self, crossed: CrossedError) -> None:
        """Their value now counts as seen, so that saving again overwrites it."""
        sent = dict(self.data.items())
        for name, conflict in crossed.conflicts.items():
            did = f"changed this to “{conflict.theirs}”" if conflict.theirs else "cleared this"
            self.add_error(
                name, f"{conflict.who} {did} first. Nothing is saved yet: save again to keep yours."
            )
            sent[self[name].html_initial_name] = conflict.theirs
        self.data = sent


class NoteForm(forms.Form):
    text = forms.CharField(
        label="Add a note", max_length=4000, required=False, widget=forms.Textarea({"rows": 3})
    )


@require_safe
def open_project(request: HttpRequest, access: Access) -> HttpResponse:
    return redirect(access.scenario)


def _saved(request: HttpRequest, project: Project, form: DetailsForm, note: str) -> bool:
    user, edited = signed_in_user(request), {name: form.cleaned_data[name] for name in form.changed_data}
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
    form, note_form = DetailsForm(sent, instance=Project.objects.get(pk=project.pk)), NoteForm(sent)
    if (
        form.is_valid()
        and note_form.is_valid()
        and _saved(request, project, form, note_form.cleaned_data["text"])
    ):
        return act(request, access) if "action" in request.POST else redirect(request.get_full_path())
    context = {
        "access": access,
        "tab": "about",
        "form": form,
        "note_form": note_form,
        "notes": project.notes.select_related("author").order_by("-pk"),
        "changes": project.changes.select_related("author").reverse()[:CHANGES_SHOWN],
        "addresses": links.addresses(request, project),
    }
    return render(request, "projects/staff/details.html", context)
