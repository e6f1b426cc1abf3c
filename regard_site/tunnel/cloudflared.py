"""Runs `cloudflared`, and reads the public URL from its log."""

import os
import re
import shutil
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable

from django.conf import settings
from django.core.management import CommandError

from regard_site.log_formatter import TOKEN_PATTERN
from regard_site.tunnel import supervisor

START_TIMEOUT_SECONDS = 60
REPORTED_LINE_COUNT = 5
# The URL is alone on a line of a box. An error message can contain https://api.trycloudflare.com.
_URL_PATTERN = re.compile(r"\|\s+(https://[a-z0-9-]+\.trycloudflare\.com)\s+\|")
# "Registered tunnel connection", or "Connection <id> registered" before 2023.
_CONNECTED_PATTERN = re.compile(r"\bINF\b.*\b[Rr]egistered\b")
# Other TUNNEL_ variables could select a named tunnel, rewrite the Host header or silence the log.
_INHERITED_VARIABLES = {"TUNNEL_TRANSPORT_PROTOCOL", "TUNNEL_EDGE_IP_VERSION"}

INSTALL_INSTRUCTIONS = """\
--share needs Cloudflare's free program `cloudflared`, which is not on PATH. Install it:
  macOS    brew install cloudflared
  Windows  winget install --id Cloudflare.cloudflared
  Linux    the .deb, .rpm or binary from https://github.com/cloudflare/cloudflared/releases
It needs no account. Then run this command again, in a new terminal."""


class QuickTunnel:
    """Publishes `local_url`. `on_failure` receives a report if an open tunnel ends."""

    def __init__(self, local_url: str, on_failure: Callable[[str], None]) -> None:
        self._on_failure = on_failure
        self._public_url = ""
        self._is_connected = False
        self._is_stopping = False
        self._log_lines: deque[str] = deque(maxlen=REPORTED_LINE_COUNT)
        self._start_finished = threading.Event()
        self._process = subprocess.Popen(
            [sys.executable, "-I", supervisor.__file__, *_build_command(local_url)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=_build_environment(),
            encoding="utf-8",
            errors="replace",
            # Ctrl-C must reach only the server, which then stops the tunnel.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def wait_for_public_url(self) -> str:
        """Return the URL once Cloudflare routes it here. Earlier, its DNS lookup would fail."""
        threading.Thread(target=self._read_log, name="tunnel", daemon=True).start()
        has_finished = self._start_finished.wait(START_TIMEOUT_SECONDS)
        if self._is_connected:
            return self._public_url
        cause = "exited" if has_finished else f"did not connect in {START_TIMEOUT_SECONDS} seconds"
        raise CommandError(
            f"cloudflared {cause}, so the site is not shared. It needs the internet, including "
            f"outbound port 7844. {self._format_log()}"
        )

    def stop(self) -> None:
        self._is_stopping = True
        assert self._process.stdin
        self._process.stdin.close()
        self._process.wait()

    def _read_log(self) -> None:
        """Read until the process exits: it would block on a full pipe."""
        assert self._process.stdout
        with self._process.stdout as log:
            for line in log:
                # cloudflared logs the URL of each request that fails.
                self._log_lines.append(TOKEN_PATTERN.sub("[token]", line.rstrip()))
                if not self._is_connected:
                    self._parse_startup_line(line)
        self._start_finished.set()
        if self._is_connected and not self._is_stopping:
            self._on_failure(self._format_log())

    def _parse_startup_line(self, line: str) -> None:
        if url_match := _URL_PATTERN.search(line):
            self._public_url = url_match[1]
        elif self._public_url and _CONNECTED_PATTERN.search(line):
            self._is_connected = True
            self._start_finished.set()

    def _format_log(self) -> str:
        return "\n  ".join(["Its last output:", *(self._log_lines.copy() or ["(none)"])])


def _build_command(local_url: str) -> list[str]:
    executable = shutil.which("cloudflared")
    if executable is None:
        raise CommandError(INSTALL_INSTRUCTIONS)
    # The ingress rules of a default configuration file would override `--url`.
    config_path = settings.DATA_DIR / "cloudflared.yml"
    config_path.write_text("no-autoupdate: true\n")
    return [executable, "tunnel", "--config", str(config_path), "--url", local_url]


def _build_environment() -> dict[str, str]:
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("TUNNEL_") or name in _INHERITED_VARIABLES
    }
