"""What has to be in place before the site, or a command that stores something, can run."""

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import Error, connection
from django.db.migrations.executor import MigrationExecutor

from upstation import environment
from upstation.catalog.versions import load_starter
from upstation.core.backup.counters import keeping_counters
from upstation.core.failures import failure_behind
from upstation.core.models import SharedSecret

# Any number will do, so long as every instance uses the same.
MIGRATION_LOCK = 7_508_283


def connect() -> None:
    try:
        connection.ensure_connection()
    except Error as error:
        name = "DATABASE_URL" if environment.text("DATABASE_URL") else "UPSTATION_DATA_DIR"
        failure = failure_behind(error)
        advice = f". {failure.cause}: {failure.remedy}" if failure else ""
        raise CommandError(f"The database in {name} can't be opened: {error}{advice}.") from None


def prepare_database() -> None:
    """Creates or upgrades the tables and adds the starter catalog. Repeating it changes nothing."""
    connect()
    try:
        if connection.vendor == "postgresql":
            # Instances that start together take turns. Closing the connection lets go.
            connection.cursor().execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        with keeping_counters():
            call_command("migrate", verbosity=0)
        load_starter()
    finally:
        connection.close()


def needs_migrating() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def share_secret_key() -> None:
    """Instances on one PostgreSQL must sign alike, so the first one's generated key serves them all."""
    if connection.vendor == "postgresql" and not environment.text("UPSTATION_SECRET_KEY"):
        shared, _ = SharedSecret.objects.get_or_create(pk=1, defaults={"key": settings.SECRET_KEY})
        settings.SECRET_KEY = shared.key
