"""Restoring: all of a backup or nothing, without undoing what must stay done."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from django.apps import apps
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import Error, IntegrityError, connection, transaction
from django.utils import timezone

from upstation.core.backends.sqlite.base import files_of
from upstation.core.backup import archive
from upstation.core.backup.archive import BackupError, Manifest
from upstation.core.backup.carrying import Restored, carriers
from upstation.core.backup.counters import advance_counters, keeping_counters, read_counters
from upstation.core.backup.loading import load, read_manifest
from upstation.core.failures import DAMAGED, failure_behind
from upstation.core.models import Fork, SharedSecret
from upstation.core.scrubbing import scrub

# Migrating fills these, so their rows don't mean that the database is in use.
FILLED_BY_MIGRATING = {"auth.permission", "contenttypes.contenttype"}
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, ValidationError)
# Where nothing says how far numbering had got, it skips this many, and one for each second of the backup's
# age. So a second restore of the same backup passes the numbers that the first one used.
IDS_SKIPPED = 10_000


def _is_damaged() -> bool:
    if connection.vendor != "sqlite":
        return False
    try:
        return "ok" not in connection.cursor().execute("PRAGMA integrity_check(1)").fetchone()
    except Error as error:
        if failure_behind(error) is DAMAGED:
            return True
        raise


@contextmanager
def _moving_damage_aside(said: list[str], *, replace: bool) -> Iterator[None]:
    if not _is_damaged():
        yield
        return
    database = Path(connection.settings_dict["NAME"])
    if not replace:
        raise BackupError(f"{database} is damaged. Add --replace to move it aside and restore.")
    connection.close()
    aside = database.with_name(f"{database.name}.damaged-{timezone.now():%Y%m%d-%H%M%S}")
    moves = [(old, new) for old, new in zip(files_of(database), files_of(aside), strict=True) if old.exists()]
    for old, new in moves:
        old.rename(new)
    try:
        yield
    except BaseException:
        connection.close()
        for old, new in moves:
            new.replace(old)
        raise
    said.append(f"The damaged database is now {aside}. It may hold private data. Restart the site.")


def _holds_data(models: dict[str, archive.Model]) -> bool:
    ignored = FILLED_BY_MIGRATING | archive.LEFT_OUT
    return any(model._base_manager.exists() for label, model in models.items() if label not in ignored)


def _founded_at() -> datetime | None:
    """Tells one site from another: the moment that it loaded its first catalog."""
    versions = apps.get_model("catalog", "CatalogVersion")._base_manager.order_by("pk")
    return versions.values_list("created_at", flat=True).first()


def _replace_everything(source: zipfile.ZipFile, manifest: Manifest, *, replace: bool) -> list[str]:
    with keeping_counters():
        call_command("migrate", verbosity=0)
    models = archive.stored_models(apps)
    if not replace and _holds_data(models):
        raise BackupError("The database already holds data. Add --replace to overwrite all of it.")
    if connection.vendor == "postgresql":
        # Nothing may be revoked between reading it here and replacing it. SQLite has one writer anyway.
        tables = ", ".join(connection.ops.quote_name(model._meta.db_table) for model in models.values())
        connection.cursor().execute(f"LOCK TABLE {tables}")
    founded_at, forks = _founded_at(), set(Fork.objects.all())
    taken_at = datetime.fromisoformat(manifest.taken_at)
    counters, carried = read_counters(models), carriers(taken_at)
    # Sessions are not kept: a user's number may now be somebody else's.
    secrets = list(SharedSecret.objects.all())
    load(source, manifest)
    SharedSecret.objects.bulk_create(secrets)

    same_site = founded_at is not None and founded_at == _founded_at()
    restored = Restored(
        taken_at, same_site, knows_what_followed=same_site and forks == set(Fork.objects.all())
    )
    skip = IDS_SKIPPED + max(0, int((timezone.now() - taken_at).total_seconds()))
    advance_counters(counters, manifest.counters, skip=0 if restored.knows_what_followed else skip)
    said = [sentence for carrier in carried for sentence in carrier.apply(restored)]
    if not restored.knows_what_followed:
        Fork.objects.create()
        said.append(f"Project numbers skip {skip:,} ahead, so that none that went out since is used again.")
    return said


def restore_backup(path: Path, *, replace: bool = False) -> list[str]:
    """Gives what to tell the operator."""
    said: list[str] = []
    try:
        with zipfile.ZipFile(path) as source:
            manifest = read_manifest(source)
            # SQLite alters tables inside a transaction only with foreign keys turned off before it.
            with (
                _moving_damage_aside(said, replace=replace),
                connection.constraint_checks_disabled(),
                transaction.atomic(),
            ):
                said += _replace_everything(source, manifest, replace=replace)
    except (*DAMAGE, IntegrityError):
        raise BackupError(f"{path} isn't an UpStation backup, or is damaged. Nothing was restored.") from None
    scrub()
    rows = sum(table.rows for table in manifest.tables.values())
    return [f"Restored {rows:,} rows, as they were at {manifest.taken_at}.", *said]
