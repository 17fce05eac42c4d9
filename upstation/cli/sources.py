"""Where `size` and `predict` find their input and their catalog. Neither ever creates a database."""

import json
import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import django
from django.core.management import CommandError

from sizing.engine.catalog.snapshot import Catalog
from sizing.engine.values import RequestError, parse
from sizing.starter import starter_catalog
from upstation import environment

MAX_FILE_BYTES = 64 * 2**20
BAD_INPUT = 2


@contextmanager
def opened(name: str) -> Iterator[IO[bytes]]:
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
            yield file
    except OSError as error:
        raise CommandError(f"{name} can't be read: {error.strerror}.", returncode=BAD_INPUT) from None


def read_file(name: str) -> bytes:
    with opened(name) as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise CommandError(f"{name} is over 64 MB. Split it.", returncode=BAD_INPUT)
    return data


def start_django() -> None:
    # These commands sign nothing, and with a key given the settings leave the data folder alone.
    if not environment.text("UPSTATION_SECRET_KEY"):
        os.environ["UPSTATION_SECRET_KEY"] = secrets.token_urlsafe(environment.MIN_SECRET_LENGTH)
    django.setup()


def has_database() -> bool:
    """Whether a site has been set up here. If so, Django is started and the ORM can be used."""
    if not (environment.text("DATABASE_URL") or environment.sqlite_file().exists()):
        return False
    start_django()
    from django.db import connection

    from upstation.catalog.models import CatalogVersion
    from upstation.cli.prepare import connect, needs_migrating, prepare_database

    connect()
    if CatalogVersion._meta.db_table not in connection.introspection.table_names():
        return False
    if needs_migrating():
        prepare_database()
    return True


def _saved_catalog(path: Path) -> Catalog:
    try:
        return parse(Catalog, json.loads(read_file(str(path))))
    except RequestError as error:
        problem = str(RequestError(error.errors[:3]))
    except (ValueError, RecursionError):
        problem = "it isn't JSON"
    raise CommandError(f"{path} isn't a catalog.json: {problem}.", returncode=BAD_INPUT)


def choose_catalog(saved: Path | None) -> Catalog:
    if saved:
        return _saved_catalog(saved)
    if not has_database():
        return starter_catalog()
    from upstation.catalog.versions import current_catalog

    return current_catalog()
