from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future

from campaigns.commands import CommandRejectedError
from campaigns.worker_pool import LIMITS_BY_LANE, Lane, WorkerPoolError, submit_job

# One queued job keeps the workers busy. More would delay other users of the lane, and use memory.
MAX_PENDING_JOB_COUNT = LIMITS_BY_LANE[Lane.LONG].worker_count + 1


def map_in_workers[T, R](function: Callable[[T], R], arguments: Iterable[T]) -> Iterator[R]:
    """Like `map`, in the worker pool. Inside a worker it is sequential, which spares a core."""
    futures = deque[Future[R]]()
    try:
        for argument in arguments:
            futures.append(submit_job(Lane.LONG, function, argument))
            if len(futures) == MAX_PENDING_JOB_COUNT:
                yield futures.popleft().result()
        while futures:
            yield futures.popleft().result()
    except WorkerPoolError as error:
        raise CommandRejectedError(error.get_user_message()) from error
