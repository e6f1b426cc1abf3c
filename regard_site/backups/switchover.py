"""Replaces the database, the key and the uploads together, even if the process is killed.

A restore writes a journal, stages everything beside the live data, commits, then installs what it
staged. Before the commit the live data is untouched; after it, installing is idempotent. The next
command that finds a journal therefore discards the staged files or finishes installing them.

On SQLite, the commit is a write of the journal. On PostgreSQL, it is the commit of the transaction
that loads the tables, which `mark_transaction` makes detectable.
"""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import UUID, uuid4

from django.conf import settings
from django.core.management import CommandError
from django.db import connection, transaction
from pydantic import BaseModel

from exports.temporary_files import sync_directory, sync_file, write_atomically
from regard_site import database
from regard_site.backups import copies, upload_files
from regard_site.data_dir import lock_data_dir

JOURNAL_FILENAME = "restore.json"
TRANSACTION_LOCK_ID = int.from_bytes(b"restore")


class Journal(BaseModel):
    restore_id: UUID
    database_description: str
    # The name in `copies` of the replaced data, or "" if the site had none.
    copy_name: str
    is_committed: bool = False


def get_journal_path() -> Path:
    return Path(settings.DATA_DIR, JOURNAL_FILENAME)


def get_staged_path(live_path: Path) -> Path:
    """Return a sibling of the target of `live_path`, so that a symbolic link is preserved."""
    return Path(f"{live_path.resolve()}.restoring")


def get_uploads_staging_directory() -> Path:
    return upload_files.require_uploads_directory() / upload_files.STAGING_DIRECTORY_NAME


@contextmanager
def stage_restore(copy_path: Path | None) -> Iterator[Journal]:
    """Install what the block stages. Copy the replaced files to `copy_path` unless it exists."""
    _delete_staged_files()
    journal = Journal(
        restore_id=uuid4(),
        database_description=database.describe_database(),
        copy_name=copy_path.name if copy_path else "",
    )
    _write_journal(journal)
    try:
        if copy_path and not copy_path.exists():
            copies.copy_site_files(_get_staged_copy_directory())
        (get_uploads_staging_directory() / "uploads").mkdir(parents=True)
        yield journal
        journal.is_committed = True
        _write_journal(journal)
    finally:
        _resolve_journal()


@contextmanager
def connect_to_staged_database() -> Iterator[None]:
    """On SQLite, direct the connection to a new file. PostgreSQL stages in its transaction."""
    if not database.is_sqlite():
        yield
        return
    live_path = database.get_sqlite_path()
    connection.close()
    connection.settings_dict["NAME"] = get_staged_path(live_path)
    try:
        yield
    finally:
        # Closing the last connection moves the write-ahead log into the file.
        connection.close()
        connection.settings_dict["NAME"] = live_path


def sync_staged_files() -> None:
    sync_file(get_staged_path(settings.DATA_DIR / "secret_key"))
    _sync_tree(get_uploads_staging_directory())
    _sync_tree(_get_staged_copy_directory())
    sync_directory(settings.MEDIA_ROOT)
    sync_directory(settings.DATA_DIR)


def mark_transaction(journal: Journal) -> None:
    if database.is_sqlite():
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [TRANSACTION_LOCK_ID])
        cursor.execute(f"COMMENT ON TABLE django_migrations IS '{journal.restore_id}'")


def recover_interrupted_restore() -> None:
    """Call this before reading the database, the uploads or SECRET_KEY."""
    with lock_data_dir():
        if not get_journal_path().exists():
            return
        journal = _resolve_journal()
    # Not logged: the log formatter would redact the name of the copy as a token.
    print(_describe_recovery(journal), file=sys.stderr)


def _describe_recovery(journal: Journal) -> str:
    if not journal.is_committed:
        return "A restore was interrupted, and changed nothing. Run it again."
    message = "A restore was interrupted, and is now complete."
    if journal.copy_name:
        message += f" The replaced data is in {database.get_copies_dir() / journal.copy_name}"
    return message


def _write_journal(journal: Journal) -> None:
    with write_atomically(get_journal_path()) as path:
        path.write_text(journal.model_dump_json())


def _resolve_journal() -> Journal:
    journal = Journal.model_validate_json(get_journal_path().read_bytes())
    if journal.database_description != database.describe_database():
        raise CommandError(
            f"A restore into {journal.database_description} was interrupted. Give DATABASE_URL "
            f"the value that it had then, or delete {get_journal_path()} and restore again."
        )
    journal.is_committed = journal.is_committed or _is_transaction_committed(journal)
    if journal.is_committed:
        _install_staged_files(journal)
    _delete_staged_files()
    get_journal_path().unlink()
    sync_directory(settings.DATA_DIR)
    return journal


def _is_transaction_committed(journal: Journal) -> bool:
    if database.is_sqlite():
        return False
    database.require_database()
    with transaction.atomic(), connection.cursor() as cursor:
        # Waits for a commit that was in progress when its client was killed.
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [TRANSACTION_LOCK_ID])
        cursor.execute("SELECT obj_description(to_regclass('django_migrations'), 'pg_class')")
        return bool(cursor.fetchone()[0] == str(journal.restore_id))


def _install_staged_files(journal: Journal) -> None:
    if _get_staged_copy_directory().exists():
        _get_staged_copy_directory().rename(database.get_copies_dir() / journal.copy_name)
        sync_directory(database.get_copies_dir())
    if database.is_sqlite() and get_staged_path(database.get_sqlite_path()).exists():
        connection.close()
        # SQLite would apply the replaced database's write-ahead log to the new file.
        for path in copies.list_sqlite_sidecars(database.get_sqlite_path()):
            path.unlink(missing_ok=True)
    for live_path in _list_live_files():
        if get_staged_path(live_path).exists():
            get_staged_path(live_path).replace(live_path.resolve())
            sync_directory(live_path.resolve().parent)
    _install_uploads()
    database.record_served_database()


def _install_uploads() -> None:
    staged_directory = get_uploads_staging_directory() / "uploads"
    # The rename to this records that the replaced uploads are gone, and any live one is new.
    moving_directory = staged_directory.with_name("moving")
    if staged_directory.exists():
        _delete_live_uploads()
        staged_directory.rename(moving_directory)
        sync_directory(moving_directory.parent)
    for path in list(filter(Path.is_file, moving_directory.rglob("*"))):
        live_path = settings.MEDIA_ROOT / path.relative_to(moving_directory)
        live_path.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(path, live_path)
    _sync_tree(settings.MEDIA_ROOT)


def _delete_live_uploads() -> None:
    for path in upload_files.list_uploads().values():
        path.unlink(missing_ok=True)
    for directory, _subdirectories, _files in settings.MEDIA_ROOT.walk(top_down=False):
        is_staged = directory.is_relative_to(get_uploads_staging_directory())
        if directory != settings.MEDIA_ROOT and not is_staged:
            # It may be a mount point, or contain a symbolic link.
            with suppress(OSError):
                directory.rmdir()


def _delete_staged_files() -> None:
    for live_path in _list_live_files():
        staged_path = get_staged_path(live_path)
        for path in filter(Path.exists, [staged_path, *copies.list_sqlite_sidecars(staged_path)]):
            path.unlink()
    for directory in (_get_staged_copy_directory(), get_uploads_staging_directory()):
        if directory.exists():
            shutil.rmtree(directory)


def _list_live_files() -> list[Path]:
    key_path = settings.DATA_DIR / "secret_key"
    return [database.get_sqlite_path(), key_path] if database.is_sqlite() else [key_path]


def _get_staged_copy_directory() -> Path:
    return get_staged_path(database.get_copies_dir() / "before")


def _sync_tree(root: Path) -> None:
    for directory, _subdirectories, filenames in root.walk():
        for filename in filenames:
            # A hard link may be to a read-only upload, which is already on disk.
            with suppress(PermissionError):
                sync_file(directory / filename)
        sync_directory(directory)
