"""Tests of the JavaScript checks on a copy of the site's files. `make lint` runs them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tooling import check_javascript

ROOT = Path(__file__).parents[2]
VALID_SOURCE = """\
import { toast } from "./live/toasts.js";

/** @param {string} message */
export function showMessage(message) {
  document.title = message;
  toast(message);
}
"""


@pytest.fixture
def check_new_file(tmp_path):
    for name in (".gitignore", "biome.json", "package.json", "tsconfig.json"):
        shutil.copy(ROOT / name, tmp_path)
    for name in ("static/js", "static/vendor"):
        shutil.copytree(ROOT / name, tmp_path / name)

    def run_checks(relative_path, source):
        path = tmp_path / relative_path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(source)
        return subprocess.run(
            [sys.executable, check_javascript.__file__],
            cwd=tmp_path,
            env=os.environ | {"NO_COLOR": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=120,
        )

    return run_checks


def test_checks_accept_typed_file_that_imports_exempt_file(check_new_file):
    result = check_new_file("static/js/added.js", VALID_SOURCE)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize(
    ("original", "replacement", "expected_diagnostic"),
    [
        pytest.param("{string}", "{number}", "TS2322", id="type-error"),
        pytest.param("/** @param {string} message */\n", "", "TS7006", id="no-jsdoc"),
        pytest.param("{ toast }", "{ missing as toast }", "TS2305", id="unknown-export"),
        pytest.param("document.title = message", "debugger", "noDebugger", id="lint-error"),
        pytest.param("  toast(", "      toast(", "format", id="format-error"),
    ],
)
def test_checks_reject_new_file_with_error(
    check_new_file, original, replacement, expected_diagnostic
):
    result = check_new_file("static/js/added.js", VALID_SOURCE.replace(original, replacement))
    assert result.returncode == 1
    assert "static/js/added.js" in result.stdout
    assert expected_diagnostic in result.stdout


def test_checks_cover_new_directory_and_reused_file_name(check_new_file):
    result = check_new_file("added/site.js", "debugger;\ndocument.title = 1;\n")
    assert result.returncode == 1
    assert "noDebugger" in result.stdout
    assert "added/site.js(2,1): error TS2322" in result.stdout


def test_exempt_paths_are_36_existing_files(monkeypatch):
    monkeypatch.chdir(ROOT)
    exempt_paths = check_javascript.read_exempt_paths()
    assert len(exempt_paths) == 36, "Only the files of release 0.1.0 are exempt."
    assert all(Path(path).is_file() for path in exempt_paths)
