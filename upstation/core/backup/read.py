import zipfile
import zlib
from itertools import islice
from pathlib import Path

from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from upstation.core.backup import archive
from upstation.core.backup.archive import BackupError, Manifest, Table

ROWS_AT_ONCE = 100
MAX_MANIFEST_BYTES = 2**20
# Migrating fills these, so their rows don't mean that the database is in use.
FILLED_BY_MIGRATING = {"auth.permission", "contenttypes.contenttype"}
# Older backups name the migrations of apps that are no longer installed. Their tables were always empty.
REMOVED_APPS = {"admin"}
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, ValidationError)


def _read_manifest(source: zipfile.ZipFile) -> Manifest:
    with source.open(archive.MANIFEST) as member:
        manifest = Manifest.model_validate_json(member.read(MAX_MANIFEST_BYTES))
    if source.testzip():
        raise zipfile.BadZipFile
    manifest.migrations = [key for key in manifest.migrations if key[0] not in REMOVED_APPS]
    return manifest


def _migrate_to(manifest: Manifest) -> dict[str, archive.Model]:
    """Gives the database the tables that it had when the backup was taken."""
    executor = MigrationExecutor(connection)
    wanted = set(manifest.migrations)
    if manifest.format != archive.FORMAT or not wanted <= set(executor.loader.graph.nodes):
        raise BackupError(f"This backup is from a later release ({manifest.release}). Upgrade first.")
    if set(executor.loader.applied_migrations) & set(executor.loader.graph.nodes) - wanted:
        raise BackupError("This backup is from an earlier release. Restore it into an empty database.")
    graph = executor.loader.graph
    order = dict.fromkeys(key for target in manifest.migrations for key in graph.forwards_plan(target))
    plan = [(graph.nodes[key], False) for key in order if key not in executor.loader.applied_migrations]
    return archive.stored_models(executor.migrate(manifest.migrations, plan).apps)


def _holds_data(models: dict[str, archive.Model]) -> bool:
    ignored = FILLED_BY_MIGRATING | archive.LEFT_OUT
    return any(model._base_manager.exists() for label, model in models.items() if label not in ignored)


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


def _load(source: zipfile.ZipFile, manifest: Manifest, models: dict[str, archive.Model]) -> None:
    # Sessions go too: after a restore, a user's number may be somebody else's.
    emptied = [model._meta.db_table for label, model in models.items() if label != "core.sharedsecret"]
    with transaction.atomic(), connection.cursor() as cursor:
        # Cascading, because a database that is not yet upgraded still has a removed app's tables.
        for statement in connection.ops.sql_flush(no_style(), emptied, allow_cascade=True):
            cursor.execute(statement)
        for label in sorted(models.keys() - archive.LEFT_OUT):
            _load_table(source, label, models[label], manifest.tables[label])
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            cursor.execute(statement)


def restore_backup(path: Path, *, replace: bool = False) -> Manifest:
    """All or nothing. A backup from an earlier release is loaded as it was, then migrated."""
    try:
        with zipfile.ZipFile(path) as source:
            manifest = _read_manifest(source)
            models = _migrate_to(manifest)
            if not replace and _holds_data(models):
                raise BackupError("The database already holds data. Add --replace to overwrite all of it.")
            _load(source, manifest, models)
    except DAMAGE:
        raise BackupError(f"{path} isn't an UpStation backup, or is damaged. Nothing was restored.") from None
    except DatabaseError as error:
        raise BackupError(f"Nothing was restored. The database said: {error}") from None
    call_command("migrate", verbosity=0)
    return manifest
