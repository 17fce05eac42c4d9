"""Fixtures that run the command as a user does: in its own process, from an empty folder."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

MANAGE = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]


@pytest.fixture
def environ(tmp_path):
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("DJANGO", "DATABASE"))
    }
    return {**inherited, "UPSTATION_DATA_DIR": str(tmp_path / "data")}


@pytest.fixture
def upstation(tmp_path, environ):
    def run(*arguments, stdin="", **settings):
        return subprocess.run(
            [*MANAGE, *arguments],
            input=stdin,
            env={**environ, **settings},
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
            check=False,
        )

    return run


@pytest.fixture
def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
def serving(tmp_path, environ, free_port):
    @contextmanager
    def serve(**settings):
        log = tmp_path / "server.log"
        command = [*MANAGE, "serve", "--port", str(free_port)]
        with (
            log.open("w") as stderr,
            subprocess.Popen(
                command,
                env=environ | settings,
                cwd=tmp_path,
                stdout=subprocess.PIPE,
                stderr=stderr,
                text=True,
            ) as server,
        ):
            try:
                assert "UpStation is at" in server.stdout.readline(), log.read_text()
                yield SimpleNamespace(
                    url=f"http://127.0.0.1:{free_port}", pid=server.pid, output=server.stdout, log=log
                )
            finally:
                server.terminate()

    return serve
