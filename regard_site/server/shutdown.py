"""Bounds the time between a stop signal and the end of the process."""

import faulthandler
import signal
import sys
from collections.abc import Callable
from functools import cache

# Docker sends SIGKILL after ten seconds.
EXIT_TIMEOUT_SECONDS = 7


def handle_stop_signals(stop_server: Callable[[], object]) -> None:
    """On SIGTERM or SIGINT, call `stop_server`, and exit after `EXIT_TIMEOUT_SECONDS` at most."""

    def handle_signal(*_args: object) -> None:
        start_exit_watchdog()
        stop_server()

    signal.signal(signal.SIGTERM, handle_signal)
    # A shell starts a background job with SIGINT ignored.
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, handle_signal)


@cache
def start_exit_watchdog() -> None:
    """The interpreter joins every executor thread at exit, so one hung request would block it.

    This watchdog does not need the GIL. It logs each thread's stack, with no values, and exits.
    """
    faulthandler.dump_traceback_later(EXIT_TIMEOUT_SECONDS, exit=True, file=sys.stderr)
