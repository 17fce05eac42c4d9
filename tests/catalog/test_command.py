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
