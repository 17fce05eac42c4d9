import json
import socket
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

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


def test_without_pango_the_start_says_what_to_install(upstation, tmp_path, free_port):
    (tmp_path / "weasyprint.py").write_text("raise OSError(\"cannot load library 'libpango-1.0-0'\")")
    result = upstation("serve", "--port", str(free_port), PYTHONPATH=str(tmp_path))
    assert result.returncode == 1
    assert "apt install libpango-1.0-0" in result.stderr
