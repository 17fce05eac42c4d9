import re

import pytest
from django.test import Client
from django.urls import reverse

from upstation.accounts.models import User

PEOPLE = "/staff/people/"
NEWCOMER = {"name": "New Engineer", "email": "New@example.com", "role": "engineer"}


@pytest.mark.parametrize("path", [PEOPLE, "/staff/people/1/", "/staff/company/"])
def test_only_administrators_get_in(client, engineer_client, path):
    assert client.get(path).url.startswith(reverse("account_login"))
    assert client.post(path, headers={"HX-Request": "true"}).status_code == 403
    assert engineer_client.post(path, NEWCOMER).status_code == 403


def test_an_invited_engineer_chooses_their_own_password(administrator_client, mailoutbox, password):
    assert "has been sent a link" in administrator_client.post(PEOPLE, NEWCOMER, follow=True).text
    newcomer = Client()
    form = newcomer.get(re.search(r"http://\S+", mailoutbox[0].body)[0]).url
    user = newcomer.post(form, {"password1": password, "password2": password}, follow=True).context["user"]
    assert (user.email, user.is_administrator) == ("new@example.com", False)


def test_without_smtp_the_administrator_is_given_the_link(administrator_client, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.console.EmailBackend"
    assert "/accounts/password/reset/key/" in administrator_client.post(PEOPLE, NEWCOMER, follow=True).text


def test_an_address_is_taken_in_any_case(administrator_client, engineer):
    response = administrator_client.post(PEOPLE, {**NEWCOMER, "email": engineer.email.upper()})
    assert "already has an account" in response.text


def test_an_engineer_can_be_deactivated(administrator_client, engineer):
    administrator_client.post(f"{PEOPLE}{engineer.pk}/", {"email": engineer.email, "role": "engineer"})
    assert not User.objects.get(pk=engineer.pk).is_active


def test_administrators_cannot_demote_themselves(administrator_client, administrator):
    details = {"name": "Renamed", "email": administrator.email, "role": "engineer"}
    administrator_client.post(f"{PEOPLE}{administrator.pk}/", details)
    administrator.refresh_from_db()
    assert (administrator.name, administrator.is_administrator) == ("Renamed", True)


def test_an_old_address_no_longer_resets_the_password(administrator_client, client, mailoutbox):
    administrator_client.post(PEOPLE, NEWCOMER)
    changed = {**NEWCOMER, "email": "moved@example.com", "is_active": "on"}
    administrator_client.post(f"{PEOPLE}{User.objects.get(name='New Engineer').pk}/", changed)
    mailoutbox.clear()
    client.post(reverse("account_reset_password"), {"email": "new@example.com"})
    assert mailoutbox == []
