"""A temporary site: a data directory, its settings, and real `regard` processes."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import cached_property, partial
from pathlib import Path
from typing import Self

import django
from django.core.management import call_command
from django.db import connections

from tooling.harness.processes import TIMEOUT_SECONDS, ServerProcess, find_free_port

MANAGE_COMMAND = (sys.executable, str(Path(__file__).resolve().parents[2] / "manage.py"))
# Not inherited from the environment, because they could point to a real site.
EXCLUDED_ENV_PREFIXES = (
    "REGARD_",
    "DATABASE_URL",
    "REDIS_URL",
    "DJANGO_SETTINGS_MODULE",
    "PYTHONPATH",
)


class WebServer(ServerProcess):
    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


class TemporarySite(ExitStack):
    """Use as `with TemporarySite(REDIS_URL=…) as site`.

    On exit, stops its servers and deletes its files.
    """

    def __init__(self, base_command: Sequence[str] = MANAGE_COMMAND, /, **settings: str) -> None:
        super().__init__()
        self.base_command = base_command
        directory = self.enter_context(tempfile.TemporaryDirectory(prefix="regard-site-"))
        self.directory = Path(directory)
        self.data_dir = self.directory / "data"
        inherited = {
            key: value
            for key, value in os.environ.items()
            if not key.startswith(EXCLUDED_ENV_PREFIXES)
        }
        self.environment = inherited | {"REGARD_DATA_DIR": str(self.data_dir)} | settings

    def __enter__(self) -> Self:
        return self

    def start_server(self) -> WebServer:
        """Start another server process on a free port."""
        port = find_free_port()
        command = [*self.base_command, "serve", "--port", port]
        log_path = self.directory / f"server-{port}.log"
        return self.enter_context(
            WebServer(command, port, log_path, env=self.environment, cwd=self.directory)
        )

    def run_cli(self, *arguments: object, **settings: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [*self.base_command, *map(str, arguments)],
            env=self.environment | settings,
            cwd=self.directory,
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
        )

    def run_in_django[**P, T](
        self, job: Callable[P, T], *arguments: P.args, **options: P.kwargs
    ) -> T:
        """Run the module-level function `job` in a process that has Django set up for this site."""
        return self._worker.submit(_run_job, partial(job, *arguments, **options)).result()

    def read_logs(self) -> str:
        log_paths = sorted(self.directory.glob("server-*.log"))
        return "".join(log_path.read_text() for log_path in log_paths)

    @cached_property
    def _worker(self) -> ProcessPoolExecutor:
        spawn_context = multiprocessing.get_context("spawn")
        return self.enter_context(
            ProcessPoolExecutor(1, spawn_context, _initialize_worker, (self.environment,))
        )


def _run_job[T](job: Callable[[], T]) -> T:
    try:
        return job()
    finally:
        # The database may be restarted, or replaced, before the next job.
        connections.close_all()


def _initialize_worker(environment: dict[str, str]) -> None:
    os.environ.clear()
    os.environ.update(environment, DJANGO_SETTINGS_MODULE="regard_site.settings")
    django.setup()
    call_command("prepare")
