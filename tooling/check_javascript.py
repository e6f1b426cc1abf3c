"""Runs Biome and tsc on the JavaScript under the current directory: `make lint-javascript`.

The files of release 0.1.0 are exempt. Their only list is the negated paths in biome.json.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

BIN_DIRECTORY = Path(__file__).parents[1] / "node_modules" / ".bin"


def read_exempt_paths() -> set[str]:
    patterns = json.loads(Path("biome.json").read_text())["files"]["includes"]
    return {pattern.removeprefix("!") for pattern in patterns if pattern.startswith("!")}


def run_biome() -> bool:
    """Print the lint and format errors, and return whether there is none."""
    options = ["--error-on-warnings", "--no-errors-on-unmatched"]
    return subprocess.run([BIN_DIRECTORY / "biome", "ci", *options]).returncode == 0


def run_tsc() -> bool:
    """Print the type errors outside the exempt files, and return whether there is none."""
    options = ["--checkJs", "--noEmit", "--pretty", "false"]
    result = subprocess.run([BIN_DIRECTORY / "tsc", *options], capture_output=True, text=True)
    if result.stderr or (result.returncode and not result.stdout):
        sys.exit(f"tsc exited with status {result.returncode}.\n{result.stderr}")
    # tsc checks an imported file even if tsconfig.json excludes it, so its output is filtered.
    # A diagnostic starts with "path(line,column): ", and its other lines are indented.
    diagnostics = re.findall(r"^\S.*(?:\n .*)*", result.stdout, re.MULTILINE)
    exempt_prefixes = tuple(f"{path}(" for path in read_exempt_paths())
    errors = [text for text in diagnostics if not text.startswith(exempt_prefixes)]
    print(*errors, f"tsc found {len(errors)} error(s).", sep="\n")
    return not errors


if __name__ == "__main__":
    sys.exit(0 if all([run_biome(), run_tsc()]) else 1)
