from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from upstation.projects.access import by_link
from upstation.projects.models import Link
from upstation.projects.services import links


def share(request: HttpRequest, token: str) -> HttpResponse:
    access = by_link(token)
    if not access.holds_edit_link:
        raise PermissionDenied
    project = access.project
    match request.POST.get("action"):
        case "create-view":
            links.ensure_link(project, Link.Kind.VIEW)
        case "revoke-view":
            links.revoke_link(project, Link.Kind.VIEW)
            messages.success(request, "The read-only link no longer opens anything.")
        case "replace-edit":
            token = links.replace_link(project, Link.Kind.EDIT).token
            messages.success(request, "Your old link no longer opens anything. Keep the new one below.")
        case _:
            context = {"access": access, "addresses": links.addresses(request, project)}
            return render(request, "projects/customer/share.html", context)
    return redirect("projects:share", token)
