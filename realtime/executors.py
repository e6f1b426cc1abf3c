"""Single-thread executors for the database work of WebSocket consumers.

Each campaign always uses the same executor, so its subscriptions need no lock and a slow campaign
delays only those that share its executor.
"""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.db import OperationalError, connection

from realtime import delivery

EXECUTOR_COUNT = 4

logger = logging.getLogger(__name__)
_executors = [ThreadPoolExecutor(1, f"executor-{index}") for index in range(EXECUTOR_COUNT)]
# Dialog builders are not cached and can be slow, so they do not share a thread with commands.
_dialog_executors = [ThreadPoolExecutor(1, f"dialog-{index}") for index in range(EXECUTOR_COUNT)]


type _Job = tuple[Callable[..., None], tuple[Any, ...]]


class _ThreadState(threading.local):
    executor: ThreadPoolExecutor | None = None
    jobs: list[_Job]
    dialog_jobs: list[tuple[ThreadPoolExecutor, _Job]]


_state = _ThreadState()


def submit_job(campaign_uid: str, job: Callable[..., None], *args: Any) -> None:
    """If the caller is a job of the same executor, `job` runs next, in its batch of frames."""
    executor = _executors[hash(campaign_uid) % EXECUTOR_COUNT]
    if _state.executor is executor:
        _state.jobs.append((job, args))
    else:
        executor.submit(_run_batch, executor, (job, args))


def submit_dialog_job(campaign_uid: str, job: Callable[..., None], *args: Any) -> None:
    """Call it from a job. `job` starts after that batch, whose frames it must not precede."""
    _state.dialog_jobs.append((_dialog_executors[hash(campaign_uid) % EXECUTOR_COUNT], (job, args)))


def _run_batch(executor: ThreadPoolExecutor, first_job: _Job) -> None:
    _state.executor, _state.jobs, _state.dialog_jobs = executor, [first_job], []
    with delivery.open_batch():
        while _state.jobs:
            job, args = _state.jobs.pop(0)
            run_job_safely(job, *args)
    for dialog_executor, (job, args) in _state.dialog_jobs:
        dialog_executor.submit(run_job_safely, job, *args)


def run_job_safely(job: Callable[..., object], *args: Any) -> None:
    """Run `job` and log its exceptions, so the thread survives errors and database restarts."""
    try:
        job(*args)
    except OperationalError as error:
        logger.error("Job %s failed with a database error: %s", job.__name__, error)
    except Exception:
        logger.exception("Job %s failed", job.__name__)
    finally:
        release_connection()


def release_connection() -> None:
    """Return a PostgreSQL connection to the pool. A SQLite connection stays open for reuse."""
    if connection.vendor != "sqlite":
        connection.close()
