from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from regard_site import database
from regard_site.backups.copies import copy_before_upgrade
from regard_site.backups.switchover import recover_interrupted_restore
from regard_site.data_dir import lock_data_dir


class Command(BaseCommand):
    """Any command that needs the database starts with `call_command("prepare")`."""

    help = "Create or upgrade the data directory and the database, without serving."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        recover_interrupted_restore()
        str(settings.SECRET_KEY)  # The first access generates and stores the key.
        with lock_data_dir():
            database.require_database()
            database.require_utf8_encoding()
            copy_before_upgrade()
            database.apply_migrations()
