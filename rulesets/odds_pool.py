"""Computes odds in the worker pool, refines simulated ones, and caches the results."""

import threading
import time
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import replace

from campaigns.worker_pool import JobAbortedError, Lane, LaneFullError, submit_job
from rulesets import engine
from rulesets.engine.odds import are_sides_interdependent, build_dice_pools
from rulesets.odds_jobs import OddsEstimate, compute_first_estimate, refine_estimate

# The fullest balance takes about 100 KB, so this bounds the cache to 20 MB.
_TASK_CACHE_SIZE = 200
_LARGE_BALANCE_DICE_COUNT = 60
# Refinement pauses this long after the last request. Pages poll at least once a second.
_IDLE_TIMEOUT_SECONDS = 3

_tasks: dict[engine.Balance, _OddsTask] = {}
# Reentrant, because the callback of a finished job runs in the thread that adds it.
_lock = threading.RLock()


class _OddsTask:
    """One balance's jobs: a first estimate, then one batch of trials at a time.

    Anonymous requests (`public`) and slow jobs use separate lanes, so that neither delays a GM's
    first estimate.
    """

    def __init__(self, balance: engine.Balance, public: bool) -> None:
        quick_lane = Lane.PUBLIC_ODDS if public else Lane.ODDS
        self._slow_lane = Lane.SLOW_PUBLIC_ODDS if public else Lane.SLOW_ODDS
        lane = self._slow_lane if _needs_large_enumeration(balance) else quick_lane
        self.first_job = submit_job(lane, compute_first_estimate, balance)
        self._last_finished_job = self.first_job
        self._is_refining = False
        self._requested_at = 0.0

    def request_refined_odds(self) -> engine.Odds:
        """Return the latest odds, and keep refining them. `first_job` must be done."""
        with _lock:
            self._requested_at = time.monotonic()
            self._submit_refinement()
            return self._last_finished_job.result().odds

    def _submit_refinement(self) -> None:
        computation = self._last_finished_job.result().computation
        is_requested = time.monotonic() - self._requested_at < _IDLE_TIMEOUT_SECONDS
        if computation and is_requested and not self._is_refining:
            # The next request tries again.
            with suppress(LaneFullError):
                job = submit_job(self._slow_lane, refine_estimate, computation)
                self._is_refining = True
                job.add_done_callback(self._finish_refinement)

    def _finish_refinement(self, job: Future[OddsEstimate]) -> None:
        with _lock:
            self._is_refining = False
            if not _is_aborted(job):
                self._last_finished_job = job
                self._submit_refinement()


def request_odds(
    balance: engine.Balance,
    *,
    timeout_seconds: float = 0,
    public: bool = False,
    refined: bool = True,
) -> engine.Odds | None:
    """Return the odds so far, or None if there is no estimate within `timeout_seconds`.

    Call again until the odds are final. With `refined=False`, return the first estimate, which
    depends only on `balance`.
    """
    try:
        task = _get_or_create_task(_anonymize_balance(balance), public)
    except LaneFullError:
        return None
    if not wait([task.first_job], timeout_seconds).done or _is_aborted(task.first_job):
        return None
    refined_odds = task.request_refined_odds()
    return refined_odds if refined else task.first_job.result().odds


def _needs_large_enumeration(balance: engine.Balance) -> bool:
    dice_count = sum(contribution.dice for contribution in balance.contributions)
    if dice_count <= _LARGE_BALANCE_DICE_COUNT:
        return False
    return not are_sides_interdependent(build_dice_pools(balance))


def _anonymize_balance(balance: engine.Balance) -> engine.Balance:
    left, right = (
        tuple(
            engine.Contribution(f"{side}.{index}", contribution.dice, contribution.reading)
            for index, contribution in enumerate(contributions)
        )
        for side, contributions in enumerate(balance.resolve_readings().sides)
    )
    return replace(balance, left=left, right=right)


def _get_or_create_task(balance: engine.Balance, public: bool) -> _OddsTask:
    with _lock:
        task = _tasks.pop(balance, None)
        if task is None or _is_aborted(task.first_job):
            task = _OddsTask(balance, public)
        _tasks[balance] = task
        if len(_tasks) > _TASK_CACHE_SIZE:
            del _tasks[next(iter(_tasks))]
        return task


def _is_aborted(job: Future[OddsEstimate]) -> bool:
    return job.done() and isinstance(job.exception(), JobAbortedError)
