"""PostgreSQL, without waiting for ever on a server that has frozen.

No timeout of PostgreSQL's or TCP's covers that: the server keeps the first, and its kernel still answers
the second. So a query that is slow to return checks that the server takes new connections.
"""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import SimpleNamespace
from typing import Any, ClassVar, Self

import psycopg
from django.db.backends.postgresql import base
from psycopg.errors import ConnectionTimeout

CHECK_AFTER_S, CHECK_AGAIN_S, CONNECT_S = 0.5, 10, 3
# Once the server is found silent, requests fail at once for this long, which frees their threads.
FAIL_FAST_S = 2
SILENT = "the server is not answering"


class WatchedConnection(psycopg.Connection[Any]):
    silent_until: ClassVar[float] = 0
    deadline = math.inf
    parameters: dict[str, Any]

    @classmethod
    def connect(cls, **parameters: Any) -> Self:  # type: ignore[override]
        if time.monotonic() < cls.silent_until:
            raise ConnectionTimeout(SILENT)
        try:
            connection = super().connect(**{"connect_timeout": CONNECT_S, **parameters})
        except ConnectionTimeout:
            cls.silent_until = time.monotonic() + FAIL_FAST_S
            raise
        connection.parameters = parameters
        return connection

    def _server_is_silent(self) -> bool:
        # A refusal, such as "too many clients", is an answer too.
        with suppress(psycopg.OperationalError):
            self.connect(**self.parameters).close()
        return time.monotonic() < self.silent_until

    def _watched(self, exchange: Any) -> Any:
        """psycopg resumes `exchange` every tenth of a second, with 0 while the socket has nothing."""
        check_at = time.monotonic() + CHECK_AFTER_S
        try:
            wanted = next(exchange)
            while True:
                ready = yield wanted
                if not ready and (now := time.monotonic()) > min(check_at, self.deadline):
                    if now > self.deadline or self._server_is_silent():
                        self.close()
                        raise ConnectionTimeout(SILENT)
                    check_at = time.monotonic() + CHECK_AGAIN_S
                wanted = exchange.send(ready)
        except StopIteration as end:
            return end.value

    def wait(self, gen: Any, *args: Any, **kwargs: Any) -> Any:
        return super().wait(self._watched(gen), *args, **kwargs)


class DatabaseWrapper(base.DatabaseWrapper):
    Database = SimpleNamespace(**vars(psycopg) | {"connect": WatchedConnection.connect})  # type: ignore[assignment]

    @contextmanager
    def giving_up_after(self, seconds: float) -> Iterator[None]:
        deadline = time.monotonic() + seconds
        self.ensure_connection()
        watched = self.connection
        watched.deadline = deadline
        try:
            yield
        finally:
            watched.deadline = math.inf
