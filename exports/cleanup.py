"""The server's periodic removal of expired data and of interrupted imports."""

import threading
import time
from functools import cache

from django.db import connections

from exports.importing.runs import roll_back_abandoned_runs
from exports.purge import purge_expired_data
from realtime import executors

CLEANUP_INTERVAL_SECONDS = 900


@cache
def start_cleanup_thread() -> None:
    threading.Thread(target=_run_cleanup_loop, name="purge", daemon=True).start()


def _run_cleanup_loop() -> None:
    while True:
        executors.run_job_safely(purge_expired_data)
        executors.run_job_safely(roll_back_abandoned_runs)
        connections.close_all()
        time.sleep(CLEANUP_INTERVAL_SECONDS)
