"""Runs the benchmark of release 0.1.0, from a temporary checkout with its own environment."""

import re
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterable
from pathlib import Path

RELEASE_COMMIT = "d5b7113"
REPOSITORY_DIRECTORY = Path(__file__).resolve().parents[1]


def time_release_jobs(seed: int, jobs: Iterable[str]) -> dict[str, float]:
    """Return the seconds that each of `jobs` takes on the release's large campaign."""
    with tempfile.TemporaryDirectory(prefix="regard-release-") as directory:
        python = _install_release(Path(directory))
        command = [python, "-m", "bench", "transfer", "--seed", str(seed)]
        # Its exit status reflects its own targets.
        output = subprocess.run(command, cwd=directory, stdout=subprocess.PIPE, text=True).stdout
    durations = dict(re.findall(r"^(\w+) of a large campaign +([\d.]+) s", output, re.MULTILINE))
    return {job: float(durations[job]) for job in jobs}


def _install_release(directory: Path) -> str:
    """Return the path of the environment's Python."""
    archive_path = directory / "release.tar"
    git_command = ["git", "archive", f"--output={archive_path}", RELEASE_COMMIT]
    subprocess.run(git_command, cwd=REPOSITORY_DIRECTORY, check=True)
    with tarfile.open(archive_path) as archive:
        archive.extractall(directory)
    make_command = ["make", "--silent", f"PYTHON={sys.executable}", ".venv/dev.stamp"]
    subprocess.run(make_command, cwd=directory, check=True)
    return str(directory / ".venv" / "bin" / "python")
