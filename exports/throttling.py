import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from statistics import median

from django.db import connection, transaction

from campaigns.transactions import get_write_lock

POSTGRESQL_WORK_SECONDS = 0.05
# A writer that SQLite blocks retries after these delays, counted from its first attempt.
RETRY_SECONDS = (0, 0.001, 0.003, 0.008, 0.018, 0.033)
# With its commit, a transaction then ends before the second retry.
SQLITE_WORK_SECONDS = 0.001
# Only the first commits measure the disk: later ones are of larger batches.
COMMIT_SAMPLE_COUNT = 9
# Bounds the memory of one batch, whose cost is about its size in bytes.
MAX_BATCH_COST = 1024 * 1024


def compute_pause_seconds(hold_seconds: float) -> float:
    """Return a pause that the next retry of any blocked writer falls within."""
    intervals = (
        later - earlier for earlier, later in pairwise(RETRY_SECONDS) if earlier < hold_seconds
    )
    return max([hold_seconds, *intervals])


class WriteThrottle:
    """Sizes and spaces out the write transactions of a long job.

    SQLite has one write lock, which other processes poll for. So a transaction lasts about as long
    as a command's, and the lock then stays released for at least as long. The job may do
    other work during that interval.
    """

    def __init__(self) -> None:
        self._is_sqlite = connection.vendor == "sqlite"
        self._next_write_at = time.monotonic()
        self._last_work_seconds = 0.0
        self._commit_durations: list[float] = []

    @property
    def work_budget_seconds(self) -> float:
        """The time that one transaction should take, without its commit."""
        if not self._is_sqlite:
            return POSTGRESQL_WORK_SECONDS
        # On a slow disk, shorter transactions would only add commits.
        return max(SQLITE_WORK_SECONDS, median(self._commit_durations or [0]))

    @contextmanager
    def open_transaction(self) -> Iterator[None]:
        if self._is_sqlite and (delay := self._next_write_at - time.monotonic()) > 0:
            time.sleep(delay)
        with get_write_lock(), transaction.atomic():
            started_at = time.monotonic()
            yield
            commit_started_at = time.monotonic()
        ended_at = time.monotonic()
        self._last_work_seconds = commit_started_at - started_at
        if len(self._commit_durations) < COMMIT_SAMPLE_COUNT:
            self._commit_durations.append(ended_at - commit_started_at)
        self._next_write_at = ended_at + compute_pause_seconds(ended_at - started_at)

    def iter_batches[T](
        self, values: Iterable[T], get_cost: Callable[[T], int]
    ) -> Iterator[list[T]]:
        """Yield batches sized to the budget. Write each in one `open_transaction`."""
        batch: list[T] = []
        cost, max_cost = 0, 0.0
        for value in values:
            batch.append(value)
            cost += get_cost(value)
            if cost >= max_cost:
                yield batch
                # Clamped, because one measurement is noisy.
                growth = max(
                    0.7, min(1.5, self.work_budget_seconds / max(self._last_work_seconds, 1e-6))
                )
                max_cost = min(MAX_BATCH_COST, cost * growth)
                batch, cost = [], 0
        if batch:
            yield batch
