import os
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from upstation import __version__
from upstation.core.backup import archive
from upstation.core.backup.archive import BackupError, Manifest, Table
from upstation.core.backup.counters import read_counters

# Small, because a row can hold a PDF.
ROWS_AT_ONCE = 100


@contextmanager
def _snapshot() -> Iterator[None]:
    """One consistent view of the database, which holds up no writer. Django's own BEGIN would."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _write_table(target: zipfile.ZipFile, label: str, model: archive.Model) -> Table:
    table = Table(columns=list(archive.stored_fields(model)), rows=0)
    rows = model._base_manager.order_by("pk").values_list(*table.columns)
    with target.open(f"{label}.jsonl", "w", force_zip64=True) as member:
        for row in rows.iterator(ROWS_AT_ONCE):
            member.write(archive.encode_row(row))
            table.rows += 1
    return table


def _write_all(target: zipfile.ZipFile) -> Manifest:
    with _snapshot():
        loader = MigrationLoader(connection)
        applied = sorted(key for key in loader.applied_migrations if key in loader.graph.nodes)
        if not applied:
            raise BackupError("The database is empty. Check UPSTATION_DATA_DIR and DATABASE_URL.")
        # The models as the database has them, so a backup can be taken between an upgrade and its start.
        models = archive.stored_models(loader.graph.make_state(applied).apps)
        tables = {
            label: _write_table(target, label, model)
            for label, model in models.items()
            if label not in archive.LEFT_OUT
        }
        counters = read_counters(models)
    manifest = Manifest(
        format=archive.FORMAT,
        release=__version__,
        taken_at=timezone.now().isoformat(timespec="seconds"),
        migrations=applied,
        tables=tables,
        counters=counters,
    )
    target.writestr(archive.MANIFEST, manifest.model_dump_json(indent=2))
    return manifest


def write_backup(path: Path) -> Manifest:
    """Writes beside `path` and renames, so that a failure leaves an earlier backup as it was."""
    if path.exists() and not (path.is_file() and (zipfile.is_zipfile(path) or not path.stat().st_size)):
        raise BackupError(f"{path} exists and isn't a backup. Choose another name.")
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as draft:
        try:
            with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as target:
                manifest = _write_all(target)
            draft.flush()
            os.fsync(draft.fileno())
            Path(draft.name).replace(path)
        finally:
            Path(draft.name).unlink(missing_ok=True)
    return manifest
