"""Creates a backup without blocking writers."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from exports.package import has_zip_member
from exports.read_transaction import open_read_transaction
from exports.temporary_files import write_atomically
from regard_site import database
from regard_site.backups import tables
from regard_site.backups.manifest import MANIFEST_FILENAME, BackupManifest
from regard_site.backups.upload_files import list_uploads


def create_backup(target: Path) -> None:
    if target.exists() and not has_zip_member(target, MANIFEST_FILENAME):
        raise CommandError(f"{target} exists and is not a backup. Choose another name.")
    with create_archive(target) as archive:
        for name, path in list_uploads().items():
            # It may have been deleted since it was listed.
            with contextlib.suppress(FileNotFoundError):
                archive.write(path, name, ZIP_STORED)


@contextlib.contextmanager
def create_archive(target: Path) -> Iterator[ZipFile]:
    """Write the tables and the secret key, then yield the archive for the uploads.

    A file is written before its row is committed, so every referenced upload exists by then.
    """
    if target.resolve().is_relative_to(settings.MEDIA_ROOT.resolve()):
        raise CommandError(f"{target} is among the uploads it would hold. Choose another folder.")
    with (
        write_atomically(target) as temporary_path,
        # ZIP cannot store a modification time before 1980 or after 2107.
        ZipFile(temporary_path, "w", ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        with open_read_transaction():
            _add_tables(archive)
        archive.writestr("secret_key", str(settings.SECRET_KEY))
        yield archive


def _add_tables(archive: ZipFile) -> None:
    migrations = sorted(MigrationRecorder(connection).applied_migrations())
    if not migrations:
        raise CommandError("There is no site to back up. Check REGARD_DATA_DIR and DATABASE_URL.")
    database.reject_unknown_migrations(migrations, "The database")
    models = tables.get_historical_models(migrations)
    columns = {table: list(tables.get_fields_by_column(model)) for table, model in models.items()}
    manifest = BackupManifest(
        regard_backup=1, made_at=timezone.now(), migrations=migrations, columns=columns
    )
    archive.writestr(MANIFEST_FILENAME, manifest.model_dump_json())
    for table, model in models.items():
        with archive.open(f"tables/{table}.jsonl", "w", force_zip64=True) as file:
            file.writelines(tables.dump_rows(model))
