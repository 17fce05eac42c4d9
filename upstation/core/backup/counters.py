"""The last id that each table has handed out. None may be handed out twice, even after a restore."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.apps import apps
from django.db import connection, models

from upstation.core.backup import archive

_READ = {
    "sqlite": "SELECT seq FROM sqlite_sequence WHERE name = %s",
    "postgresql": "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id'))",
}


def _counted(stored: dict[str, archive.Model]) -> dict[str, archive.Model]:
    return {
        label: model
        for label, model in stored.items()
        if isinstance(model._meta.pk, models.AutoField) and label not in archive.LEFT_OUT
    }


def read_counters(stored: dict[str, archive.Model]) -> dict[str, int]:
    counters = {}
    with connection.cursor() as cursor:
        for label, model in _counted(stored).items():
            cursor.execute(_READ[connection.vendor], [model._meta.db_table])
            (last,) = cursor.fetchone() or (0,)
            counters[label] = max(last or 0, model._base_manager.aggregate(top=models.Max("pk"))["top"] or 0)
    return counters


def advance_counters(*reached: dict[str, int], skip: int = 0) -> None:
    """Takes each counter past its own value and those in `reached`, and then `skip` further."""
    stored = archive.stored_models(apps)
    with connection.cursor() as cursor:
        for label, own in read_counters(stored).items():
            table = stored[label]._meta.db_table
            last = max(own, *(counters.get(label, 0) for counters in reached)) + skip
            if connection.vendor == "sqlite":
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
                cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, last])
            elif last:
                cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [table, last])


@contextmanager
def keeping_counters() -> Iterator[None]:
    """For migrating. SQLite's tables are altered by copying them, which forgets the ids of deleted rows."""
    reached = []
    if connection.vendor == "sqlite" and connection.introspection.table_names():
        reached = connection.cursor().execute("SELECT seq, name FROM sqlite_sequence").fetchall()
    yield
    for last_and_table in reached:
        connection.cursor().execute(
            "UPDATE sqlite_sequence SET seq = max(seq, %s) WHERE name = %s", last_and_table
        )
