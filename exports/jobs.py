"""Uploads and progress of import and export jobs, stored as files that every process can read."""

import json
import shutil
import time
from concurrent.futures import Future, wait
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils.crypto import get_random_string

REPORT_INTERVAL_SECONDS = 0.25
HEARTBEAT_SECONDS = 5
STALE_AFTER_SECONDS = 24 * 3600
LOCK_FILENAME = "lock"


def get_job_directory() -> Path:
    path: Path = settings.DATA_DIR / "transfers"
    path.mkdir(exist_ok=True)
    return path


class TransferJob:
    """One user's import or export, identified by a `name` that their browser knows."""

    def __init__(self, user_id: int | None, name: str) -> None:
        # A digest is a valid and distinct file name, on a case-insensitive file system too.
        digest = sha256(name.encode()).hexdigest()
        self.staging_directory = get_job_directory() / f"{user_id}-{digest}.staging"
        self.upload_path = self.staging_directory / "upload.part"
        self.package_path = self.staging_directory / "upload.complete"
        self.request_path = self.staging_directory / "request.pickle"
        self.plan_path = self.staging_directory / "plan.pickle"
        self._state_path = self.staging_directory.with_suffix(".json")
        self._reported_at = 0.0

    def try_lock_staging(self) -> bool:
        """Return False if a thread is already using the staging directory."""
        try:
            (self.staging_directory / LOCK_FILENAME).touch(exist_ok=False)
        except FileExistsError:
            return False
        return True

    def unlock_staging(self, *, keep_files: bool) -> None:
        if keep_files:
            (self.staging_directory / LOCK_FILENAME).unlink()
        else:
            shutil.rmtree(self.staging_directory)

    def report_progress(self, fraction: float) -> None:
        if time.monotonic() - self._reported_at > REPORT_INTERVAL_SECONDS:
            self.write_state(share=fraction)

    def write_state(self, **state: Any) -> None:
        temporary_path = self._state_path.with_suffix(f".{get_random_string(8)}")
        temporary_path.write_text(json.dumps(state))
        temporary_path.replace(self._state_path)
        self._reported_at = time.monotonic()

    def read_state(self) -> dict[str, Any] | None:
        try:
            return dict(json.loads(self._state_path.read_text()))
        except FileNotFoundError:
            return None

    def wait_for_result[T](self, future: Future[T]) -> T:
        """A queued job reports no progress, so keep it from being considered dead."""
        while not wait([future], HEARTBEAT_SECONDS).done:
            self._state_path.touch()
        return future.result()

    def get_idle_seconds(self) -> float:
        """Return the seconds since the state file was last written."""
        return time.time() - self._state_path.stat().st_mtime


def delete_uploads(user_id: int) -> None:
    for directory in get_job_directory().glob(f"{user_id}-*.staging"):
        if not (directory / LOCK_FILENAME).exists():
            shutil.rmtree(directory, ignore_errors=True)


def delete_stale_job_files() -> None:
    for path in get_job_directory().iterdir():
        # Another process may delete the same file concurrently.
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime <= STALE_AFTER_SECONDS:
                continue
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
