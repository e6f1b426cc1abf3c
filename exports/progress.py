"""Progress callbacks for long-running jobs."""

import time
from collections.abc import Callable

from django.core.management.base import OutputWrapper

# Called with the completed fraction, from 0 to 1.
ProgressCallback = Callable[[float], None]

PRINT_INTERVAL_SECONDS = 2


def ignore_progress(_fraction: float) -> None:
    pass


def build_progress_printer(stderr: OutputWrapper, label: str) -> ProgressCallback:
    """Build a callback that prints every `PRINT_INTERVAL_SECONDS`, so a fast job prints nothing."""
    printed_at = time.monotonic()

    def print_progress(fraction: float) -> None:
        nonlocal printed_at
        if time.monotonic() - printed_at > PRINT_INTERVAL_SECONDS:
            stderr.write(f"{label}: {fraction:.0%}", style_func=str)
            printed_at = time.monotonic()

    return print_progress
