import logging

import pytest
from django.test import Client

from upstation.core import views
from upstation.core.logs import PrivateFormatter

pytestmark = pytest.mark.django_db
TOKEN = "Zk3-private_token"


def fail(*args, **kwargs):
    raise ValueError("the database is away")


def test_health_answers_at_any_host_and_without_https(client, settings):
    settings.SECURE_SSL_REDIRECT = True
    assert client.get("/healthz", headers={"Host": "192.0.2.1"}).json() == {"status": "ok"}


@pytest.mark.parametrize(
    ("proxies", "headers", "host"),
    [
        (1, {"X-Forwarded-For": "192.0.2.1"}, "quotes.example.com:8443"),
        (1, {}, "localhost"),
        (0, {"X-Forwarded-For": "192.0.2.1"}, "localhost"),
    ],
)
def test_only_a_proxied_request_takes_the_public_host(client, settings, proxies, headers, host):
    settings.PUBLIC_URL, settings.TRUSTED_PROXIES = "http://quotes.example.com:8443", proxies
    settings.ALLOWED_HOSTS = ["localhost", "quotes.example.com"]
    assert f"http://{host}/" in client.get("/llms.txt", headers={"Host": "localhost", **headers}).text
    assert client.get("/llms.txt", headers={"Host": "example.org", **headers}).status_code == 400


def test_pages_allow_only_our_own_scripts_and_send_no_referrer_elsewhere(client):
    response = client.get("/")
    assert "default-src 'self'" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]
    assert response["Referrer-Policy"] == "same-origin"
    assert "HX-Request" in response["Vary"]
    assert "X-Robots-Tag" not in response


def test_private_links_stay_out_of_search_engines_and_shared_caches(client):
    response = client.get(f"/p/{TOKEN}/")
    assert "noindex" in response["X-Robots-Tag"]
    assert "private" in response["Cache-Control"]


@pytest.mark.parametrize(
    "path",
    ["/p/{}/", "/p/{}/pdf/", "/P//{}", "/setup/{}/", "/accounts/password/reset/key/1-{}/", "/?next=/p/{}/"],
)
def test_logs_hold_no_private_link(client, caplog, path):
    caplog.handler.setFormatter(PrivateFormatter())
    client.get(path.format(TOKEN))
    assert "GET /" in caplog.text
    assert TOKEN not in caplog.text


def test_tracebacks_hold_no_private_link(caplog):
    caplog.handler.setFormatter(PrivateFormatter())
    logging.getLogger("django.request").error("Failed", exc_info=ValueError(f"at '/p/{TOKEN}/'"))
    assert "at '/p/[private]/'" in caplog.text


@pytest.mark.parametrize(
    ("path", "encoding"),
    [("/", "gzip"), ("/static/css/site.css", "gzip"), ("/static/fonts/inter-400-latin.woff2", None)],
)
def test_only_text_is_compressed(client, path, encoding):
    response = client.get(path, headers={"Accept-Encoding": "gzip"})
    assert response.getvalue()
    assert (response.status_code, response.get("Content-Encoding")) == (200, encoding)


@pytest.mark.parametrize("path", ["/p/a%00b/", "/?q=%00"])
def test_a_nul_in_the_address_is_refused(client, path):
    response = client.get(path)
    assert response.status_code == 400
    assert "NUL" in response.text


def test_staff_may_send_more_than_visitors(client, administrator_client):
    def send(sender, megabytes):
        return sender.post("/staff/company/", {"padding": "x" * megabytes * 2**20})

    assert "The limit is 1 MB" in send(client, 2).text
    assert send(administrator_client, 2).status_code == 200
    assert send(administrator_client, 12).status_code == 413


def test_a_form_without_its_token_is_refused_in_the_sites_style():
    response = Client(enforce_csrf_checks=True).post("/accounts/login/")
    assert response.status_code == 403
    assert "That form has expired" in response.text


def test_an_unknown_host_is_told_which_setting_to_change(client):
    assert "UPSTATION_URL" in client.get("/", headers={"Host": "other.example.com"}).text


def test_the_failure_page_needs_no_database(monkeypatch, django_assert_num_queries):
    monkeypatch.setattr(views, "render", fail)
    with django_assert_num_queries(0):
        response = Client(raise_request_exception=False).get("/")
    assert response.status_code == 500
    assert "site.css" in response.text
    assert "the database is away" not in response.text
