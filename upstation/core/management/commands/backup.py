from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

from upstation.core.backup.archive import BackupError
from upstation.core.backup.write import write_backup


class Command(BaseCommand):
    help = "Write everything, issued PDFs included, to one file. The site can stay in use."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, file: Path, **options: Any) -> None:
        database = connection.settings_dict["NAME"]
        if connection.vendor == "sqlite" and not Path(database).exists():
            raise CommandError(f"There is no database at {database}. Check UPSTATION_DATA_DIR.")
        try:
            manifest = write_backup(file)
        except BackupError as error:
            raise CommandError(error) from None
        except OSError as error:
            raise CommandError(f"{file} can't be written: {error.strerror}.") from None
        rows = sum(table.rows for table in manifest.tables.values())
        self.stdout.write(f"Wrote {rows:,} rows to {file}. It holds private links: keep it safe.")
