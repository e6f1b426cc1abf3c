"""Temporary PostgreSQL and Redis servers on loopback, run from the system's executables."""

import contextlib
import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import psycopg

from tooling.harness.processes import ServerProcess, find_free_port


def find_executable(name: str) -> Path:
    """Search PATH, and the directories where Debian installs PostgreSQL and nginx."""
    directories = [*os.get_exec_path(), "/usr/sbin", *Path("/usr/lib/postgresql").glob("*/bin")]
    if executable_path := shutil.which(name, path=os.pathsep.join(map(str, directories))):
        return Path(executable_path).resolve() if name == "postgres" else Path(executable_path)
    raise FileNotFoundError(f"{name} is not installed: .ci/run names its package.")


class PostgreSQLServer(ServerProcess):
    stop_signal = signal.SIGINT

    def __init__(self, directory: Path, *, durable: bool) -> None:
        postgres = find_executable("postgres")
        port = find_free_port()
        self.password = secrets.token_hex(12)
        (directory / "password").write_text(self.password)
        # PostgreSQL does not run as root.
        options: dict[str, Any] = {"cwd": directory}
        if os.geteuid() == 0:
            options["user"] = "nobody"
            for path in (directory, directory / "password"):
                shutil.chown(path, "nobody")
        initdb_arguments = (
            "-D data -U regard -A scram-sha-256 --pwfile password -E UTF8 --locale C.UTF-8 -N"
        )
        initdb = [str(postgres.with_name("initdb")), *initdb_arguments.split()]
        subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, **options)
        listen_arguments = ["-h", "127.0.0.1", "-p", port, "-k", ""]
        command = [postgres, "-D", "data", *listen_arguments, f"--fsync={durable}"]
        super().__init__(command, port, directory / "postgresql.log", **options)

    def get_url(self, database: str = "postgres") -> str:
        return f"postgresql://regard:{self.password}@127.0.0.1:{self.port}/{database}"

    def create_database(self) -> str:
        name = f"site_{secrets.token_hex(4)}"
        with psycopg.connect(self.get_url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.get_url(name)

    def is_ready(self) -> bool:
        try:
            psycopg.connect(self.get_url()).close()
        except psycopg.OperationalError:
            return False
        return True

    def crash(self) -> None:
        """Stop with no checkpoint, so that the next start has to recover."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()


class RedisServer(ServerProcess):
    def __init__(self, directory: Path) -> None:
        port = find_free_port()
        executable = find_executable("redis-server")
        command = [executable, "--bind", "127.0.0.1", "--port", port, "--save", ""]
        super().__init__(command, port, directory / "redis.log", cwd=directory)
        self.url = f"redis://127.0.0.1:{port}/0"


@contextlib.contextmanager
def run_postgresql(*, durable: bool = True) -> Iterator[PostgreSQLServer]:
    with (
        _create_temporary_directory() as directory,
        PostgreSQLServer(Path(directory), durable=durable) as server,
    ):
        yield server


@contextlib.contextmanager
def run_redis() -> Iterator[RedisServer]:
    with _create_temporary_directory() as directory, RedisServer(Path(directory)) as server:
        yield server


def _create_temporary_directory() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="regard-service-")
