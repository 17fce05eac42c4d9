"""`upstation serve`: gunicorn, set up for this site."""

import gc
import os
import signal
import socket
import sys
import time
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application
from django.db import connections
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

from sizing.documents.pdf import warm_up
from upstation import environment
from upstation.accounts import first_run
from upstation.cli.pango import pango_problem
from upstation.cli.prepare import prepare_database, share_secret_key
from upstation.cli.processors import give_place, take_place
from upstation.core import housekeeping
from upstation.core.logs import PrivateFormatter
from upstation.core.mail import courier

# A request that waits for a PDF holds a thread but no processor, so there are threads to spare.
THREADS = 12
MAX_DEFAULT_WORKERS = 4
DISCARD_FOR_S = 5
# Python's 700 would collect many times in each request, whose objects nearly all free themselves.
COLLECT_AFTER_OBJECTS = 20_000
# At Python's 10 and 10, the cycles that outlive those collections would pile up for too long.
OLDER_AFTER_COLLECTIONS = 1, 2


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, options: dict[str, Any]) -> None:
        self.options = options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        # Importing every view before the fork means that a replaced worker answers at once.
        get_resolver().url_patterns  # noqa: B018
        application = get_wsgi_application()
        # All that is loaded by now stays for good, so no request need wait for the collector to walk it.
        gc.collect()
        gc.freeze()
        gc.set_threshold(COLLECT_AFTER_OBJECTS, *OLDER_AFTER_COLLECTIONS)
        return application


def _check_port(host: str, port: int) -> None:
    """gunicorn would retry for five seconds, and then not say what to do."""
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise CommandError(f"Can't listen on {host}:{port}: {error.strerror}. Try another --port.") from None


def _greeting(port: int) -> str:
    url = settings.PUBLIC_URL or f"http://127.0.0.1:{port}"
    place = "PostgreSQL" if environment.text("DATABASE_URL") else settings.DATA_DIR
    lines = [f"UpStation is at {url}/ and keeps its data in {place}. Ctrl-C stops it."]
    if first_run.needs_administrator():
        lines.append("To create the administrator, open this link within 24 hours. It works once:")
        lines.append(f"  {url}{first_run.setup_path()}")
    return "\n".join(lines)


def _prepare_arbiter(arbiter: Any) -> None:
    # Closing the terminal sends SIGHUP, on which gunicorn only replaces its workers. nohup ignores it.
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        arbiter.handle_hup = arbiter.handle_term
    for handler in arbiter.log.error_log.handlers:
        handler.setFormatter(PrivateFormatter())


def _start_worker(worker: object) -> None:
    warm_up()
    housekeeping.start()
    courier.start()


def _finish_reading(worker: object, request: Any, environ: dict[str, Any], response: Any) -> None:
    """Many clients read no reply until all is sent, and would see a broken pipe in place of our 413."""
    if getattr(response, "status_code", None) != HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        return
    deadline = time.monotonic() + DISCARD_FOR_S
    with suppress(OSError):
        environ["gunicorn.socket"].settimeout(DISCARD_FOR_S)
        while time.monotonic() < deadline and request.body.read(2**16):
            pass


def serve(host: str, port: int) -> None:
    usual_workers = min(max(2, os.cpu_count() or 1), MAX_DEFAULT_WORKERS)
    workers = environment.whole_number("UPSTATION_WORKERS", usual_workers, 1, 64)
    _check_port(host, port)
    if problem := pango_problem():
        print(f"{problem}\nThe site runs meanwhile, without PDFs.", file=sys.stderr)
    prepare_database()
    share_secret_key()
    greeting = _greeting(port)
    # A connection must not cross the fork.
    connections.close_all()
    Server(
        {
            "bind": f"[{host}]:{port}" if ":" in host else f"{host}:{port}",
            "workers": workers,
            "worker_class": "gthread",
            "threads": THREADS,
            "preload_app": True,
            "graceful_timeout": 10,
            "loglevel": "warning",
            "control_socket_disable": True,
            # Forwarded headers are believed by Django alone, as UPSTATION_TRUSTED_PROXIES says.
            "forwarded_allow_ips": "",
            "on_starting": _prepare_arbiter,
            "when_ready": lambda arbiter: print(greeting, flush=True),
            "pre_fork": give_place,
            "post_fork": take_place,
            "post_worker_init": _start_worker,
            "worker_exit": lambda arbiter, worker: courier.stop(),
            "post_request": _finish_reading,
        }
    ).run()
