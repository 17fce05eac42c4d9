from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from sizing.documents.pdf import RenderError
from upstation.accounts.access import signed_in_user
from upstation.projects.access import Access, by_staff
from upstation.projects.editor.panes import PANES
from upstation.projects.editor.views import questions_of
from upstation.projects.services import issuing


class IssueForm(forms.Form):
    shown = forms.CharField()
    revision = forms.IntegerField()
    blocker_reason = forms.CharField(max_length=500, required=False)
    boxes = forms.CharField(required=False)


def _refused(request: HttpRequest, access: Access, why: str, status: int, boxes: str = "") -> HttpResponse:
    pane, access = PANES["proposal"], by_staff(request, scenario=access.scenario.pk)
    kept = {"refusal": why, "boxes": boxes, "blocker_reason": request.POST.get("blocker_reason", "")}
    return render(
        request, pane.template, pane.context(access, questions_of(access.scenario)) | kept, status=status
    )


def issue(request: HttpRequest, access: Access) -> HttpResponse:
    if request.method != "POST":
        # A refusal is shown at this address, so a reload or a sign-in can come back to it.
        return redirect("projects:edit_proposal", access.scenario.pk)
    form, was_main = IssueForm(request.POST), not access.here
    if "blocker_reason" in form.errors:
        return _refused(request, access, "Give the reason in at most 500 printable characters.", 422)
    if form.errors:
        return _refused(request, access, issuing.CHANGED, 409)
    try:
        issued = issuing.issue(access.scenario, signed_in_user(request), **form.cleaned_data)
    except issuing.UnseenError as error:
        return _refused(request, access, str(error), 409)
    except issuing.MissingGlyphsError as error:
        return _refused(request, access, str(error), 422, error.characters)
    except issuing.IssueRefusedError as error:
        return _refused(request, access, str(error), 422)
    except RenderError as error:
        return _refused(request, access, str(error), 503)
    news = "is issued" if issued.is_new else "is issued already, and nothing that it prints has changed since"
    is_main = "" if was_main else f" {access.scenario.name} is now the main design."
    messages.success(request, f"{issued.proposal} {news}.{is_main}")
    return redirect("projects:staff_proposal", access.project.pk, issued.proposal.revision)
