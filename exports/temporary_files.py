"""Temporary directories that a later process deletes if their owner was killed."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.core.files import locks

DIRECTORY_PREFIX = ".regard-partial-"
LOCK_FILENAME = "lock"
CONTENT_DIRECTORY_NAME = "content"


@contextmanager
def create_temporary_directory(parent: Path) -> Iterator[Path]:
    """Yield a private directory under `parent`, locked until the block or the process ends."""
    delete_abandoned_directories(parent)
    with (
        tempfile.TemporaryDirectory(
            dir=parent, prefix=DIRECTORY_PREFIX, ignore_cleanup_errors=True
        ) as directory,
        Path(directory, LOCK_FILENAME).open("a") as lock_file,
    ):
        locks.lock(lock_file, locks.LOCK_EX)
        content_directory = Path(directory, CONTENT_DIRECTORY_NAME)
        content_directory.mkdir()
        yield content_directory


def delete_abandoned_directories(parent: Path) -> None:
    # The content directory is created after the lock is taken, so a free lock has no owner.
    for content_directory in parent.glob(f"{DIRECTORY_PREFIX}*/{CONTENT_DIRECTORY_NAME}"):
        directory = content_directory.parent
        # It may belong to another user, or be deleted concurrently.
        with suppress(OSError):
            with (directory / LOCK_FILENAME).open("a") as lock_file:
                is_abandoned = locks.lock(lock_file, locks.LOCK_EX | locks.LOCK_NB)
            if is_abandoned:
                shutil.rmtree(directory)


@contextmanager
def create_temporary_file(parent: Path) -> Iterator[Path]:
    with create_temporary_directory(parent) as directory:
        path = directory / "file"
        path.touch(mode=0o600)
        yield path


@contextmanager
def write_atomically(target: Path) -> Iterator[Path]:
    """Yield a private file, which durably replaces `target` if the block succeeds."""
    with create_temporary_file(target.parent) as temporary_path:
        yield temporary_path
        sync_file(temporary_path)
        temporary_path.replace(target)
        sync_directory(target.parent)


def sync_file(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def sync_directory(path: Path) -> None:
    """Make the creation, renaming and deletion of the entries of `path` durable."""
    if sys.platform == "win32":
        return
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
