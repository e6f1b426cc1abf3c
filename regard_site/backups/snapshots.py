"""Automatic backups, which share their uploads. In `backups`, in the data directory:

regard-DATE-TIME.snapshot    a backup that has `uploads.json` instead of the uploads
files/SHA256                 the content of an upload, stored once
"""

import errno
import hashlib
import json
import re
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.management import CommandError
from django.utils import timezone
from pydantic import StringConstraints, TypeAdapter

from exports.temporary_files import create_temporary_directory, sync_directory, sync_file
from regard_site.backups.backup import create_archive
from regard_site.backups.upload_files import list_uploads
from regard_site.health import get_database_size

DIGESTS_FILENAME = "uploads.json"
STORE_DIRECTORY_NAME = "files"
FILENAME_FORMAT = "regard-%Y-%m-%d-%H%M%S.snapshot"
# A backup must not fill the disk that the database writes to.
RESERVED_DISK_BYTES = 200 * 2**20
DIGEST_PATTERN = "^[0-9a-f]{64}$"
# `zipfile` also reports a transient I/O error as `BadZipFile`.
UNREADABLE_SNAPSHOT_ERRORS = (BadZipFile, EOFError, ValueError, zlib.error)

_DIGESTS_ADAPTER = TypeAdapter(dict[str, Annotated[str, StringConstraints(pattern=DIGEST_PATTERN)]])


@dataclass(frozen=True)
class BackupSnapshot:
    path: Path
    made_at: datetime


def get_backups_directory() -> Path:
    return Path(settings.DATA_DIR, "backups")


def list_snapshots() -> list[BackupSnapshot]:
    """List the snapshots, newest first."""
    snapshots = []
    for path in sorted(get_backups_directory().glob("*.snapshot"), reverse=True):
        # A file that the host renamed is left alone.
        with suppress(ValueError):
            made_at = datetime.strptime(path.name, FILENAME_FORMAT).replace(tzinfo=UTC)
            snapshots.append(BackupSnapshot(path, made_at))
    return snapshots


def create_snapshot() -> BackupSnapshot:
    made_at = timezone.now().replace(microsecond=0)
    path = get_backups_directory() / made_at.strftime(FILENAME_FORMAT)
    _get_store_directory().mkdir(exist_ok=True)
    _require_free_space(path.parent, get_database_size())
    with create_archive(path) as archive, create_temporary_directory(path.parent) as directory:
        digests = {}
        for name, upload_path in list_uploads().items():
            # It may have been deleted since it was listed.
            with suppress(FileNotFoundError):
                digests[name] = _store_upload(upload_path, directory / "upload")
        sync_directory(_get_store_directory())
        archive.writestr(DIGESTS_FILENAME, json.dumps(digests))
    return BackupSnapshot(path, made_at)


def compute_size(snapshots: Iterable[BackupSnapshot]) -> int:
    """Return the bytes that `snapshots` occupy together, counting each upload once."""
    paths = set()
    for snapshot in snapshots:
        paths.add(snapshot.path)
        with suppress(FileNotFoundError, *UNREADABLE_SNAPSHOT_ERRORS):
            paths.update(_get_store_directory() / digest for digest in _read_digests(snapshot.path))
    total_bytes = 0
    for path in paths:
        with suppress(FileNotFoundError):
            total_bytes += path.stat().st_size
    return total_bytes


def delete_unreferenced_files() -> None:
    referenced_digests = set()
    expiring_paths = {snapshot.path for snapshot in list_snapshots()}
    # A snapshot that the host renamed also keeps its uploads.
    for path in get_backups_directory().glob("*.snapshot"):
        try:
            referenced_digests |= _read_digests(path)
        except UNREADABLE_SNAPSHOT_ERRORS:
            # It may reference any stored file, so nothing is deleted until it expires.
            if path in expiring_paths:
                return
    for path in _get_store_directory().glob("*"):
        # `backups` may be a link to a directory that has the host's own files.
        if re.match(DIGEST_PATTERN, path.name) and path.name not in referenced_digests:
            path.unlink()


def is_snapshot_intact(snapshot_path: Path) -> bool:
    """Verify the checksum of every member, and the digest of every stored upload."""
    try:
        with ZipFile(snapshot_path) as archive:
            if archive.testzip():
                return False
            digests = set(read_upload_digests(archive).values())
    except UNREADABLE_SNAPSHOT_ERRORS:
        return False
    return all(_has_digest(_get_store_directory() / digest, digest) for digest in digests)


def write_complete_backup(snapshot_path: Path, target: Path) -> None:
    """Write the snapshot and its uploads to `target`, which then needs no other file."""
    # Mode "a" would append a new, empty archive to a file that is not a ZIP.
    if not is_snapshot_intact(snapshot_path):
        raise CommandError(f"{snapshot_path.name}, or one of its uploads, is missing or damaged.")
    _require_free_space(target.parent, snapshot_path.stat().st_size)
    shutil.copyfile(snapshot_path, target)
    with ZipFile(target, "a", strict_timestamps=False) as archive:
        for name, stored_path in locate_stored_uploads(archive, snapshot_path):
            _require_free_space(target.parent, stored_path.stat().st_size)
            archive.write(stored_path, name)


def read_upload_digests(archive: ZipFile) -> dict[str, str]:
    if DIGESTS_FILENAME not in archive.namelist():
        return {}
    return _DIGESTS_ADAPTER.validate_json(archive.read(DIGESTS_FILENAME))


def locate_stored_uploads(archive: ZipFile, archive_path: Path) -> Iterator[tuple[str, Path]]:
    """Yield the name and the verified file of each upload that `archive` lists but lacks."""
    member_names = set(archive.namelist())
    for name, digest in read_upload_digests(archive).items():
        if name in member_names:
            continue
        if not name.startswith("uploads/") or ".." in Path(name).parts:
            raise ValueError(f"{DIGESTS_FILENAME} has the invalid name {name!r}.")
        stored_path = archive_path.resolve().parent / STORE_DIRECTORY_NAME / digest
        if not _has_digest(stored_path, digest):
            raise CommandError(
                f"{stored_path} is missing or damaged. {archive_path.name} needs the directory "
                f"`{STORE_DIRECTORY_NAME}` that was beside it. Nothing was changed."
            )
        yield name, stored_path


def _get_store_directory() -> Path:
    return get_backups_directory() / STORE_DIRECTORY_NAME


def _read_digests(snapshot_path: Path) -> set[str]:
    with ZipFile(snapshot_path) as archive:
        return set(read_upload_digests(archive).values())


def _store_upload(upload_path: Path, temporary_path: Path) -> str:
    digest = _compute_digest(upload_path)
    stored_path = _get_store_directory() / digest
    # Every snapshot shares the stored file, so a damaged one is replaced while the upload exists.
    if not _has_digest(stored_path, digest):
        _require_free_space(stored_path.parent, upload_path.stat().st_size)
        shutil.copyfile(upload_path, temporary_path)
        sync_file(temporary_path)
        temporary_path.replace(stored_path)
    return digest


def _has_digest(path: Path, digest: str) -> bool:
    return path.is_file() and _compute_digest(path) == digest


def _compute_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _require_free_space(directory: Path, required_bytes: int) -> None:
    if shutil.disk_usage(directory).free < required_bytes + RESERVED_DISK_BYTES:
        message = f"Less than {RESERVED_DISK_BYTES // 2**20} MB of disk space would be left"
        raise OSError(errno.ENOSPC, message, str(directory))
