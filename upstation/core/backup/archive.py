"""What writing and reading a backup agree on."""

import base64
import json
from collections.abc import Sequence
from datetime import date, time
from typing import Any

from django.apps.registry import Apps
from django.db import connection, models
from pydantic import BaseModel

FORMAT = 1
MANIFEST = "manifest.json"
# Counts, leases, replies, sessions and keys belong to a running site, not to its data.
LEFT_OUT = {
    "core.cacheentry",
    "core.lease",
    "core.operation",
    "core.ratewindow",
    "core.sharedsecret",
    "sessions.session",
}

Model = type[models.Model]


class BackupError(Exception):
    """Says, in the operator's words, why nothing was written."""


class Table(BaseModel):
    columns: list[str]
    rows: int


class Manifest(BaseModel):
    format: int
    release: str
    taken_at: str
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]
    counters: dict[str, int] = {}


def stored_models(apps: Apps) -> dict[str, Model]:
    """Every model that has a table of its own, many-to-many links included."""
    return {
        model._meta.label_lower: model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    }


def stored_fields(model: Model) -> "dict[str, models.Field[Any, Any]]":
    return {field.attname: field for field in model._meta.local_fields if not field.generated}


def _plain(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    # Django's own encoder would drop the microseconds.
    return value.isoformat() if isinstance(value, date | time) else str(value)


def encode_row(values: Sequence[object]) -> bytes:
    return json.dumps(values, default=_plain, separators=(",", ":")).encode() + b"\n"


def decode_row(line: bytes, fields: "Sequence[models.Field[Any, Any]]") -> list[Any]:
    """The row's values, ready for an INSERT."""
    return [
        field.get_db_prep_save(field.to_python(value), connection)
        for field, value in zip(fields, json.loads(line), strict=True)
    ]
