import json
import os
import subprocess
import sys
from pathlib import Path

from tests.rulesets.roll_helpers import EXAMPLES

MANAGE_PY_PATH = Path(__file__).parents[2] / "manage.py"


def run_cli_command(command, text, working_directory):
    environment = os.environ | {"REGARD_DATA_DIR": str(working_directory / "data")}
    environment.pop("DJANGO_SETTINGS_MODULE", None)
    process = subprocess.run(
        [sys.executable, MANAGE_PY_PATH, command],
        input=text.encode(),
        capture_output=True,
        env=environment,
        cwd=working_directory,
    )
    assert not list(working_directory.iterdir())
    return process.returncode, [json.loads(line) for line in process.stdout.splitlines()]


def test_read_command_accepts_bom_and_crlf_input(tmp_path):
    text = "\ufeff" + "\r\n".join(json.dumps(example["roll"]) for example in EXAMPLES) + "\r\n\r\n"
    assert run_cli_command("read", text, tmp_path) == (
        0,
        [example["expect"] for example in EXAMPLES],
    )


def test_odds_command_reports_invalid_line_and_continues(tmp_path):
    lines = [{"sides": [[{"prism": "logic", "dice": dice}], []]} for dice in (41, 2)]
    status, (error_result, valid_result) = run_cli_command(
        "odds", "\n".join(map(json.dumps, lines)), tmp_path
    )
    assert (status, error_result) == (
        1,
        {"error": "A contribution holds from 0 to 40 dice, not 41."},
    )
    assert (valid_result["means"], valid_result["exact"]) == ([1, 0], True)
