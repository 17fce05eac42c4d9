from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.test import Client

from upstation.accounts import first_run
from upstation.accounts.forms import FirstAdministratorForm
from upstation.accounts.models import User

pytestmark = pytest.mark.django_db
DETAILS = {"name": "Owner", "email": "Owner@example.com", "password": "a long enough password"}


def test_the_link_creates_one_administrator_and_signs_them_in(client):
    link = first_run.setup_path()
    assert client.post(link, DETAILS, follow=True).context["user"].is_administrator
    assert client.post(link, {**DETAILS, "email": "second@example.com"}).status_code == 404
    assert User.objects.get().email == "owner@example.com"


def test_a_guessed_link_opens_nothing(client):
    assert client.post("/setup/first.abc.def/", DETAILS).status_code == 404
    assert not User.objects.exists()


def test_an_old_link_opens_nothing(client, monkeypatch):
    monkeypatch.setattr(first_run, "LINK_LIFETIME", timedelta(seconds=-1))
    assert client.get(first_run.setup_path()).status_code == 404


def test_a_weak_password_is_refused_and_the_rest_is_kept(client):
    page = client.post(first_run.setup_path(), {**DETAILS, "password": "password"}).text
    assert "too short" in page
    assert DETAILS["email"] in page
    assert not User.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_two_people_who_send_the_form_together_make_one_administrator(monkeypatch):
    link, both_let_in = first_run.setup_path(), Barrier(2, timeout=60)

    def wait_for_the_other(form):
        both_let_in.wait()

    monkeypatch.setattr(FirstAdministratorForm, "clean", wait_for_the_other)

    def send(name):
        try:
            return Client().post(link, {**DETAILS, "email": f"{name}@example.com"}).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as people:
        assert sorted(people.map(send, ["first", "second"])) == [302, 404]
    assert User.objects.count() == 1
