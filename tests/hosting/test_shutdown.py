"""SIGTERM stops the server and its workers within ten seconds."""

import asyncio
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from tooling.harness import factories
from tooling.harness.live_client import LiveClient
from tooling.harness.processes import wait_until
from tooling.harness.temporary_site import TemporarySite

STOP_TIMEOUT_SECONDS = 10


@pytest.fixture(scope="module")
def site():
    command = [sys.executable, "-m", "tests.hosting.hanging_server"]
    with TemporarySite(command, PYTHONPATH=str(Path(__file__).parents[2])) as site:
        yield site


def list_running_processes(session_id):
    result = subprocess.run(
        ["ps", "-s", str(session_id), "-o", "stat=,args="], capture_output=True, text=True
    )
    return [line for line in result.stdout.splitlines() if not line.startswith("Z")]


async def save_webhook(seat_session, server_url, webhook_url):
    """Saving a webhook queues a greeting."""
    async with LiveClient(seat_session, [server_url]) as client:
        await client.run_command("discord.save", address=webhook_url)


def assert_stops_in_time(server, send_signal):
    assert list_running_processes(server.process.pid)
    started_at = time.monotonic()
    send_signal(server.process.pid, signal.SIGTERM)
    server.process.wait(STOP_TIMEOUT_SECONDS)
    wait_until(lambda: not list_running_processes(server.process.pid), "the workers to stop")
    assert time.monotonic() - started_at < STOP_TIMEOUT_SECONDS


@pytest.mark.parametrize(
    ("send_signal", "hung_names", "expected_exit_code"),
    [
        (os.kill, ["job"], 0),
        (os.killpg, ["request", "command", "job"], 1),
    ],
)
def test_sigterm_stops_server_with_hung_work(site, send_signal, hung_names, expected_exit_code):
    server = site.start_server()
    with ExitStack() as connections:
        for name in hung_names:
            pid_path = site.directory / f"{name}.pid"
            pid_path.unlink(missing_ok=True)
            client = connections.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            client.sendall(f"GET /healthz?hang={name} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            wait_until(pid_path.exists, f"the {name} to hang")
        assert_stops_in_time(server, send_signal)
    assert server.process.returncode == expected_exit_code
    assert ("in hang_thread" in server.log_path.read_text()) == bool(expected_exit_code)


def test_sigterm_stops_server_with_hung_delivery():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
        with TemporarySite(REGARD_WEBHOOK_ORIGINS=origin) as site:
            [campaign] = site.run_in_django(factories.create_campaigns, 1)
            server = site.start_server()
            asyncio.run(save_webhook(campaign.gm, server.url, f"{origin}/api/webhooks/1/token"))
            listener.settimeout(60)
            with listener.accept()[0]:
                assert_stops_in_time(server, os.kill)
            assert server.process.returncode == 0
