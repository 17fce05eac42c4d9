"""SQLite, in files that only their owner can read: they hold private links and sessions."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.db.backends.sqlite3 import base

# The first with RETURNING, which the rate limits use.
OLDEST = (3, 35)


def files_of(database: Path) -> list[Path]:
    return [database.with_name(database.name + suffix) for suffix in ("", "-wal", "-shm")]


def _make_private(database: Path) -> None:
    database.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Never opened if it is there: closing any handle on a file drops the whole process's locks on it.
    with suppress(FileExistsError):
        database.touch(0o600, exist_ok=False)
    for file in files_of(database):
        with suppress(FileNotFoundError, PermissionError):
            if file.stat().st_mode & 0o077:
                file.chmod(0o600)


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        if sqlite3.sqlite_version_info < OLDEST:
            raise sqlite3.NotSupportedError(
                f"UpStation needs SQLite 3.35 or later, and this Python has {sqlite3.sqlite_version}. "
                "Use a newer Python, or PostgreSQL"
            )
        try:
            _make_private(Path(conn_params["database"]))
        except OSError as error:
            raise sqlite3.OperationalError(error) from error
        return super().get_new_connection(conn_params)

    @contextmanager
    def giving_up_after(self, seconds: float) -> Iterator[None]:
        self.cursor().execute(f"PRAGMA busy_timeout = {1000 * seconds:.0f}")
        try:
            yield
        finally:
            usual_s = self.settings_dict["OPTIONS"]["timeout"]
            self.cursor().execute(f"PRAGMA busy_timeout = {1000 * usual_s}")
