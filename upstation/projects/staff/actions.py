"""The buttons that act on a project as a whole, wherever they stand."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from upstation.accounts.access import signed_in_user
from upstation.accounts.models import User
from upstation.core.mail import outbox
from upstation.projects.access import Access
from upstation.projects.forms import whole_number
from upstation.projects.models import Link, Project, Status
from upstation.projects.services import links
from upstation.projects.services.creating import duplicate_project
from upstation.projects.services.details import CrossedError, edit_project
from upstation.projects.services.mailing import emails_of, revoke_mailed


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


def _change_project(request: HttpRequest, project: Project, action: str) -> None:
    user = signed_in_user(request)
    columns, message = _columns(action, project, user)
    seen = {
        name: request.POST[f"seen-{name}"] for name in ("owner", "status") if f"seen-{name}" in request.POST
    }
    if action == "take-over":
        # The inbox and the heading offer it only for a project with no owner.
        seen.setdefault("owner", "")
    try:
        edit_project(project, columns, user, seen)
    except CrossedError as crossed:
        messages.warning(request, f"{crossed} You can still change that under “Customer and links”.")
    else:
        messages.success(request, message)


def _revoke(request: HttpRequest, project: Project, kind: str) -> None:
    live = links.addresses(request, project).get(kind)
    if live and live != request.POST.get(f"seen-{kind}", live):
        messages.warning(request, "That link had been replaced already. The new one still works.")
        return
    links.revoke_link(project, kind)
    messages.success(request, "That link no longer opens anything.")


@require_POST
def act(request: HttpRequest, access: Access) -> HttpResponse:
    project, action = access.project, request.POST.get("action", "")
    if action == "duplicate":
        messages.success(
            request,
            f"This is the copy of {project}. It has every scenario with its prices and terms, but not the "
            "project name, the company, the contact or the summary.",
        )
        return redirect(duplicate_project(project, signed_in_user(request)).scenario)
    verb, _, kind = action.partition("-")
    if verb == "create" and kind in Link.SHARED:
        links.ensure_link(project, kind)
    elif verb == "revoke" and kind in Link.SHARED:
        _revoke(request, project, kind)
    elif verb == "revoke":
        revoke_mailed(project.links.filter(pk=whole_number(kind)))
        messages.success(request, "That link no longer opens anything.")
    elif verb == "retry":
        retried = outbox.retry(emails_of(project.mails.filter(pk=whole_number(kind))))
        messages.info(request, "Trying again now." if retried else "That has been dealt with already.")
    else:
        _change_project(request, project, action)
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
    return redirect(reverse("projects:about", args=[project.pk]) + access.here)
