"""Starts server subprocesses, and ensures that they are stopped."""

import contextlib
import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

TIMEOUT_SECONDS = 120


def find_free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def wait_until(condition: Callable[[], object], description: str) -> None:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {TIMEOUT_SECONDS} s for {description}.")
        time.sleep(0.05)


class ServerProcess:
    """A server process on a loopback port. As a context manager, it runs until the block exits."""

    stop_signal = signal.SIGTERM

    def __init__(
        self, command: Sequence[object], port: int, log_path: Path, **options: Any
    ) -> None:
        self.command = [str(argument) for argument in command]
        self.port = port
        self.log_path = log_path
        self.options = options

    def start(self) -> None:
        with self.log_path.open("ab") as log_file:
            self.process = subprocess.Popen(
                self.command,
                stdout=log_file,
                stderr=log_file,
                start_new_session=True,
                **self.options,
            )
        try:
            wait_until(self._has_started, f"{self.command[0]} to start")
        except BaseException:
            self.kill()
            raise

    def is_ready(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def stop(self) -> None:
        self.process.send_signal(self.stop_signal)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(15)
        self.kill()

    def kill(self) -> None:
        """Send SIGKILL to the process group, which includes the server's workers."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def _has_started(self) -> bool:
        if self.process.poll() is not None:
            raise RuntimeError(f"{self.command[0]} stopped:\n{self.log_path.read_text()[-3000:]}")
        return self.is_ready()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_exc_info: object) -> None:
        self.stop()
