import re

import pytest
from django.test import Client
from django.urls import reverse

from tests.forms import button
from upstation.accounts.models import User

PEOPLE = "/staff/people/"
NEWCOMER = {"name": "New Engineer", "email": "New@example.com", "role": "engineer"}


@pytest.mark.parametrize("path", [PEOPLE, "/staff/people/1/", "/staff/company/"])
def test_only_administrators_get_in(client, engineer_client, path):
    assert client.get(path).url.startswith(reverse("account_login"))
    assert client.post(path, headers={"HX-Request": "true"}).status_code == 403
    assert engineer_client.post(path, NEWCOMER).status_code == 403


def test_an_invited_engineer_chooses_their_own_password(administrator_client, mailoutbox, password):
    assert "is on its way" in administrator_client.post(PEOPLE, NEWCOMER, follow=True).text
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


@pytest.fixture
def invitation(administrator_client, mailoutbox):
    administrator_client.post(PEOPLE, NEWCOMER)
    return re.search(r"http://\S+", mailoutbox[0].body)[0]


def offers_a_password_form(link):
    return 'type="password"' in Client().get(link, follow=True).text


def set_active(administrator_client, person, active):
    details = {"email": person.email, "role": "engineer", **({"is_active": "on"} if active else {})}
    administrator_client.post(f"{PEOPLE}{person.pk}/", details)


def test_an_invitation_can_be_shown_and_sent_again(invitation, administrator_client, mailoutbox):
    page = administrator_client.get(f"{PEOPLE}{User.objects.get(name='New Engineer').pk}/")
    assert offers_a_password_form(re.search(r'value="(http://\S+)"', page.text)[1])
    button(page, "Send it again").press(administrator_client)
    assert offers_a_password_form(re.search(r"http://\S+", mailoutbox[1].body)[0])


def test_a_used_invitation_has_no_form_and_is_not_shown_again(invitation, administrator_client, password):
    newcomer = Client()
    newcomer.post(newcomer.get(invitation).url, {"password1": password, "password2": password})
    assert not offers_a_password_form(invitation)
    address = f"{PEOPLE}{User.objects.get(name='New Engineer').pk}/"
    assert "/reset/key/" not in administrator_client.get(address).text
    assert "Nothing was sent" in administrator_client.post(f"{address}invite/", follow=True).text


def test_deactivating_spends_an_invitation_for_good(invitation, administrator_client, password):
    person, newcomer = User.objects.get(name="New Engineer"), Client()
    open_form = newcomer.get(invitation).url
    for active in False, True:
        set_active(administrator_client, person, active)
        newcomer.post(open_form, {"password1": password, "password2": password})
        assert not User.objects.get(pk=person.pk).has_usable_password()
        assert not offers_a_password_form(invitation)


def test_reactivating_revives_no_session(administrator_client, engineer, engineer_client, password):
    set_active(administrator_client, engineer, False)
    set_active(administrator_client, engineer, True)
    assert engineer_client.get("/staff/projects/").status_code == 302
    engineer_client.post(reverse("account_login"), {"login": engineer.email, "password": password})
    assert engineer_client.get("/staff/projects/").status_code == 200
