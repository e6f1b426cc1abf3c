"""Tests of when the Makefile rebuilds the virtual environment. They install no package."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def write_script(path, body):
    path.unlink(missing_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


def run_make(checkout, *arguments):
    # Drop MAKEFLAGS and VENV, which an enclosing `make test` can set.
    environment = {"PATH": os.environ["PATH"]}
    command = ["make", f"PYTHON={checkout}/python", "INSTALL=touch installed; :", *arguments]
    return subprocess.run(
        [*command, ".venv/run.stamp"], cwd=checkout, env=environment, capture_output=True, text=True
    )


@pytest.fixture
def checkout(tmp_path):
    """A checkout with an up-to-date environment, and a `python` that creates one without pip."""
    for name in ("Makefile", ".python-version"):
        shutil.copy(ROOT / name, tmp_path)
    shutil.copytree(ROOT / "requirements", tmp_path / "requirements")
    write_script(tmp_path / "python", f'exec "{sys.executable}" "$@" --without-pip')
    venv.create(tmp_path / ".venv", symlinks=True)
    (tmp_path / ".venv/old-package").touch()
    (tmp_path / ".venv/run.stamp").touch()
    return tmp_path


def link_older_python(directory):
    patch = "import sys; sys.version_info = (3, 12, 0)"
    write_script(directory / "bin/python", f'exec "{sys.executable}" -c "{patch}; $2"')


def remove_python(directory):
    (directory / "bin/python").unlink()


def upgrade_python_in_place(directory):
    [library_directory] = (directory / "lib").iterdir()
    library_directory.rename(directory / "lib/python3.12")


def test_make_keeps_supported_environment(checkout):
    assert run_make(checkout).returncode == 0
    assert (checkout / ".venv/old-package").exists()
    assert not (checkout / "installed").exists()


@pytest.mark.parametrize("make_stale", [link_older_python, remove_python, upgrade_python_in_place])
def test_make_rebuilds_stale_environment(checkout, make_stale):
    make_stale(checkout / ".venv")
    result = run_make(checkout)
    assert result.returncode == 0, result.stderr
    assert not (checkout / ".venv/old-package").exists()
    assert (checkout / "installed").exists()
    assert run_make(checkout, "--question").returncode == 0


def test_make_fails_and_keeps_environment_when_python_is_too_old(checkout):
    link_older_python(checkout / ".venv")
    result = run_make(checkout, "PYTHON=.venv/bin/python")
    assert result.returncode != 0
    assert "or later is needed" in result.stderr
    assert (checkout / ".venv/old-package").exists()
