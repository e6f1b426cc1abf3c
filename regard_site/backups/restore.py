"""Validates a backup and stages its contents, which `switchover` installs atomically."""

import contextlib
import json
import shutil
import zlib
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import CommandError
from django.db import DataError, IntegrityError, connection, transaction

from campaigns.write_tracking import allow_untracked_writes
from regard_site import database
from regard_site.backups import copies, snapshots, switchover, tables
from regard_site.backups.manifest import MANIFEST_FILENAME, BackupManifest
from regard_site.backups.upload_files import list_uploads
from regard_site.data_dir import lock_data_dir
from regard_site.instance_lock import acquire_restore_lock

ZIP_ENCRYPTED_FLAG = 0x1
# Exceptions that a corrupt backup can raise in zipfile, json, model fields or the database.
CORRUPT_BACKUP_ERRORS = (
    BadZipFile,
    DataError,
    EOFError,
    IntegrityError,
    KeyError,
    NotImplementedError,
    TypeError,
    ValidationError,
    ValueError,
    zlib.error,
)


class RestoreResult(NamedTuple):
    made_at: datetime
    # The copy of the replaced data, or None if the site had none.
    copy_path: Path | None


def restore_backup(source: Path, *, overwrite: bool, copy_postgresql: bool = True) -> RestoreResult:
    with _open_backup(source) as archive:
        with _translate_corruption_error(source):
            manifest = _read_manifest(archive)
        with acquire_restore_lock():
            database.require_utf8_encoding()
            switchover.recover_interrupted_restore()
            has_rows = database.has_site_data()
            with _translate_corruption_error(source):
                has_data = has_rows or _has_files_not_in_backup(archive)
            if has_data and not overwrite:
                raise CommandError("This site holds data. To replace it all, add --overwrite.")
            copy_path = None
            if has_rows and copy_postgresql and not database.is_sqlite():
                # This precedes `lock_data_dir`: a backup reads SECRET_KEY, which takes that lock.
                copy_path = copies.back_up_before_restore()
            elif has_data:
                copy_path = database.get_copies_dir() / copies.build_restore_copy_name()
            with lock_data_dir():
                with (
                    switchover.stage_restore(copy_path) as journal,
                    _translate_corruption_error(source),
                ):
                    _stage_files(archive, source)
                    _stage_tables(archive, manifest, journal)
                _upgrade_restored_site(copy_path)
    return RestoreResult(manifest.made_at, copy_path)


@contextlib.contextmanager
def _open_backup(source: Path) -> Iterator[ZipFile]:
    with source.open("rb") as file:
        if file.read(2) != b"PK":
            raise _build_not_a_backup_error(source)
        with _translate_corruption_error(source):
            archive = ZipFile(file)
        with archive:
            if any(member.flag_bits & ZIP_ENCRYPTED_FLAG for member in archive.infolist()):
                raise CommandError(
                    f"{source} is protected by a password. Unpack it, and restore the backup "
                    "inside, or ZIP its files again with no password. Nothing was changed."
                )
            yield archive


@contextlib.contextmanager
def _translate_corruption_error(source: Path) -> Iterator[None]:
    """Use this only before the commit, since its message says that nothing was changed."""
    try:
        yield
    except CORRUPT_BACKUP_ERRORS as error:
        raise CommandError(f"{source} is cut off or damaged. Nothing was changed.") from error


def _upgrade_restored_site(copy_path: Path | None) -> None:
    try:
        database.apply_migrations()
    except Exception as error:
        message = (
            f"The backup is restored, but its upgrade failed with {type(error).__name__}. "
            "Run `regard prepare` to retry it."
        )
        if copy_path:
            message += f" The replaced data is in {copy_path}"
        raise CommandError(message) from error


def _build_not_a_backup_error(source: object) -> CommandError:
    return CommandError(
        f"{source} was not made by `regard backup`. For a campaign's export, use `regard import`."
    )


def _read_manifest(archive: ZipFile) -> BackupManifest:
    if MANIFEST_FILENAME not in archive.namelist():
        raise _build_not_a_backup_error(archive.filename)
    raw_manifest = json.loads(archive.read(MANIFEST_FILENAME))
    if raw_manifest["regard_backup"] > 1:
        raise CommandError("This backup is in a newer format. Upgrade the program.")
    manifest = BackupManifest.model_validate(raw_manifest)
    database.reject_unknown_migrations(manifest.migrations, "This backup")
    return manifest


def _has_files_not_in_backup(archive: ZipFile) -> bool:
    """Detect files that may belong to a site whose database the current settings do not name."""
    if list_uploads().keys() - {*archive.namelist(), *snapshots.read_upload_digests(archive)}:
        return True
    key_path = settings.DATA_DIR / "secret_key"
    is_key_in_use = bool(database.get_mismatched_database()) and key_path.exists()
    return is_key_in_use and key_path.read_bytes() != archive.read("secret_key")


def _stage_files(archive: ZipFile, source: Path) -> None:
    key_path = switchover.get_staged_path(settings.DATA_DIR / "secret_key")
    key_path.touch(mode=0o600)
    key_path.write_bytes(archive.read("secret_key"))
    output_directory = switchover.get_uploads_staging_directory()
    uploads = [name for name in archive.namelist() if name.startswith("uploads/")]
    # `extractall` strips `..` from member names, so nothing is written outside `output_directory`.
    archive.extractall(output_directory, uploads)
    for name, stored_path in snapshots.locate_stored_uploads(archive, source):
        (output_directory / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(stored_path, output_directory / name)
    switchover.sync_staged_files()


@allow_untracked_writes()
def _stage_tables(archive: ZipFile, manifest: BackupManifest, journal: switchover.Journal) -> None:
    with (
        switchover.connect_to_staged_database(),
        database.translate_permission_error(),
        connection.constraint_checks_disabled(),
        transaction.atomic(),
    ):
        tables.recreate_tables(manifest.migrations)
        for table, model in tables.get_historical_models(manifest.migrations).items():
            with archive.open(f"tables/{table}.jsonl") as lines:
                tables.load_rows(model, manifest.columns[table], lines)
        connection.check_constraints()
        switchover.mark_transaction(journal)
