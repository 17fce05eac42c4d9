from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from upstation.core.backup.archive import BackupError
from upstation.core.backup.restore import restore_backup


class Command(BaseCommand):
    help = "Load a backup into an empty database, or with --replace over one in use."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help="overwrite the data that is there")

    def handle(self, file: Path, replace: bool, **options: Any) -> None:
        try:
            said = restore_backup(file, replace=replace)
        except BackupError as error:
            raise CommandError(error) from None
        except OSError as error:
            raise CommandError(f"{file} can't be read: {error.strerror}.") from None
        self.stdout.write("\n".join(said))
