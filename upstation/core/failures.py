"""Why the database failed, in words for a page, the health check and the command line."""

import errno
import shutil
from dataclasses import dataclass

from django.conf import settings
from django.db import Error, InterfaceError, OperationalError, connection

# SQLite reports a full disk as an I/O error when it is growing a file other than the database.
NEARLY_FULL_BYTES = 2**20


@dataclass(frozen=True)
class Failure:
    cause: str
    remedy: str


FULL = Failure("The server’s disk is full", "free some space")
READ_ONLY = Failure("The database is read-only", "make it writable again")
DAMAGED = Failure("The database is damaged", "run upstation restore FILE --replace")
BUSY = Failure("The database is locked", "stop the program that holds it")
DISK = Failure("The database can’t be read or written", "check the disk and the data folder’s permissions")
SILENT = Failure("The database isn’t answering", "check that its server is running")

# By the start of SQLite's name for the error, or PostgreSQL's SQLSTATE.
_BY_CODE = {
    ("SQLITE_FULL", "53100"): FULL,
    ("SQLITE_READONLY", "25006"): READ_ONLY,
    ("SQLITE_CORRUPT", "SQLITE_NOTADB", "XX001", "XX002"): DAMAGED,
    ("SQLITE_BUSY", "55P03"): BUSY,
    ("SQLITE_IOERR", "SQLITE_CANTOPEN", "58"): DISK,
    ("08", "53", "57"): SILENT,
}


def _disk_is_full() -> bool:
    return settings.DATA_DIR.is_dir() and shutil.disk_usage(settings.DATA_DIR).free < NEARLY_FULL_BYTES


def failure_behind(error: BaseException | None) -> Failure | None:
    """None if the fault is in our own code."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return FULL
    if not isinstance(error, Error):
        return None
    code = getattr(error.__cause__, "sqlite_errorname", None) or getattr(error.__cause__, "sqlstate", None)
    if code is None:
        lost = connection.vendor == "postgresql" and isinstance(error, OperationalError | InterfaceError)
        return SILENT if lost else None
    failure = next((failure for codes, failure in _BY_CODE.items() if code.startswith(codes)), None)
    return FULL if failure is DISK and connection.vendor == "sqlite" and _disk_is_full() else failure
