from allauth.account.models import EmailAddress
from django.contrib import messages
from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import conditional_page, require_http_methods, require_POST, require_safe

from upstation.accounts import first_run, forms
from upstation.accounts.access import administrator_required, signed_in_user
from upstation.accounts.invitations import password_link, send_invitation
from upstation.accounts.models import Company, User
from upstation.core.errors import problem
from upstation.core.mail import courier

form_page = require_http_methods(["GET", "HEAD", "POST"])


def _link_is_spent(request: HttpRequest) -> HttpResponse:
    advice = "Sign in instead. If there is no administrator yet, restart the server for a new link."
    return problem(request, 404, "This link has been used or has expired", advice)


@form_page
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not first_run.opens_setup(token):
        return _link_is_spent(request)
    form = forms.FirstAdministratorForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/setup.html", {"form": form})
    if not (administrator := first_run.create_administrator(form)):
        return _link_is_spent(request)
    login(request, administrator)
    messages.success(request, "You are the administrator. Now tell customers who they are dealing with.")
    return redirect("accounts:company")


@form_page
@administrator_required
def people(request: HttpRequest) -> HttpResponse:
    form = forms.PersonForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/people.html", {"form": form, "people": User.objects.all()})
    return _invite(request, User.objects.create_user(**form.cleaned_data))


def _invite(request: HttpRequest, person: User) -> HttpResponse:
    link = password_link(request, person)
    send_invitation(request, person, link)
    if courier.has_server():
        spare = "If it doesn’t arrive, their page here has it too."
        messages.success(request, f"A link to choose a password is on its way to {person.email}. {spare}")
    else:
        messages.warning(request, f"No mail went out. Give {person} this link to choose a password: {link}")
    return redirect("accounts:people")


@require_POST
@administrator_required
def invite(request: HttpRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    if person.is_invited:
        return _invite(request, person)
    messages.info(request, f"Nothing was sent: {person} has a password already, or can't sign in.")
    return redirect("accounts:people")


@form_page
@administrator_required
def person(request: HttpRequest, pk: int) -> HttpResponse:
    edited = get_object_or_404(User, pk=pk)
    shown = {
        "heading": str(edited),
        "invitation": password_link(request, edited) if edited.is_invited else "",
    }
    form_class = forms.OwnDetailsForm if edited == signed_in_user(request) else forms.ColleagueForm
    form = form_class(request.POST or None, instance=edited)
    if not form.is_valid():
        return render(request, "accounts/person.html", {"form": form, **shown})
    form.save()
    # allauth keeps its own list of addresses, and an old one could still reset the password.
    EmailAddress.objects.filter(user=edited).exclude(email=edited.email).delete()
    messages.success(request, f"Saved {edited}.")
    return redirect("accounts:people")


@form_page
@administrator_required
def company(request: HttpRequest) -> HttpResponse:
    form = forms.CompanyForm(request.POST or None, request.FILES or None, instance=Company.current())
    if not form.is_valid():
        return render(request, "accounts/company.html", {"form": form})
    form.save()
    messages.success(request, "Saved. Proposals that are already issued keep their details.")
    return redirect("accounts:company")


@require_safe
@conditional_page
def logo(request: HttpRequest) -> HttpResponse:
    if not (png := Company.current().logo_png):
        raise Http404
    return HttpResponse(png, content_type="image/png", headers={"Cache-Control": "no-cache"})
