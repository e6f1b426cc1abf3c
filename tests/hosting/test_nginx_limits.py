"""`deploy/nginx.conf` with long headers, failing upstreams, IPv6 and many WebSockets."""

import re
import shlex
import socket
import subprocess
from contextlib import ExitStack, suppress
from http.client import HTTPSConnection
from ssl import SSLError
from threading import Thread
from types import SimpleNamespace

import httpx
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from tests.hosting.test_deploy import ROOT, build_nginx_process, create_certificate
from tooling.harness.processes import find_free_port
from tooling.harness.temporary_site import TemporarySite

# Debian's 768 connections allow 382.
SOCKET_COUNT = 400
HANDSHAKE_HEADERS = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
    "Sec-WebSocket-Version": "13",
}


@pytest.fixture
def start_nginx(tmp_path):
    """Return a function that starts nginx with `server` as both upstreams, and returns a client."""
    port, tls = find_free_port(), create_certificate(tmp_path)

    def start_nginx(server, edit_command=None):
        nginx = build_nginx_process(tmp_path, port, [server, server])
        if edit_command:
            subprocess.run([*edit_command, tmp_path / "nginx.conf"], check=True)
        exit_stack.enter_context(nginx)
        http = httpx.Client(base_url=f"https://127.0.0.1:{port}", verify=tls, trust_env=False)
        return SimpleNamespace(http=exit_stack.enter_context(http), port=port, tls=tls)

    with ExitStack() as exit_stack:
        yield start_nginx


@pytest.fixture
def mock_upstream():
    """Accepts WebSockets, answers `/healthz`, and sends headers that nginx rejects elsewhere."""

    def respond_to_http(connection, request):
        if "Upgrade" in request.headers:
            return None
        response = connection.respond(200, "ok")
        if request.path != "/healthz":
            response.headers["Location"] = "a" * 100_000
        return response

    def wait_for_close(connection):
        with suppress(ConnectionClosed):
            connection.recv()

    with serve(wait_for_close, "127.0.0.1", 0, process_request=respond_to_http) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield SimpleNamespace(port=server.socket.getsockname()[1])


def open_sockets(nginx, count):
    with ExitStack() as exit_stack:
        for _ in range(count):
            connection = HTTPSConnection("127.0.0.1", nginx.port, timeout=10, context=nginx.tls)
            exit_stack.callback(connection.close)
            connection.request("GET", "/c/abc/live/table", headers=HANDSHAKE_HEADERS)
            if (status := connection.getresponse().status) != 101:
                raise ConnectionError(f"The handshake's status is {status}.")


def test_nginx_passes_sign_in_redirect_for_longest_urls(start_nginx):
    with TemporarySite() as site:
        http = start_nginx(site.start_server()).http
        for query in ("é" * 400, "é" * 1300, "," * 5000):
            response = http.get(f"/c/abc/search/?q={query}")
            assert response.status_code == 302
            assert len(response.headers["Location"]) > 4000


def test_nginx_keeps_serving_after_failed_upstream_requests(start_nginx, mock_upstream):
    http = start_nginx(mock_upstream).http
    assert [http.get("/long-header").status_code for _ in range(3)] == [502] * 3
    assert http.get("/healthz").status_code == 200


def test_nginx_listens_on_ipv6(start_nginx, mock_upstream):
    nginx = start_nginx(mock_upstream)
    with socket.create_connection(("::1", nginx.port)) as connection:
        nginx.tls.wrap_socket(connection, server_hostname="127.0.0.1").close()


def test_nginx_accepts_many_sockets_after_documented_command(start_nginx, mock_upstream):
    manual = (ROOT / "docs/hosting/deploying.md").read_text()
    command = re.search(r"^    (sed .+) /etc/nginx/nginx.conf$", manual, re.M)[1]
    nginx = start_nginx(mock_upstream, shlex.split(command))

    open_sockets(nginx, SOCKET_COUNT)

    assert nginx.http.get("/healthz").status_code == 200


@pytest.mark.parametrize("connection_limit", [20, 21])
def test_nginx_logs_exhausted_worker_connections(
    start_nginx, mock_upstream, tmp_path, connection_limit
):
    """The limit's parity decides whether the client's or the upstream's connection fails."""
    nginx = start_nginx(mock_upstream, ["sed", "-i", f"s/ 768;/ {connection_limit};/"])

    with pytest.raises((ConnectionError, SSLError)):
        open_sockets(nginx, connection_limit)

    logs = "".join(log.read_text() for log in tmp_path.glob("*.log"))
    assert "worker_connections are not enough" in logs
