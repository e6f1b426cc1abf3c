import os
import resource
import signal
import subprocess
import sys
import time
from functools import partial

import pytest
from django.utils import translation

from campaigns.worker_pool import (
    JobAbortedError,
    Lane,
    LaneExecutor,
    LaneFullError,
    LaneLimits,
    limit_memory,
    run_job,
)

BUSY_PARENT_SCRIPT = """
import os, time
from campaigns.worker_pool import Lane, run_job, submit_job
run_job(Lane.ODDS, os.getpid)
submit_job(Lane.ODDS, time.sleep, 30)
print("ready", flush=True)
time.sleep(30)
"""


@pytest.fixture
def executor(request):
    timeout_seconds = getattr(request, "param", 30)
    executor = LaneExecutor(LaneLimits(1, 2, timeout_seconds, uses_django=False))
    yield executor
    executor.shut_down()


def test_run_job_uses_low_priority_process_with_caller_language(settings):
    settings.RUN_JOBS_INLINE = False
    with translation.override("fr"):
        assert run_job(Lane.SHORT, translation.gettext, "Title") == "Titre"
    assert run_job(Lane.SHORT, os.nice, 0) > os.nice(0)
    with pytest.raises(ValueError, match="invalid literal"):
        run_job(Lane.SHORT, int, "x")


def allocate_with_memory_limit(byte_count):
    with limit_memory():
        return len(bytes(byte_count))


@pytest.mark.skipif(sys.platform != "linux", reason="RLIMIT_DATA covers mmap only on Linux")
def test_limit_memory_raises_in_worker_only_inside_block(executor):
    byte_count = 2 * 1024**3
    limited_job = executor.submit_job(partial(allocate_with_memory_limit, byte_count))
    assert isinstance(limited_job.exception(), MemoryError)
    limits = executor.submit_job(partial(resource.getrlimit, resource.RLIMIT_DATA)).result()
    assert limits == resource.getrlimit(resource.RLIMIT_DATA)


def test_lane_runs_queued_job_after_worker_dies(executor):
    fatal_job = executor.submit_job(partial(os._exit, 1))
    queued_job = executor.submit_job(partial(abs, -3))
    assert isinstance(fatal_job.exception(), JobAbortedError)
    assert queued_job.result() == 3


@pytest.mark.parametrize("executor", [0.2], indirect=True)
def test_lane_aborts_job_after_timeout(executor):
    with pytest.raises(JobAbortedError, match="timeout_seconds"):
        executor.submit_job(partial(time.sleep, 30)).result()


def test_lane_rejects_job_when_full_and_aborts_others_on_shutdown(executor):
    jobs = [executor.submit_job(partial(time.sleep, 30)) for _ in range(2)]
    with pytest.raises(LaneFullError):
        executor.submit_job(os.getpid)
    executor.shut_down()
    assert [type(job.exception(timeout=10)) for job in jobs] == [JobAbortedError] * 2


def test_busy_worker_exits_when_parent_is_killed():
    command = [sys.executable, "-c", BUSY_PARENT_SCRIPT]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        assert parent.stdout.readline() == b"ready\n"
        parent.kill()
        # The worker inherits the pipe, so this times out while the worker is alive.
        parent.communicate(timeout=10)
    assert parent.returncode == -signal.SIGKILL
