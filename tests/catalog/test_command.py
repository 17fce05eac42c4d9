import os
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from upstation.catalog.models import Part
from upstation.catalog.versions import current_version


@pytest.fixture
def prices(tmp_path, starter):
    def write(text):
        path = tmp_path / "prices.csv"
        path.write_text(text)
        return str(path)

    return write


def test_a_dry_run_shows_the_change_and_saves_nothing(prices, starter, capsys):
    call_command("catalog", "import", prices("sku,price\nhgx-b300,100\n"), "--dry-run")
    assert "-> $100.00" in capsys.readouterr().out
    assert current_version() == starter


def test_an_ambiguous_price_names_the_option_that_settles_it(prices):
    path = prices("sku;price\nhgx-b300;1.234\n")
    with pytest.raises(CommandError, match=r"Row 2, column price.*--decimal comma \(1234\)"):
        call_command("catalog", "import", path)
    call_command("catalog", "import", path, "--decimal", "comma")
    assert Part.objects.get(sku="hgx-b300").price == 1234


@pytest.mark.parametrize(
    ("action", "name", "message"),
    [
        ("import", "none.csv", "No such file"),
        ("export", "no/a.csv", "No such file"),
        ("export", "a.pdf", "xlsx"),
    ],
)
def test_a_bad_path_is_explained(starter, tmp_path, action, name, message):
    with pytest.raises(CommandError, match=message):
        call_command("catalog", action, str(tmp_path / name))


def test_it_works_in_a_fresh_data_folder(tmp_path):
    inherited = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "DJANGO_SETTINGS_MODULE")}
    command = [sys.executable, Path(__file__).parents[2] / "manage.py", "catalog", "export", "all.csv"]
    subprocess.run(command, cwd=tmp_path, env=inherited | {"UPSTATION_DATA_DIR": "data"}, check=True)
    assert "hgx-b300,gpu_server" in (tmp_path / "all.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize("exists", [False, True])
def test_only_its_owner_can_read_an_export(starter, tmp_path, exists):
    path = tmp_path / "costs.csv"
    if exists:
        path.touch(0o644)
    call_command("catalog", "export", str(path))
    assert path.stat().st_mode & 0o777 == 0o600


def test_a_column_is_matched_once_and_remembered(prices):
    text = "SKU,Net price\nhgx-b300,{}\n"
    with pytest.raises(CommandError, match=r"(?s)may be your cost or your list price.*--column"):
        call_command("catalog", "import", prices(text.format(5)))
    call_command("catalog", "import", prices(text.format(5)), "--column", "Net price=cost")
    call_command("catalog", "import", prices(text.format(6)))
    assert Part.objects.get(sku="hgx-b300").cost == 6


def test_an_unlikely_figure_needs_confirming(prices, starter):
    path = prices("sku,tdp_w\nb300,1.1\n")
    with pytest.raises(CommandError, match="--confirm"):
        call_command("catalog", "import", path)
    assert current_version() == starter
    call_command("catalog", "import", path, "--confirm")
    assert Part.objects.get(sku="b300").spec["tdp_w"] == 1.1
