"""Gets deleted text off the disk. SQLite zeroes it in the database, but its log keeps the old pages."""

import sqlite3
import threading
from contextlib import closing

from django.db import connection

SCRUB_WAIT_S, SCRUB_AGAIN_S = 1, 10


def _empty_log(path: str) -> None:
    # On a connection of its own, whose wait is short: writers queue behind it.
    with closing(sqlite3.connect(path, timeout=SCRUB_WAIT_S)) as database:
        busy, *_ = database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    if busy:
        # A backup is still reading the old pages.
        retry = threading.Timer(SCRUB_AGAIN_S, _empty_log, [path])
        retry.daemon = True
        retry.start()


def scrub() -> None:
    if connection.vendor == "sqlite":
        _empty_log(str(connection.settings_dict["NAME"]))
