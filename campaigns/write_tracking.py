"""Records the tables that a command transaction writes to, and rejects writes outside one.

Such a write would increment no revision, so the cache and the open pages would become stale.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, Protocol

from django.apps import apps
from django.conf import settings
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.dispatch import receiver

from campaigns.sql_classification import UnclassifiedStatementError, classify_statement


class UntrackedWriteError(RuntimeError):
    def __init__(self, sql: str) -> None:
        super().__init__(
            "Write to a campaign's table inside `lock_campaign`, or inside "
            f"`allow_untracked_writes` if no process can have cached its rows: {sql}"
        )


class WriteTracker(Protocol):
    def track_write(self, table: str) -> None: ...


class ReadTracker(Protocol):
    def track_read(self, sql: str) -> None: ...


class _ThreadState(threading.local):
    """Django's connections are also per thread."""

    tracker: WriteTracker | None = None
    read_tracker: ReadTracker | None = None
    allows_untracked_writes = False


_state = _ThreadState()


@cache
def get_tracked_tables() -> frozenset[str]:
    """Return the tables of all models except those in `settings.UNTRACKED_MODELS`."""
    untracked_models = {apps.get_model(label) for label in settings.UNTRACKED_MODELS}
    models = set(apps.get_models(include_auto_created=True)) - untracked_models
    return frozenset(model._meta.db_table for model in models)


@contextmanager
def track_writes(tracker: WriteTracker) -> Iterator[None]:
    previous_tracker, _state.tracker = _state.tracker, tracker
    try:
        yield
    finally:
        _state.tracker = previous_tracker


def is_tracking_writes() -> bool:
    """Return whether this thread is inside `lock_campaign`."""
    return _state.tracker is not None


def swap_read_tracker(tracker: ReadTracker | None) -> ReadTracker | None:
    """Pass this thread's statements to `tracker`, and return the previous one to be restored."""
    previous_tracker, _state.read_tracker = _state.read_tracker, tracker
    return previous_tracker


@contextmanager
def allow_untracked_writes() -> Iterator[None]:
    """Let this thread write to campaigns' tables outside `lock_campaign`. Also a decorator.

    The writes invalidate nothing, so use it only for rows that no process can have cached.
    Command transactions inside the block are still tracked.
    """
    was_allowed, _state.allows_untracked_writes = _state.allows_untracked_writes, True
    try:
        yield
    finally:
        _state.allows_untracked_writes = was_allowed


@receiver(connection_created)
def install_write_guard(connection: BaseDatabaseWrapper, **_signal: Any) -> None:
    # The list outlives a reconnection. Insert first, because `execute_wrapper` pops the last item.
    if _guard_write not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _guard_write)


def _guard_write(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
    track_statement(sql)
    return execute(sql, *rest)


def track_statement(sql: str) -> None:
    """Call it before running `sql`. It raises for a statement that would leave a value stale."""
    if read_tracker := _state.read_tracker:
        read_tracker.track_read(sql)
    tracker = _state.tracker
    if tracker or not _state.allows_untracked_writes:
        statement = classify_statement(sql)
        if not statement.is_classified and (tracker or statement.is_write):
            raise UnclassifiedStatementError(sql)
        if statement.written_table and statement.written_table in get_tracked_tables():
            if not tracker:
                raise UntrackedWriteError(sql)
            tracker.track_write(statement.written_table)
