"""The threads that derive notifications and send messages. Each process can run them safely."""

import threading
import time
from functools import cache

from django.db import connection

from notifications.inbox.scanning import scan_changed_campaigns
from notifications.outbox.queue import wakeup_event
from notifications.outbox.sending import send_due_messages
from notifications.push.vapid import get_or_create_private_key
from notifications.schedule.reminders import process_due_dates
from realtime.executors import run_job_safely

POLL_INTERVAL_SECONDS = 1
# Limits scans to a tenth of a core, so that load delays notifications instead of commands.
SCAN_SLEEP_RATIO = 9


@cache
def start_notification_worker() -> None:
    threading.Thread(target=_run_scan_loop, name="notification-scanner", daemon=True).start()
    threading.Thread(target=_run_outbox_loop, name="outbox-worker", daemon=True).start()


def disable_fsync_on_commit() -> None:
    """Keep this thread from holding SQLite's write lock, which commands need, during an fsync.

    In WAL mode, a power failure can then only undo its latest commits, and the scan is repeated.
    """
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA synchronous=NORMAL")


def _run_scan_loop() -> None:
    """No command wakes this loop: a scan would compete with the frames of that command."""
    run_job_safely(disable_fsync_on_commit)
    while True:
        run_job_safely(process_due_dates)
        run_job_safely(scan_changed_campaigns, SCAN_SLEEP_RATIO)
        time.sleep(POLL_INTERVAL_SECONDS)


def _run_outbox_loop() -> None:
    run_job_safely(get_or_create_private_key)
    while True:
        wakeup_event.wait(POLL_INTERVAL_SECONDS)
        wakeup_event.clear()
        run_job_safely(send_due_messages)
