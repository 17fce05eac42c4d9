import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.auth.models import AnonymousUser
from django.db import connection
from django.http import HttpResponse

from upstation.core.limits import refusal, seconds_to_wait
from upstation.core.models import RateWindow

pytestmark = pytest.mark.django_db


@pytest.fixture
def ask(rf, settings):
    settings.RATE_LIMITS = {"quotes": (2, 60)}

    def send(user=None, **meta):
        request = rf.post("/", **meta)
        request.user = user or AnonymousUser()
        return refusal(request, "quotes") or HttpResponse()

    return send


def test_the_request_past_the_limit_is_told_when_to_return(ask):
    assert [ask().status_code for _ in range(2)] == [200, 200]
    refused = ask()
    assert refused.status_code == 429
    assert 0 < int(refused["Retry-After"]) <= 60
    assert ask(REMOTE_ADDR="192.0.2.9").status_code == 200


def test_the_count_starts_again_when_its_window_ends(ask):
    ask(), ask(), ask()
    RateWindow.objects.update(ends_s=time.time() - 1)
    assert [ask().status_code for _ in range(3)] == [200, 200, 429]


def test_staff_are_not_counted(ask, engineer):
    assert {ask(user=engineer).status_code for _ in range(3)} == {200}


def test_looking_at_a_form_is_not_counted(client, settings):
    settings.RATE_LIMITS = {"projects": (2, 60)}
    page = "/start/?build=team-assistant"
    assert {client.get(page).status_code for _ in range(3)} == {200}
    assert [client.post(page).status_code for _ in range(3)] == [302, 302, 429]


@pytest.mark.parametrize(
    ("proxies", "header", "last_status"),
    [
        (0, "192.0.2.{n}", 429),
        (1, "192.0.2.{n}, 198.51.100.1", 429),
        (1, "not an address {n}", 429),
        (2, "192.0.2.{n}", 429),
        (1, "2001:db8::{n}", 429),
        (1, "198.51.100.1, 192.0.2.{n}", 200),
        (2, "192.0.2.{n}, 198.51.100.1", 200),
    ],
)
def test_only_trusted_proxies_name_the_client(ask, settings, proxies, header, last_status):
    settings.TRUSTED_PROXIES = proxies
    statuses = [ask(HTTP_X_FORWARDED_FOR=header.format(n=n)).status_code for n in range(1, 4)]
    assert statuses == [200, 200, last_status]


@pytest.mark.django_db(transaction=True)
def test_workers_that_race_share_one_count():
    def attempt(_):
        try:
            return seconds_to_wait("api", "client", (10, 600))
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as workers:
        assert list(workers.map(attempt, range(40))).count(0) == 10
