"""Puts a backup's rows in place of everything in the database."""

import zipfile
from itertools import islice

from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from upstation.core.backup import archive
from upstation.core.backup.archive import BackupError, Manifest, Table

ROWS_AT_ONCE = 100
MAX_MANIFEST_BYTES = 2**20
# Older backups name the migrations of apps that are no longer installed. Their tables were always empty.
REMOVED_APPS = {"admin"}


def read_manifest(source: zipfile.ZipFile) -> Manifest:
    with source.open(archive.MANIFEST) as member:
        manifest = Manifest.model_validate_json(member.read(MAX_MANIFEST_BYTES))
    if source.testzip():
        raise zipfile.BadZipFile
    manifest.migrations = [key for key in manifest.migrations if key[0] not in REMOVED_APPS]
    known = set(MigrationLoader(None).graph.nodes)
    if manifest.format != archive.FORMAT or not set(manifest.migrations) <= known:
        raise BackupError(f"This backup is from a later release ({manifest.release}). Upgrade first.")
    return manifest


def _drop_tables() -> None:
    with connection.schema_editor() as editor:
        for table in connection.introspection.django_table_names(only_existing=True):
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
    MigrationRecorder(connection).flush()


def _create_tables(manifest: Manifest) -> dict[str, archive.Model]:
    """As they were when the backup was taken."""
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    order = dict.fromkeys(key for target in manifest.migrations for key in graph.forwards_plan(target))
    plan = [(graph.nodes[key], False) for key in order]
    return archive.stored_models(executor.migrate(manifest.migrations, plan).apps)


def _load_table(source: zipfile.ZipFile, label: str, model: archive.Model, table: Table) -> None:
    """Plain INSERTs, because saving a model would stamp it with today's date."""
    known = archive.stored_fields(model)
    fields = [known[column] for column in table.columns]
    quote = connection.ops.quote_name
    names = ", ".join(quote(str(field.column)) for field in fields)
    slots = ", ".join(["%s"] * len(fields))
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({slots})"  # noqa: S608
    with source.open(f"{label}.jsonl") as member, connection.cursor() as cursor:
        while lines := list(islice(member, ROWS_AT_ONCE)):
            cursor.executemany(insert, [archive.decode_row(line, fields) for line in lines])
    if model._base_manager.count() != table.rows:
        raise BackupError(f"The backup is damaged: {label} is incomplete. Nothing was restored.")


def load(source: zipfile.ZipFile, manifest: Manifest) -> None:
    """Inside the caller's transaction. The rows are loaded as they were written, and then migrated."""
    # PostgreSQL alters no table while a check of its foreign keys is put off.
    connection.check_constraints()
    _drop_tables()
    models = _create_tables(manifest)
    # On PostgreSQL, a foreign key that a migration added is checked row by row until this puts it off.
    connection.check_constraints()
    for label in sorted(models.keys() - archive.LEFT_OUT):
        _load_table(source, label, models[label], manifest.tables[label])
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            cursor.execute(statement)
    connection.check_constraints()
    if connection.vendor == "postgresql":
        connection.cursor().execute("SET CONSTRAINTS ALL IMMEDIATE")
    call_command("migrate", verbosity=0)
    # This check ends by putting them off again.
    connection.check_constraints()
