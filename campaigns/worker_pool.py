"""A bounded pool of low-priority worker processes, for work that would slow every table.

    result = run_job(Lane.LONG, write_export, campaign_uid, path)

The function must be defined at module level, and its arguments, result and exceptions must be
picklable. Pass a path instead of a large value. A job sees only committed rows, so never wait for
one inside a transaction. Open pages get a job's writes from the reconciler, within two seconds.
"""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

import django
from django.conf import settings
from django.db import connections
from django.utils import translation

_WORKER_NICENESS = 10
_MAX_PARSER_MEMORY_BYTES = 1536 * 1024 * 1024


class Lane(Enum):
    """A queue with its own workers: a job never waits for the jobs of another lane."""

    # Decoding one image. The single worker bounds the memory of concurrent uploads.
    IMAGE = auto()
    # Work of a few seconds that a request waits for, such as converting a document.
    SHORT = auto()
    # Parsing, rendering or merging one long text. See `campaigns.text_jobs`.
    TEXT = auto()
    # Work on a whole campaign: an export, or one file of an import from the command line.
    LONG = auto()
    # A whole import from a browser, its undo or its sharing.
    IMPORT = auto()
    # A whole PDF book. It waits for its volumes, which its worker submits to `TYPESETTING`.
    PDF_BOOK = auto()
    # One volume of a PDF book. The single worker bounds the memory of concurrent downloads.
    TYPESETTING = auto()
    # An automatic backup of the site, or the file of one for its download.
    BACKUP = auto()
    # The first estimate of a balance. The slow lanes refine it, and enumerate large balances.
    ODDS = auto()
    SLOW_ODDS = auto()
    PUBLIC_ODDS = auto()
    SLOW_PUBLIC_ODDS = auto()


class LaneLimits(NamedTuple):
    worker_count: int
    # Running and queued. A waiting caller occupies one of the server's 64 request threads.
    max_job_count: int
    timeout_seconds: float
    uses_django: bool = True
    # Whether a process ends with its job, to release the memory that a library retains.
    is_single_use: bool = False


_ODDS_LIMITS = LaneLimits(worker_count=1, max_job_count=4, timeout_seconds=600, uses_django=False)
LIMITS_BY_LANE = {
    Lane.IMAGE: LaneLimits(worker_count=1, max_job_count=16, timeout_seconds=120),
    Lane.SHORT: LaneLimits(worker_count=1, max_job_count=12, timeout_seconds=60),
    # A save fails with its job, and a busy machine gives a low-priority worker little CPU.
    Lane.TEXT: LaneLimits(worker_count=1, max_job_count=32, timeout_seconds=240),
    Lane.LONG: LaneLimits(worker_count=2, max_job_count=12, timeout_seconds=3600),
    Lane.IMPORT: LaneLimits(worker_count=2, max_job_count=12, timeout_seconds=3 * 3600),
    Lane.PDF_BOOK: LaneLimits(worker_count=1, max_job_count=8, timeout_seconds=3600),
    Lane.TYPESETTING: LaneLimits(
        worker_count=1, max_job_count=8, timeout_seconds=600, uses_django=False, is_single_use=True
    ),
    Lane.BACKUP: LaneLimits(
        worker_count=1, max_job_count=4, timeout_seconds=3600, is_single_use=True
    ),
    Lane.ODDS: _ODDS_LIMITS,
    Lane.SLOW_ODDS: _ODDS_LIMITS,
    Lane.PUBLIC_ODDS: _ODDS_LIMITS,
    Lane.SLOW_PUBLIC_ODDS: _ODDS_LIMITS,
}


class WorkerPoolError(Exception):
    """The pool could not complete a job. An exception of the job itself propagates unchanged."""

    def get_user_message(self) -> str:
        return translation.gettext("The site is too busy for this. Try again in a moment.")


class LaneFullError(WorkerPoolError):
    """The lane already has `max_job_count` jobs."""


class JobAbortedError(WorkerPoolError):
    """The job's worker died or exceeded `timeout_seconds`, or the pool was shut down."""


class _Worker:
    """One process, started on demand. It has its own executor, so its death fails only one job."""

    def __init__(self, limits: LaneLimits) -> None:
        self._limits = limits
        self._executor: ProcessPoolExecutor | None = None
        self._is_closed = False
        self._lock = threading.Lock()

    def run_job[T](self, job: Callable[[], T]) -> T:
        future = self._submit_job(job)
        if not wait([future], self._limits.timeout_seconds).done:
            self._kill_process()
            raise JobAbortedError(f"Job exceeded timeout_seconds={self._limits.timeout_seconds}.")
        try:
            return future.result()
        except BrokenProcessPool as error:
            raise JobAbortedError("The worker process terminated during the job.") from error
        finally:
            if self._limits.is_single_use:
                self._kill_process()

    def close(self) -> None:
        self._is_closed = True
        self._kill_process()

    def _submit_job[T](self, job: Callable[[], T]) -> Future[T]:
        with self._lock:
            if self._is_closed:
                raise JobAbortedError("The worker pool is shut down.")
            if self._executor:
                with suppress(BrokenProcessPool):
                    return self._executor.submit(job)
            self._executor = ProcessPoolExecutor(
                max_workers=1,
                # Forking a multithreaded server can deadlock the child.
                mp_context=multiprocessing.get_context("spawn"),
                initializer=_initialize_worker,
                initargs=(self._limits.uses_django,),
            )
            return self._executor.submit(job)

    def _kill_process(self) -> None:
        with self._lock:
            if self._executor:
                self._executor.kill_workers()
                self._executor = None


class LaneExecutor:
    def __init__(self, limits: LaneLimits) -> None:
        self._workers = [_Worker(limits) for _ in range(limits.worker_count)]
        # A stack, so that a second process starts only for concurrent jobs.
        self._idle_workers = list(self._workers)
        self._max_job_count = limits.max_job_count
        self._job_slots = threading.BoundedSemaphore(limits.max_job_count)
        self._dispatcher = ThreadPoolExecutor(limits.worker_count, "worker-pool")

    def submit_job[T](self, job: Callable[[], T]) -> Future[T]:
        if not self._job_slots.acquire(blocking=False):
            raise LaneFullError(f"The lane already has max_job_count={self._max_job_count} jobs.")
        future = self._dispatcher.submit(self._dispatch_job, job)
        future.add_done_callback(lambda _: self._job_slots.release())
        return future

    def shut_down(self) -> None:
        for worker in self._workers:
            worker.close()

    def _dispatch_job[T](self, job: Callable[[], T]) -> T:
        worker = self._idle_workers.pop()
        try:
            return worker.run_job(job)
        finally:
            self._idle_workers.append(worker)


_executors_by_lane = {lane: LaneExecutor(limits) for lane, limits in LIMITS_BY_LANE.items()}
_is_worker_process = False


def submit_job[**P, T](
    lane: Lane, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs
) -> Future[T]:
    """Queue a call of `function` in the caller's language, or raise `LaneFullError`.

    The future fails with `JobAbortedError` if the worker dies or times out. Inside a worker, and
    with `settings.RUN_JOBS_INLINE`, a job that uses Django runs at once in the calling thread.
    """
    job = partial(function, *args, **kwargs)
    if not LIMITS_BY_LANE[lane].uses_django:
        return _executors_by_lane[lane].submit_job(job)
    if _is_worker_process or settings.RUN_JOBS_INLINE:
        return _run_inline(job)
    return _executors_by_lane[lane].submit_job(
        partial(_run_django_job, job, translation.get_language())
    )


def run_job[**P, T](
    lane: Lane, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs
) -> T:
    """Call `submit_job`, and wait for the result."""
    return submit_job(lane, function, *args, **kwargs).result()


def shut_down_workers() -> None:
    """Kill every worker and abort the queued jobs: the interpreter would wait for them at exit."""
    for executor in _executors_by_lane.values():
        executor.shut_down()


@contextmanager
def limit_memory() -> Iterator[None]:
    """In a worker on Linux, raise `MemoryError` once the process has allocated 1.5 GB.

    Use it around a parser whose memory is not proportional to the size of its input.
    """
    if sys.platform != "linux" or not _is_worker_process:
        yield
        return
    import resource

    soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_DATA)
    if soft_limit == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_DATA, (_MAX_PARSER_MEMORY_BYTES, hard_limit))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (soft_limit, hard_limit))


def _run_inline[T](job: Callable[[], T]) -> Future[T]:
    future = Future[T]()
    try:
        future.set_result(_copy_by_pickling(_copy_by_pickling(job)()))
    except Exception as error:
        future.set_exception(_copy_by_pickling(error).with_traceback(error.__traceback__))
    return future


def _copy_by_pickling[T](value: T) -> T:
    """An inline job has the same contract as any other, so tests detect an unpicklable value."""
    copy: T = pickle.loads(pickle.dumps(value))
    return copy


def _run_django_job[T](job: Callable[[], T], language: str | None) -> T:
    try:
        with translation.override(language):
            return job()
    finally:
        connections.close_all()


def _initialize_worker(uses_django: bool) -> None:
    global _is_worker_process
    _is_worker_process = True
    # Ctrl-C sends SIGINT to the whole process group; the parent kills its workers itself.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        # The worker of a worker inherits the niceness.
        os.nice(max(0, _WORKER_NICENESS - os.nice(0)))
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if uses_django:
        django.setup()
    # Otherwise each full collection would traverse every imported module.
    gc.freeze()


def _exit_with_parent() -> None:
    """A parent that receives SIGKILL cannot call `shut_down_workers`."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
