"""Finds a rare word among many projects without reading them all.

The index holds nothing but runs of three letters from `search_text`, and the database keeps it up to date.
It is no part of the stored format: every migration or restore puts back whatever is missing. Where the
database can't make one, a search gives the same answer more slowly.
"""

from collections.abc import Sequence
from contextlib import suppress

from django.db import DatabaseError, connection, transaction

_ADD = "INSERT INTO project_search(rowid, search_text) VALUES (new.id, new.search_text);"
_REMOVE = (
    "INSERT INTO project_search(project_search, rowid, search_text) "
    "VALUES ('delete', old.id, old.search_text);"
)
# A migration that rebuilds the projects' table drops these.
_TRIGGERS = {
    "project_search_insert": f"AFTER INSERT ON projects_project BEGIN {_ADD} END",
    "project_search_update": f"AFTER UPDATE OF search_text ON projects_project BEGIN {_REMOVE} {_ADD} END",
    "project_search_delete": f"AFTER DELETE ON projects_project BEGIN {_REMOVE} END",
}
_TABLE = (
    "CREATE VIRTUAL TABLE IF NOT EXISTS project_search USING fts5(search_text, content='projects_project', "
    "content_rowid='id', tokenize='trigram case_sensitive 1', detail=none, columnsize=0)"
)
_ON_SQLITE = (
    _TABLE,
    *(f"CREATE TRIGGER IF NOT EXISTS {name} {body}" for name, body in _TRIGGERS.items()),
    "INSERT INTO project_search(project_search) VALUES ('rebuild')",
)
# PostgreSQL's planner uses this by itself.
_ON_POSTGRESQL = (
    "CREATE EXTENSION IF NOT EXISTS pg_trgm",
    "CREATE INDEX IF NOT EXISTS project_search ON projects_project USING gin (search_text gin_trgm_ops)",
)


def _is_whole_on_sqlite() -> bool:
    if connection.vendor != "sqlite":
        return False
    with connection.cursor() as cursor:
        cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        return _TRIGGERS.keys() <= {name for (name,) in cursor.fetchall()}


def install(**_: object) -> None:
    """SQLite before 3.34 has no such index, and a PostgreSQL user may lack the right to its extension."""
    if _is_whole_on_sqlite():
        return
    with suppress(DatabaseError), transaction.atomic(), connection.cursor() as cursor:
        for statement in _ON_SQLITE if connection.vendor == "sqlite" else _ON_POSTGRESQL:
            cursor.execute(statement)


def candidates(words: Sequence[str], most: int) -> list[int] | None:
    """At most `most` projects, among them all that hold these words. None if the index can't tell."""
    long_words = [word for word in words if len(word) >= 3]
    for word in long_words if long_words and _is_whole_on_sqlite() else ():
        runs = {word[start : start + 3].replace('"', '""') for start in range(len(word) - 2)}
        with connection.cursor() as cursor:
            query = "SELECT rowid FROM project_search WHERE project_search MATCH %s LIMIT %s"
            rows = cursor.execute(query, [" ".join(f'"{run}"' for run in runs), most + 1]).fetchall()
        if len(rows) <= most:
            return [pk for (pk,) in rows]
    return None


def forget_removed() -> None:
    """SQLite only marks removed text as such, until its index is merged."""
    if _is_whole_on_sqlite():
        with connection.cursor() as cursor:
            cursor.execute("INSERT INTO project_search(project_search) VALUES ('optimize')")
