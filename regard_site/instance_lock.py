"""Locks the site's data for one server, several servers that share Redis, or a restore.

The operating system or PostgreSQL holds the locks, so they are released if a process is killed.
"""

import contextlib
import logging
import os
import secrets
import signal
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import Any

import psycopg
from django.conf import settings
from django.core.files import locks
from django.core.management import CommandError

from regard_site import database
from regard_site.data_dir import create_data_dir

SERVE_LOCK_FILENAME = "serve.lock"
BACKUP_LOCK_FILENAME = "backup.lock"
ADVISORY_LOCK_ID = int.from_bytes(b"regard")
RENEW_INTERVAL_SECONDS = 0.5
LOCK_LOST_MESSAGE = (
    "Another server, or a restore, took the database's lock while PostgreSQL was unavailable."
)

logger = logging.getLogger(__name__)


def acquire_serve_lock() -> AbstractContextManager[None]:
    error_message = (
        "Another server, or a restore, is using this data. Several servers need Redis to hear "
        "of each other's changes: stop the other, or set REDIS_URL for them all."
    )
    return _acquire_instance_lock(error_message, shared=bool(settings.REDIS_URL))


@contextlib.contextmanager
def acquire_restore_lock() -> Iterator[None]:
    server_message = "A server is using this data. Stop it, then restore."
    backup_message = "`regard backup` is reading this data. Wait for it, then restore."
    with (
        _acquire_instance_lock(server_message, shared=False),
        _hold_file_lock(BACKUP_LOCK_FILENAME, backup_message, shared=False),
    ):
        yield


def acquire_backup_lock() -> AbstractContextManager[None]:
    """Exclude a restore, which would replace the uploads after the backup has read the tables."""
    error_message = "A restore is replacing this data. Wait for it, then back up."
    return _hold_file_lock(BACKUP_LOCK_FILENAME, error_message, shared=True)


@contextlib.contextmanager
def _acquire_instance_lock(error_message: str, *, shared: bool) -> Iterator[None]:
    """Lock the data directory, and a PostgreSQL database, which other directories may share."""
    with contextlib.ExitStack() as exit_stack:
        exit_stack.enter_context(_hold_file_lock(SERVE_LOCK_FILENAME, error_message, shared))
        if not database.is_sqlite():
            exit_stack.enter_context(_hold_postgresql_lock(error_message, shared))
        yield


@contextlib.contextmanager
def _hold_file_lock(filename: str, error_message: str, shared: bool) -> Iterator[None]:
    with (create_data_dir() / filename).open("a") as file:
        if not locks.lock(file, (locks.LOCK_SH if shared else locks.LOCK_EX) | locks.LOCK_NB):
            raise CommandError(error_message)
        yield


@contextlib.contextmanager
def _hold_postgresql_lock(error_message: str, shared: bool) -> Iterator[None]:
    database.require_database()
    try:
        lock = RenewedAdvisoryLock(shared)
    except psycopg.errors.LockNotAvailable:
        raise CommandError(error_message) from None
    renewal_thread = threading.Thread(target=lock.renew_until_released, daemon=True)
    renewal_thread.start()
    try:
        yield
    finally:
        lock.released.set()
        renewal_thread.join(2)
    if lock.is_lost:
        raise CommandError(LOCK_LOST_MESSAGE)


class RenewedAdvisoryLock:
    """An advisory lock that is reacquired when its connection closes, as in a restart."""

    def __init__(self, shared: bool) -> None:
        self.shared = shared
        self.session_name = f"regard-lock-{secrets.token_hex(8)}"
        self.connection = _acquire_advisory_lock(self.session_name, shared)
        self.released = threading.Event()
        self.is_lost = False

    def renew_until_released(self) -> None:
        """Send SIGTERM to this process if another took the lock: its caches would go stale."""
        while not self.released.wait(RENEW_INTERVAL_SECONDS):
            if not self.connection.closed:
                self._check_connection()
            if self.connection.closed:
                self._reacquire_lock()
            if self.is_lost:
                logger.critical("%s Stopping.", LOCK_LOST_MESSAGE)
                os.kill(os.getpid(), signal.SIGTERM)
                break
        self.connection.close()

    def _check_connection(self) -> None:
        try:
            self.connection.execute("SELECT 1")
        except psycopg.Error as error:
            logger.warning("PostgreSQL is unavailable: %s", error)
            self.connection.close()

    def _reacquire_lock(self) -> None:
        try:
            self.connection = _acquire_advisory_lock(self.session_name, self.shared)
        except psycopg.errors.LockNotAvailable:
            self.is_lost = True
        except psycopg.Error:
            return
        else:
            logger.warning("PostgreSQL is available again.")


def _acquire_advisory_lock(session_name: str, shared: bool) -> psycopg.Connection[Any]:
    with contextlib.ExitStack() as exit_stack:
        lock_connection = exit_stack.enter_context(database.open_unpooled_connection())
        # After a network failure, this process's previous session can still hold the lock.
        lock_connection.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = %s",
            [session_name],
        )
        lock_connection.execute("SELECT set_config('application_name', %s, false)", [session_name])
        # PostgreSQL needs time to detect that the previous lock holder was killed.
        lock_connection.execute("SET lock_timeout = '2s'")
        lock_sql = "SELECT pg_advisory_lock_shared(%s)" if shared else "SELECT pg_advisory_lock(%s)"
        lock_connection.execute(lock_sql, [ADVISORY_LOCK_ID])
        exit_stack.pop_all()
    return lock_connection
