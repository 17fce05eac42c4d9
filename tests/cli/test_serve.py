import json
import os
import signal
import socket
from urllib.error import HTTPError, URLError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from tests.mailbox import smtp_server
from upstation import environment

fetch = build_opener(ProxyHandler({})).open
PUBLIC = {"UPSTATION_URL": "https://quotes.example.com", "UPSTATION_TRUSTED_PROXIES": "1"}


def test_a_first_run_prepares_everything_and_a_second_keeps_it(serving, tmp_path):
    with serving() as site:
        assert "create the administrator" in site.output.readline()
        setup_link = site.output.readline().strip()
        assert b"Create the administrator" in fetch(setup_link).read()
        assert b"--accent" in fetch(f"{site.url}/static/css/site.css").read()
        chunked = Request(f"{site.url}/api/v1/size", data=iter([b'{"gpus"', b": 16}"]))
        assert json.load(fetch(chunked))["pools"][0]["gpus"] == 16
        with pytest.raises(HTTPError, match="413"):
            fetch(f"{site.url}/api/v1/size", b" " * 8 * 2**20)
        catalog = fetch(f"{site.url}/catalog.json").read()
    assert "GET /setup/[private]/ 200" in site.log.read_text()
    assert (tmp_path / "data/secret-key").stat().st_mode & 0o077 == 0

    with serving() as site:
        assert fetch(setup_link).status == 200
        assert fetch(f"{site.url}/catalog.json").read() == catalog


def test_the_documented_public_settings_pass_the_deployment_check(upstation):
    result = upstation("check", "--deploy", "--fail-level", "WARNING", **PUBLIC)
    assert result.stdout == "System check identified no issues (0 silenced).\n", result.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://user:hunter2@host/name"),
        ("DATABASE_URL", "postgres://user:hunter2@host:port/name"),
        ("UPSTATION_DATA_DIR", "/dev/null/data"),
        ("UPSTATION_DEBUG", "maybe"),
        ("UPSTATION_EMAIL_URL", "mail.example.com"),
        ("UPSTATION_LIMIT_API", "100/fortnight"),
        ("UPSTATION_SECRET_KEY", "hunter2"),
        ("UPSTATION_TRUSTED_PROXIES", "-1"),
        ("UPSTATION_URL", "quotes.example.com"),
        ("UPSTATION_URL", "https://quotes.example.com"),
        ("UPSTATION_URL", "http://user:hunter2@quotes.example.com"),
        ("UPSTATION_WORKERS", "0"),
    ],
)
def test_a_bad_setting_stops_the_start_with_its_name(upstation, free_port, name, value):
    result = upstation("serve", "--port", str(free_port), **{name: value})
    assert result.returncode == 1
    assert name in result.stderr
    assert "Traceback" not in result.stderr
    assert "hunter2" not in result.stderr


def test_a_port_in_use_is_explained(upstation, free_port):
    with socket.create_server(("127.0.0.1", free_port)):
        assert "Try another --port" in upstation("serve", "--port", str(free_port)).stderr


def test_without_pango_the_site_runs_and_says_what_pdfs_need(serving, tmp_path):
    (tmp_path / "weasyprint.py").write_text("raise OSError(\"cannot load library 'libpango-1.0-0'\")")
    with serving(PYTHONPATH=str(tmp_path)) as site:
        assert fetch(site.url).status == 200
        with pytest.raises(HTTPError, match="503") as refusal:
            fetch(f"{site.url}/api/v1/pdf", b'{"gpus": 8}')
        assert "Pango" in refusal.value.read().decode()
    assert "apt install libpango-1.0-0" in site.log.read_text()
    assert "Traceback" not in site.log.read_text()


def test_closing_the_terminal_stops_the_server(serving):
    with serving() as site:
        os.kill(site.pid, signal.SIGHUP)
        # This ends once the server and all its workers have closed their output.
        site.output.read()
        with pytest.raises(URLError):
            fetch(site.url)


def test_the_database_is_private_in_a_folder_that_is_not(upstation, tmp_path):
    folder = tmp_path / "data"
    folder.mkdir(mode=0o755)
    for _ in "new", "left readable by the first release":
        assert upstation("expire_drafts").returncode == 0
        assert {file.stat().st_mode & 0o077 for file in folder.iterdir()} == {0}
        (folder / "upstation.sqlite3").chmod(0o644)


def test_a_first_start_with_a_given_key_makes_the_folder(upstation, tmp_path):
    assert upstation("expire_drafts", UPSTATION_SECRET_KEY="k" * 50).returncode == 0
    assert (tmp_path / "data").stat().st_mode & 0o077 == 0


def test_an_old_sqlite_is_refused_at_the_start(upstation, tmp_path, free_port):
    old = "import sqlite3; sqlite3.sqlite_version, sqlite3.sqlite_version_info = '3.34.1', (3, 34, 1)"
    (tmp_path / "sitecustomize.py").write_text(old)
    result = upstation("serve", "--port", str(free_port), PYTHONPATH=str(tmp_path))
    assert result.returncode == 1
    assert "needs SQLite 3.35 or later, and this Python has 3.34.1" in result.stderr


@pytest.mark.parametrize(
    ("written", "origin"),
    [
        ("https://Quotes.Example.com:443", "https://quotes.example.com"),
        ("HTTP://quotes.example.com:80/", "http://quotes.example.com"),
        ("https://quotes.example.com:8443", "https://quotes.example.com:8443"),
        ("https://Büro.example", "https://xn--bro-hoa.example"),
        ("http://[2001:DB8::1]:80", "http://[2001:db8::1]"),
    ],
)
def test_the_public_address_is_read_as_a_browser_sends_it(written, origin, monkeypatch):
    monkeypatch.setenv("UPSTATION_URL", written)
    assert environment.public_url().geturl() == origin


def test_mail_that_was_stored_before_a_start_goes_without_a_request(upstation, serving):
    upstation("migrate")
    store = "from post_office import mail; mail.send('buyer@example.com', message='Stored')"
    assert upstation("shell", "-c", store).returncode == 0
    with smtp_server() as mailbox, serving(UPSTATION_EMAIL_URL=mailbox.url, UPSTATION_WORKERS="1"):
        assert mailbox.wait_for(1)[0].get_content().strip() == "Stored"
