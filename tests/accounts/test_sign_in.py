import re
import time

import pytest
from django.core.cache import cache
from django.urls import reverse

from upstation.core.models import CacheEntry

pytestmark = pytest.mark.django_db
NEW_PASSWORD = "another long password"


def sign_in(client, email, password, **extra):
    return client.post(reverse("account_login"), {"login": email, "password": password}, **extra)


def is_signed_in(client):
    return "_auth_user_id" in client.session


def test_the_address_is_read_in_any_case(client, engineer, password):
    assert sign_in(client, "Engineer@Example.COM", password).status_code == 302
    assert is_signed_in(client)


def test_a_wrong_password_is_refused(client, engineer):
    assert "There is a problem" in sign_in(client, engineer.email, "wrong").text
    assert not is_signed_in(client)


def test_five_wrong_passwords_lock_the_account_from_every_address(client, engineer, password):
    for attempt in range(5):
        assert sign_in(client, engineer.email, "wrong", REMOTE_ADDR=f"192.0.2.{attempt}").status_code == 200
    response = sign_in(client, engineer.email, password)
    assert response.status_code == 429
    assert not is_signed_in(client)


def test_another_host_header_buys_no_more_attempts(client):
    hosts = [{"Host": f"localhost:{port}"} for port in range(1, 7)]
    statuses = [sign_in(client, "user@example.com", "wrong", headers=host).status_code for host in hosts]
    assert statuses == [200] * 5 + [429]


@pytest.mark.parametrize(
    ("names", "window_s"),
    [("aaaaa", 300), ("abcdefghij", 60), ("bcdefaaaaa", 300)],
    ids=["account", "address", "both"],
)
def test_retry_after_is_when_a_password_is_next_read(client, monkeypatch, names, window_s):
    started = int(time.time())

    def guess(name, at_s):
        monkeypatch.setattr(time, "time", lambda: started + at_s)
        return sign_in(client, f"{name}@example.com", "wrong")

    assert {guess(name, 0).status_code for name in names} == {200}
    assert guess("a", 20)["Retry-After"] == str(window_s - 20)
    assert guess("a", window_s - 1)["Retry-After"] == "1"
    assert guess("a", window_s).status_code == 200


def test_too_many_resets_are_told_to_wait_a_minute(client):
    responses = [client.post(reverse("account_reset_password"), {"email": "a@example.com"}) for _ in range(6)]
    assert [response.get("Retry-After") for response in responses] == [None] * 5 + ["60"]


def test_a_forwarded_header_buys_no_more_attempts(client):
    statuses = [
        sign_in(client, f"user{n}@example.com", "wrong", HTTP_X_FORWARDED_FOR=f"192.0.2.{n}").status_code
        for n in range(11)
    ]
    assert statuses == [200] * 10 + [429]


def test_attempts_are_counted_where_every_worker_sees_them():
    cache.set("attempts", 1)
    assert CacheEntry.objects.count() == 1


def test_a_deactivated_person_is_signed_out_and_stays_out(engineer, engineer_client, password):
    engineer.is_active = False
    engineer.save()
    assert not engineer_client.get("/").context["user"].is_authenticated
    sign_in(engineer_client, engineer.email, password, follow=True)
    assert not engineer_client.get("/").context["user"].is_authenticated


@pytest.mark.parametrize("path", ["/accounts/", "/accounts/signup/", "/accounts/email/"])
def test_nobody_can_sign_up_or_change_their_address(client, engineer_client, path):
    assert client.get(path).status_code == engineer_client.get(path).status_code == 404


def test_a_reset_link_sets_the_password_once(client, engineer, mailoutbox):
    client.post(reverse("account_reset_password"), {"email": engineer.email})
    link = re.search(r"http://\S+", mailoutbox[0].body)[0]
    client.post(client.get(link).url, {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD})
    engineer.refresh_from_db()
    assert engineer.check_password(NEW_PASSWORD)
    assert "has been used or has expired" in client.get(link, follow=True).text


def test_a_reset_for_a_stranger_looks_the_same_and_sends_nothing(client, mailoutbox):
    response = client.post(reverse("account_reset_password"), {"email": "nobody@example.com"}, follow=True)
    assert "Check your mail" in response.text
    assert mailoutbox == []


def test_the_admin_has_no_sign_in_of_its_own(client, engineer_client, administrator_client):
    assert client.post("/admin/login/").url.startswith(reverse("account_login"))
    assert engineer_client.get("/admin/", follow=True).status_code == 403
    assert administrator_client.get("/admin/").url == reverse("catalog:manage")
