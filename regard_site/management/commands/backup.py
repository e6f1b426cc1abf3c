from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from regard_site import database
from regard_site.backups.backup import create_backup
from regard_site.backups.switchover import recover_interrupted_restore
from regard_site.instance_lock import acquire_backup_lock


class Command(BaseCommand):
    help = "Copy the whole site into one file. People can go on playing."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="such as regard-backup.zip")

    def handle(self, *, file: Path, **options: Any) -> None:
        # Do not call `prepare`: a backup taken before an upgrade must not apply its migrations.
        if not settings.DATA_DIR.is_dir():
            raise CommandError(f"There is no site in {settings.DATA_DIR}. Check REGARD_DATA_DIR.")
        recover_interrupted_restore()
        if served_database := database.get_mismatched_database():
            raise CommandError(
                f"This site is served from {served_database}, and this would back up "
                f"{database.describe_database()}. Give DATABASE_URL the value that the server has."
            )
        database.require_database()
        try:
            with acquire_backup_lock():
                create_backup(file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from error
        self.stdout.write(f"Backed up to {file}. It holds every secret of the site: keep it safe.")
