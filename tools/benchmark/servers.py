"""Starting, calling and stopping the benchmark's own servers, on loopback."""

import gzip
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

HOST = "127.0.0.1"
ROOT = Path(__file__).resolve().parents[2]
TIMEOUT_S = 90
# Django only asks that the cookie and the header agree.
_CSRF_TOKEN = "b" * 32


class WrongReplyError(Exception):
    """The time that a failure takes is no figure."""


@dataclass(frozen=True)
class Reply:
    status: int
    location: str
    body: bytes


@dataclass(frozen=True)
class Client:
    """Each request has a connection of its own, so either worker may get it, as behind a proxy."""

    port: int
    cookies: Mapping[str, str] = field(default_factory=dict)

    def ask(
        self,
        path: str,
        form: Mapping[str, object] | None = None,
        *,
        expect: Sequence[int] = (200,),
        htmx: bool = False,
    ) -> Reply:
        cookies = {"csrftoken": _CSRF_TOKEN, **self.cookies}
        headers = {
            "Accept-Encoding": "gzip",
            "Content-Type": "application/x-www-form-urlencoded",
            "Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items()),
            "X-CSRFToken": _CSRF_TOKEN,
            **({"HX-Request": "true"} if htmx else {}),
        }
        with closing(HTTPConnection(HOST, self.port, timeout=TIMEOUT_S)) as connection:
            connection.request("POST" if form else "GET", path, urlencode(form) if form else None, headers)
            response = connection.getresponse()
            body = response.read()
        if response.status not in expect:
            raise WrongReplyError(f"{path} answered {response.status}")
        is_packed = response.getheader("Content-Encoding") == "gzip"
        location = response.getheader("Location", "")
        return Reply(response.status, location, gzip.decompress(body) if is_packed else body)


def free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return int(listener.getsockname()[1])


def _comes_up(server: "subprocess.Popen[bytes]", port: int) -> bool:
    deadline = time.monotonic() + TIMEOUT_S
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError):
            return bool(Client(port).ask("/healthz"))
        time.sleep(0.1)
    return False


@contextmanager
def serving(arguments: Sequence[str], folder: Path, port: int, settings: Mapping[str, str]) -> Iterator[int]:
    """Runs Python with these arguments until the block ends, and gives its process id."""
    try:
        # Somebody else's server on this port must not be mistaken for ours.
        socket.create_server((HOST, port)).close()
    except OSError as error:
        sys.exit(f"Can't listen on port {port}: {error.strerror}. Try another --port.")
    log = folder / "server.log"
    with log.open("wb") as output:
        server = subprocess.Popen(  # noqa: S603
            [sys.executable, *arguments],
            cwd=ROOT,
            env={**os.environ, **settings},
            stdout=output,
            stderr=output,
        )
    try:
        if not _comes_up(server, port):
            raise WrongReplyError("The server did not start")
        yield server.pid
    except Exception as error:
        error.add_note(f"The server's log ends:\n{log.read_text()[-3000:]}")
        raise
    finally:
        server.terminate()
        with suppress(subprocess.TimeoutExpired):
            server.wait(TIMEOUT_S)
        server.kill()
        server.wait()
