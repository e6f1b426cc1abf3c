"""The server's daily backup, and the record of its last failure."""

import logging
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path

from django.conf import settings
from django.core.files import locks
from django.core.management import CommandError
from django.utils import timezone
from pydantic import BaseModel

from campaigns.worker_pool import Lane, WorkerPoolError, submit_job
from exports.temporary_files import delete_abandoned_directories, write_atomically
from realtime import executors
from regard_site import database
from regard_site.backups import retention, snapshots

# Also the delay after a start, when every client reconnects.
CHECK_INTERVAL_SECONDS = 300
RETRY_DELAY = timedelta(hours=1)

logger = logging.getLogger(__name__)


class BackupFailure(BaseModel):
    failed_at: datetime
    reason: str


# Set while the disk cannot hold the record, as when it is full, which is the likeliest failure.
_unsaved_failure: BackupFailure | None = None


@cache
def start_backup_thread() -> None:
    threading.Thread(target=_run_backup_loop, name="backups", daemon=True).start()


def is_backup_due() -> bool:
    if not settings.BACKUP_LIMIT_MB or _has_snapshot_of_today():
        return False
    failure = read_last_failure()
    if failure and timezone.now() - failure.failed_at < RETRY_DELAY:
        return False
    # Backups of an empty site would expire those of the data that it lost.
    return database.has_site_data()


def submit_backup(*, is_daily: bool) -> Future[bool]:
    """Back up in a worker process. The result is False if another process has taken this on."""
    future = submit_job(Lane.BACKUP, _create_backup_once, is_daily)
    future.add_done_callback(_record_failure)
    return future


def read_last_failure() -> BackupFailure | None:
    """Return the last failure, unless a backup has succeeded since."""
    failure = _unsaved_failure
    if not failure:
        with suppress(OSError, ValueError):
            failure = BackupFailure.model_validate_json(_get_failure_path().read_bytes())
    # After the clock is set back, a future `failed_at` would postpone every retry until then.
    if not failure or failure.failed_at > timezone.now():
        return None
    success_times = (snapshot.made_at for snapshot in snapshots.list_snapshots())
    is_resolved = any(failure.failed_at < made_at <= timezone.now() for made_at in success_times)
    return None if is_resolved else failure


def delete_abandoned_files() -> None:
    """Delete the temporary files of killed backups, restores, imports and downloads."""
    for directory in (settings.DATA_DIR, *settings.DATA_DIR.glob("*/")):
        delete_abandoned_directories(directory)


def _run_backup_loop() -> None:
    while True:
        executors.run_job_safely(delete_abandoned_files)
        time.sleep(CHECK_INTERVAL_SECONDS)
        executors.run_job_safely(_submit_backup_if_due)


def _submit_backup_if_due() -> None:
    if is_backup_due():
        submit_backup(is_daily=True)


def _has_snapshot_of_today() -> bool:
    today = timezone.now().date()
    return any(snapshot.made_at.date() == today for snapshot in snapshots.list_snapshots())


def _create_backup_once(is_daily: bool) -> bool:
    directory = snapshots.get_backups_directory()
    directory.mkdir(mode=0o700, exist_ok=True)
    with (directory / "lock").open("a") as lock_file:
        if not locks.lock(lock_file, locks.LOCK_EX | locks.LOCK_NB):
            return False
        if is_daily and _has_snapshot_of_today():
            return False
        try:
            retention.delete_expired_snapshots(snapshots.create_snapshot())
        finally:
            snapshots.delete_unreferenced_files()
    return True


def _get_failure_path() -> Path:
    # Outside `backups`, which may be the directory that cannot be written.
    return Path(settings.DATA_DIR, "backup-failure.json")


def _record_failure(future: Future[bool]) -> None:
    global _unsaved_failure
    if not (error := future.exception()):
        return
    logger.error("The automatic backup failed", exc_info=error)
    _unsaved_failure = BackupFailure(failed_at=timezone.now(), reason=_describe_error(error))
    with suppress(OSError):
        with write_atomically(_get_failure_path()) as path:
            path.write_text(_unsaved_failure.model_dump_json())
        _unsaved_failure = None


def _describe_error(error: BaseException) -> str:
    """Omit the message of an exception that could quote a row."""
    is_about_machine = isinstance(error, OSError | CommandError | WorkerPoolError)
    return str(error) if is_about_machine else type(error).__name__
