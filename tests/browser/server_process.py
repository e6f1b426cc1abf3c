"""Runs Daphne in a subprocess, on the same database as the tests."""

import os
import subprocess
import sys
import time

import httpx
from django.conf import settings

from tooling.harness.processes import find_free_port


class ServerProcess:
    def __init__(self):
        self.port = find_free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log_path = settings.DATA_DIR / "server.log"

    def start(self):
        command = [sys.executable, "-m", "tests.browser.server", "--port", str(self.port)]
        with self.log_path.open("a") as log:
            self.process = subprocess.Popen(
                command, env=os.environ | {"REGARD_RATE_SCALE": "1000"}, stdout=log, stderr=log
            )
        for _ in range(900):
            assert self.process.poll() is None, self.log_path.read_text()
            try:
                return httpx.get(f"{self.url}/healthz", trust_env=False).raise_for_status()
            except httpx.TransportError:
                time.sleep(0.1)
        raise TimeoutError(self.log_path.read_text())

    def stop(self):
        self.process.kill()
        self.process.wait()

    def preset_dice(self, *faces):
        (settings.DATA_DIR / "loaded-dice").write_text(" ".join(map(str, faces)))
