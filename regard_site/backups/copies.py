"""Automatic copies of the data, made before an upgrade or a restore changes it."""

import contextlib
import shutil
import sqlite3
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError, connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from regard_site import database
from regard_site.backups.backup import create_backup
from regard_site.backups.upload_files import list_uploads


def copy_before_upgrade() -> None:
    pending_migrations = database.list_pending_migrations()
    if not pending_migrations or not MigrationRecorder(connection).applied_migrations():
        return
    # Named after the migration, so that repeated failures overwrite one copy.
    extension = "sqlite3" if database.is_sqlite() else "zip"
    target = database.get_copies_dir() / f"before-{pending_migrations[0]}.{extension}"
    try:
        if database.is_sqlite():
            _copy_sqlite(target)
        else:
            create_backup(target)
    except (OSError, sqlite3.Error, DatabaseError) as error:
        raise CommandError(f"Cannot keep a copy in {target} before upgrading: {error}.") from error


def build_restore_copy_name() -> str:
    return f"before-restore-{timezone.now():%Y%m%d-%H%M%S-%f}"


def back_up_before_restore() -> Path:
    target = database.get_copies_dir() / f"{build_restore_copy_name()}.zip"
    try:
        create_backup(target)
    except (OSError, CommandError, DatabaseError) as error:
        raise CommandError(
            f"Cannot back up the data that this would replace: {error}\n"
            "Nothing was changed. To replace it with no copy, add --no-copy."
        ) from error
    return target


def copy_site_files(output_directory: Path) -> None:
    """Copy the uploads, the key and a SQLite database as files, so that a corrupt one is kept."""
    connection.close()
    output_directory.mkdir()
    paths = [settings.DATA_DIR / "secret_key"]
    if database.is_sqlite():
        paths += [database.get_sqlite_path(), *list_sqlite_sidecars(database.get_sqlite_path())]
    for path in filter(Path.exists, paths):
        shutil.copy(path, output_directory)
    for name, path in list_uploads().items():
        copy_path = output_directory / name
        copy_path.parent.mkdir(parents=True, exist_ok=True)
        try:
            # An upload is immutable, so a hard link is a copy that takes no space.
            copy_path.hardlink_to(path.resolve())
        except OSError:
            shutil.copyfile(path, copy_path)


def list_sqlite_sidecars(database_path: Path) -> list[Path]:
    return [Path(f"{database_path.resolve()}-{suffix}") for suffix in ("wal", "shm", "journal")]


def _copy_sqlite(target: Path) -> None:
    with contextlib.closing(sqlite3.connect(target)) as target_connection:
        connection.connection.backup(target_connection)
