"""The commands, flags, settings and Python names that the release's manual shows."""

import inspect
import json
from decimal import Decimal

import pytest

from tests.promises.released import CALLS, served

SETTINGS = {
    "UPSTATION_URL": "https://quotes.example.com",
    "UPSTATION_TRUSTED_PROXIES": "2",
    "UPSTATION_SECRET_KEY": "k" * 50,
    "UPSTATION_EMAIL_URL": "smtp+tls://user:p%2Fss@mail.example.com:587",
    "UPSTATION_EMAIL_FROM": "quotes@example.com",
    "UPSTATION_DRAFT_DAYS": "30",
    "UPSTATION_LIMIT_PROJECTS": "1/second",
    "UPSTATION_LIMIT_QUOTES": "2/minute",
    "UPSTATION_LIMIT_PDFS": "3/hour",
    "UPSTATION_LIMIT_API": "4/day",
    "UPSTATION_DEBUG": "true",
    "DATABASE_URL": "postgres://user:password@host/name",
}
READ_AS = {
    "PUBLIC_URL": "https://quotes.example.com",
    "TRUSTED_PROXIES": 2,
    "SECRET_KEY": "k" * 50,
    "EMAIL_HOST_PASSWORD": "p/ss",
    "EMAIL_USE_TLS": True,
    "DEFAULT_FROM_EMAIL": "quotes@example.com",
    "DRAFT_EXPIRY_DAYS": 30,
    "DEBUG": True,
}


@pytest.mark.parametrize("route", ["size", "predict"])
def test_a_saved_catalog_of_the_release_still_answers_its_requests(route, upstation, tmp_path):
    (tmp_path / "catalog.json").write_bytes(served("catalog.json"))
    calls = [call for call in CALLS if call["route"] == route]
    lines = "".join(json.dumps(call["request"]) + "\n" for call in calls) + '{"unknown": 1}'
    result = upstation(route, "-", "--json", "--catalog", "catalog.json", stdin=lines)
    assert result.returncode == 2, result.stderr
    *replies, refusal = map(json.loads, result.stdout.splitlines())
    assert list(refusal["errors"][0]) == ["field", "message"]
    for call, reply in zip(calls, replies, strict=True):
        assert [field for field in call["answered"] if reply.get(field) is None] == []
    if route == "size":
        lines = [line for reply in replies for line in reply["bom"]["lines"] if line["sku"] == "hgx-h200"]
        assert {line["unit_price"] for line in lines} == {"331500.00"}


def test_the_commands_take_their_released_flags(upstation, tmp_path):
    (tmp_path / "prices.csv").write_text('sku,price\nhgx-h200,"$331,500.00"\nno-such-part,1\n')
    for command in (
        "--version",
        "serve --port 8080 --host 127.0.0.1 --help",
        "size request.json --pdf estimate.pdf --help",
        "catalog import prices.csv --dry-run --skip-unknown --decimal point --dates day-first",
        "catalog import prices.csv --skip-unknown",
        "catalog export exported.csv --only prices",
        "expire_drafts",
        "backup site.zip",
        "restore site.zip --replace",
    ):
        result = upstation(*command.split())
        assert result.returncode == 0, f"{command}\n{result.stderr}"
    assert "331500" in (tmp_path / "exported.csv").read_text()
    assert upstation("catalog", "import", "prices.csv").returncode == 1


def test_the_settings_keep_their_names_and_meanings(upstation):
    script = "import json; from django.conf import settings as s; print(json.dumps([{%s}, s.RATE_LIMITS]))"
    result = upstation(
        "shell", "-v0", "-c", script % ", ".join(f"'{name}': s.{name}" for name in READ_AS), **SETTINGS
    )
    read, limits = json.loads(result.stdout)
    assert read == READ_AS
    released_limits = {"projects": [1, 1], "quotes": [2, 60], "pdfs": [3, 3600], "api": [4, 86400]}
    assert {name: limits[name] for name in released_limits} == released_limits


def test_the_python_names_stay_where_the_manual_imports_them():
    from sizing.documents.pdf import Cover, estimate_pdf
    from sizing.engine.design.result import Design
    from sizing.engine.request.requirement import Requirement
    from sizing.engine.size import size
    from sizing.engine.values import RequestError, parse
    from sizing.starter import starter_catalog

    requirement = parse(schema=Requirement, data={"gpus": 256, "platform": "h200"})
    design = size(requirement, starter_catalog())
    assert isinstance(design, Design)
    assert isinstance(design.bom.total, Decimal)
    assert "256" in design.summary
    brief = size(requirement=requirement, catalog=starter_catalog(), explain=False, shortlist=True)
    assert brief.bom.total == design.bom.total
    with pytest.raises(RequestError) as refusal:
        parse(Requirement, {"gpus": 0})
    assert refusal.value.errors[0]["field"] == "gpus"
    inspect.signature(estimate_pdf).bind(design, Cover(reference="Q-42", customer="Example Labs"))
