"""Pure functions of user text: cached, and run in a worker process if the text is long.

    html = run_text_job(render_markdown, text, campaign_uid)

A request's thread waits for the worker. A thread that other campaigns depend on must not, so there
the call raises `TextJobPending`, and the caller starts again once the result is cached.
"""

import re
import threading
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any

from campaigns.bounded_cache import MEGABYTE, BoundedCache, estimate_size
from campaigns.worker_pool import Lane, submit_job
from campaigns.write_tracking import is_tracking_writes

MAX_CACHE_BYTES = 64 * MEGABYTE
# In characters of plain prose. Parsing this much takes about 20 ms.
MAX_INLINE_COST = 40_000
MARKUP_CHARACTER_COST = 15

_MARKUP_PATTERN = re.compile(r"[\n!#%&*:<=>@\[\\\]_`|~]")
_MISSING = object()

# A value is a result, or the `Future` of a worker's job.
_results = BoundedCache[Hashable, Any](MAX_CACHE_BYTES)
# Reentrant, because a job runs in the submitting thread if that is already in a worker.
_submission_lock = threading.RLock()
_can_wait = ContextVar("can_wait", default=True)


class TextJobPending(BaseException):
    """Not an `Exception`, so that it passes the handlers that report failures."""

    def __init__(self, future: Future[Any]) -> None:
        self.future = future


def run_text_job[*Args, T](function: Callable[[*Args], T], /, *args: *Args) -> T:
    """Return `function(*args)`, which must depend only on `args`. Do not mutate the result.

    `args` must be hashable, picklable, and equal when the caller starts again: never the id of a
    new row. A function that translates takes the active language as an argument.
    """
    key = (function, *args)
    result: Any = _results.get(key, _MISSING)
    if result is _MISSING and _should_run_inline(args):
        result = function(*args)
        _results.put(key, result)
    elif result is _MISSING or isinstance(result, Future):
        result = _get_worker_result(key)
    return result  # type: ignore[no-any-return]


@contextmanager
def defer_if_pending(retry: Callable[[], object]) -> Iterator[None]:
    """Leave the block instead of waiting for a worker. Any thread then calls `retry`."""
    try:
        with _can_wait.set(False):
            yield
    except TextJobPending as pending:
        pending.future.add_done_callback(lambda _future: retry())


def retry_while_pending[T](run_transaction: Callable[[], T]) -> T:
    """Roll back instead of waiting for a worker with a lock held, then wait and start again."""
    while True:
        try:
            with _can_wait.set(False):
                return run_transaction()
        except TextJobPending as pending:
            if not _can_wait.get():
                raise
            wait([pending.future])


def _should_run_inline(args: tuple[Any, ...]) -> bool:
    # An import cannot start again, and must not hold its lock while a worker starts or is busy.
    would_wait_with_lock = _can_wait.get() and is_tracking_writes()
    return would_wait_with_lock or _estimate_cost(args) <= MAX_INLINE_COST


def _estimate_cost(value: object) -> int:
    if isinstance(value, tuple):
        return sum(map(_estimate_cost, value))
    if not isinstance(value, str):
        return 0
    markup_count = len(_MARKUP_PATTERN.findall(value, endpos=MAX_INLINE_COST))
    return len(value) + MARKUP_CHARACTER_COST * markup_count


def _get_worker_result(key: tuple[Any, ...]) -> Any:
    with _submission_lock:
        future = _results.get(key)
        if not isinstance(future, Future):
            future = submit_job(Lane.TEXT, *key)
            _store_future(key, future)
            future.add_done_callback(partial(_store_future, key))
    if not future.done() and not _can_wait.get():
        raise TextJobPending(future)
    if future.exception():
        # The next call submits the job again.
        _results.put(key, _MISSING)
    return future.result()


def _store_future(key: Hashable, future: Future[Any]) -> None:
    result = future.result() if future.done() and not future.exception() else None
    # The cache would refuse a larger entry, and its caller would then start again forever.
    size_bytes = min(estimate_size(key, result), MAX_CACHE_BYTES // 2 - MEGABYTE)
    _results.put(key, future, size_bytes)
