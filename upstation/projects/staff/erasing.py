from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from upstation.projects.access import Access
from upstation.projects.erasure import copies_of, sharing_an_address, words_kept
from upstation.projects.services.erasing import delete_project, erase_details


class EraseForm(forms.Form):
    extent = forms.ChoiceField(
        label="What to erase",
        widget=forms.RadioSelect,
        choices=[
            (
                "details",
                "The customer's details, notes, mail and links. Designs, proposals and acceptances stay.",
            ),
            ("everything", "The whole project, with its history, proposals and acceptances."),
        ],
    )
    sure = forms.BooleanField(label="I understand that this can't be undone")


def erase(request: HttpRequest, access: Access) -> HttpResponse:
    project = access.project
    form = EraseForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        left = {
            "others": sharing_an_address(project),
            "copies": copies_of(project),
            "kept": words_kept(project),
        }
        return render(request, "projects/staff/erase.html", {"access": access, "form": form, **left})
    if form.cleaned_data["extent"] == "everything":
        messages.success(request, f"{project.number} is deleted.")
        delete_project(project)
        return redirect("projects:list")
    erase_details(project)
    messages.success(request, "The customer's details are erased.")
    return redirect("projects:about", project.pk)
