"""The mechanism. tests/test_every_form.py sends each of the site's forms through it."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from upstation.core import operations
from upstation.core.backup.write import write_backup
from upstation.core.housekeeping import tidy_if_due
from upstation.core.models import Operation
from upstation.projects.models import Project
from upstation.projects.services.creating import create_project
from upstation.projects.services.erasing import delete_project, erase_details

LIST, NEW = "/staff/projects/", "/staff/projects/new/"


def drawn(client, path=LIST):
    """The form's own part of a page that has just been drawn."""
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(path).text)[1]
    return {"csrfmiddlewaretoken": token}


def twin(client):
    """The same browser, which has not heard the reply to what `client` sends next."""
    other = Client(enforce_csrf_checks=True)
    other.cookies = deepcopy(client.cookies)
    return other


def test_a_page_drawn_again_starts_another_operation(engineer_client):
    for _ in range(2):
        engineer_client.post(NEW, drawn(engineer_client))
    assert Project.objects.count() == 2


def test_going_back_to_an_earlier_choice_is_no_repeat(engineer_client):
    project, form = create_project().project, drawn(engineer_client)
    for action in ("archive", "restore", "archive"):
        engineer_client.post(f"{LIST}{project.pk}/act/", form | {"action": action})
    assert Project.objects.get().archived


def test_a_repeat_waits_for_the_first_to_finish(transactional_db, engineer_client, monkeypatch):
    form, waiting = drawn(engineer_client), threading.Event()

    def slowly(**options):
        assert waiting.wait(30)
        return create_project(**options)

    def send(client):
        try:
            return client.post(NEW, form).url
        finally:
            connection.close()

    monkeypatch.setattr("upstation.projects.staff.listing.create_project", slowly)
    monkeypatch.setattr(operations.time, "sleep", lambda _: waiting.set())
    with ThreadPoolExecutor(2) as pool:
        addresses = set(pool.map(send, [twin(engineer_client), twin(engineer_client)]))
    assert addresses == {Project.objects.get().scenario.get_absolute_url()}


def test_one_whose_worker_died_is_not_run_again(engineer_client):
    form = drawn(engineer_client)
    engineer_client.post(NEW, form)
    Operation.objects.update(reply=None, started_at=timezone.now() - timedelta(minutes=1))
    response = engineer_client.post(NEW, form)
    assert (response.status_code, Project.objects.count()) == (409, 1)
    assert "may have gone through" in response.text


@pytest.mark.parametrize("heard", [True, False])
def test_signing_in_twice_signs_in_whether_or_not_the_first_reply_was_heard(engineer, password, heard):
    browser = Client(enforce_csrf_checks=True)
    form = drawn(browser, "/accounts/login/") | {"login": engineer.email, "password": password}
    (browser if heard else twin(browser)).post("/accounts/login/", form)
    assert browser.post("/accounts/login/", form).url == LIST
    assert browser.get(LIST).status_code == 200


def test_only_the_browser_that_sent_it_gets_the_reply(engineer_client):
    form, other = drawn(engineer_client), Client(enforce_csrf_checks=True)
    engineer_client.post(NEW, form)
    assert other.post(NEW, form).status_code == 403
    drawn(other, "/accounts/login/")
    assert other.post(NEW, form).status_code == 403


def test_a_refusal_is_not_kept(administrator_client):
    assert administrator_client.post("/staff/people/", drawn(administrator_client)).status_code == 200
    assert not Operation.objects.exists()


def test_replies_expire(engineer_client):
    form = drawn(engineer_client)
    first = engineer_client.post(NEW, form)
    Operation.objects.update(started_at=timezone.now() - timedelta(days=2))
    assert engineer_client.post(NEW, form).url != first.url
    Operation.objects.update(started_at=timezone.now() - timedelta(days=2))
    tidy_if_due()
    assert not Operation.objects.exists()


@pytest.mark.parametrize("erase", [erase_details, delete_project])
def test_replies_go_when_a_customer_is_erased(engineer_client, erase):
    engineer_client.post(NEW, drawn(engineer_client))
    erase(Project.objects.get())
    assert not Operation.objects.exists()


def test_replies_stay_out_of_backups(transactional_db, engineer_client, tmp_path):
    engineer_client.post(NEW, drawn(engineer_client))
    assert Operation.objects.exists()
    assert "core.operation" not in write_backup(tmp_path / "backup.zip").tables
