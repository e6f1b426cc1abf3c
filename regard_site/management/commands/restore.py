from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import OperationalError

from regard_site.backups.restore import restore_backup


class Command(BaseCommand):
    help = "Bring the whole site back from a backup, on SQLite or PostgreSQL."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="made by `regard backup`, or by the server")
        parser.add_argument("--overwrite", action="store_true", help="replace the site's data")
        parser.add_argument(
            "--no-copy", action="store_true", help="on PostgreSQL, do not back up that data first"
        )

    def handle(self, *, file: Path, overwrite: bool, no_copy: bool, **options: Any) -> None:
        try:
            result = restore_backup(file, overwrite=overwrite, copy_postgresql=not no_copy)
        except (OSError, OperationalError) as error:
            raise CommandError(f"Cannot restore {file}: {error}.") from error
        self.stdout.write(f"Restored the site as it was on {result.made_at:%Y-%m-%d at %H:%M} UTC.")
        if result.copy_path:
            self.stdout.write(f"The replaced data is in {result.copy_path}")
