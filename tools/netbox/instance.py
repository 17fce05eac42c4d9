"""An empty NetBox, with a PostgreSQL and a Redis that listen only on sockets in throwaway folders."""

import os
import secrets
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tools.programs import find, temporary_postgresql


def _program(name: str) -> str:
    if found := find(name):
        return found
    raise SystemExit(f"{name} is not installed. NetBox needs PostgreSQL and Redis.")


def _configuration(database_folder: str, redis_socket: Path) -> str:
    settings = {
        "ALLOWED_HOSTS": ["testserver"],
        "DATABASES": {"default": {"NAME": "postgres", "USER": "upstation", "HOST": database_folder}},
        "REDIS": {use: {"URL": f"unix://{redis_socket}"} for use in ("tasks", "caching")},
        "SECRET_KEY": secrets.token_hex(32),
        "ISOLATED_DEPLOYMENT": True,
        "CENSUS_REPORTING_ENABLED": False,
    }
    return "".join(f"{name} = {value!r}\n" for name, value in settings.items())


@contextmanager
def netbox(python: Path) -> Iterator[Callable[..., str]]:
    """Gives a way to run `python`, which has NetBox installed, against it, and to read what that prints."""
    programs = _program("initdb"), _program("pg_ctl")
    with tempfile.TemporaryDirectory() as folder, temporary_postgresql(*programs) as url:
        root = Path(folder)
        (root / "conf").mkdir()
        (root / "conf/configuration.py").write_text(_configuration(url.partition("host=")[2], root / "redis"))
        env = os.environ | {"NETBOX_ROOT": folder, "DJANGO_SETTINGS_MODULE": "netbox.settings"}
        env.pop("NETBOX_CONFIGURATION", None)

        def run(*arguments: object) -> str:
            # With -I, this project's own `tools.netbox` can't stand in for the real one.
            command = [str(python), "-I", *map(str, arguments)]
            return subprocess.run(command, env=env, stdout=subprocess.PIPE, text=True, check=True).stdout

        redis = [_program("redis-server"), "--port", "0", "--unixsocket", f"{root}/redis", "--save", ""]
        with subprocess.Popen(redis, cwd=root, stdout=subprocess.DEVNULL) as server:
            try:
                run("-m", "netbox", "migrate", "--no-input")
                yield run
            finally:
                server.terminate()
