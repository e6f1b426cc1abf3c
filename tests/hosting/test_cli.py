"""Every project command, run as a process on a data directory that does not exist yet."""

import socket
import subprocess

import pytest

from regard_site.cli import get_project_commands
from tooling.harness.processes import TIMEOUT_SECONDS
from tooling.harness.temporary_site import TemporarySite

# For each command: its arguments, its exit status and a part of its output.
EXPECTED_RESULTS = {
    "backup": (["backup.zip"], 1, "There is no site in"),
    "check_pack": (["missing.toml"], 1, "missing.toml"),
    "demo": ([], 0, "GM: http"),
    # Without options it would connect to port 8000: see test_doctor.py.
    "doctor": (["--help"], 0, "Check the settings"),
    "export": (["unknown", "export.zip"], 1, "No campaign has the id"),
    "import": (["missing.zip"], 1, "CommandError"),
    "odds": ([], 0, ""),
    "parse_sheet": (["sheet.md"], 0, "Harrek"),
    "prepare": ([], 0, ""),
    "read": ([], 0, ""),
    "reset_password": ([], 1, "The site has no owner yet"),
    "restore": (["missing.zip"], 1, "CommandError"),
    "seat_link": (["unknown"], 1, "No campaign has the id"),
    "create_token": (["unknown", "Greta"], 1, "No campaign has the id"),
    "serve": (["--port", "{used_port}"], 1, "Cannot listen on 127.0.0.1"),
}


@pytest.mark.parametrize("command_name", sorted(get_project_commands()))
def test_command_runs_when_data_directory_is_missing(command_name):
    arguments, expected_status, expected_output = EXPECTED_RESULTS[command_name]
    with TemporarySite() as site, socket.create_server(("127.0.0.1", 0)) as listener:
        (site.directory / "sheet.md").write_text("# Harrek\n")
        arguments = [text.format(used_port=listener.getsockname()[1]) for text in arguments]
        assert not site.data_dir.exists()
        result = subprocess.run(
            [*site.base_command, command_name, *arguments],
            env=site.environment,
            cwd=site.directory,
            input="",
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
        )
    assert "Traceback" not in result.stderr
    assert result.returncode == expected_status, result.stderr
    assert expected_output in result.stdout + result.stderr
