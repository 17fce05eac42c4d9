"""A new colleague chooses their own password, through the same link as a reset."""

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse

from upstation.accounts.models import User
from upstation.core.mail import outbox


def password_link(request: HttpRequest, person: User) -> str:
    key = {"uidb36": user_pk_to_url_str(person), "key": default_token_generator.make_token(person)}
    return request.build_absolute_uri(reverse("account_reset_password_from_key", kwargs=key))


def send_invitation(request: HttpRequest, person: User, link: str) -> None:
    body = render_to_string("accounts/invitation.txt", {"person": person, "link": link}, request)
    outbox.send("Choose your UpStation password", body, person.email)
