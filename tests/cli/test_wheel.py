import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[2]
VISIT = """
import upstation
from django.test import Client
client = Client(headers={"Host": "localhost"})
print(upstation.__file__, [client.get(path).status_code for path in ("/", "/static/fonts/inter-400.woff2")])
"""


def test_the_wheel_runs_the_site_from_any_folder(tmp_path, environ):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as contents:
        contents.extractall(tmp_path / "site")

    def upstation(*arguments):
        command = [sys.executable, "-c", "from upstation.cli import main; main()", *arguments]
        settings = {**environ, "PYTHONPATH": str(tmp_path / "site")}
        return subprocess.check_output(command, cwd=tmp_path, env=settings, text=True)

    upstation("createsuperuser", "--noinput", "--email", "administrator@example.com")
    assert f"{tmp_path}/site/upstation/__init__.py [200, 200]" in upstation("shell", "-c", VISIT)
