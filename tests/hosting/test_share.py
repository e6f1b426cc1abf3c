"""`regard serve --share`, with a stand-in for cloudflared and nginx in place of Cloudflare."""

import json
import os
import re
import signal
import socket
import sys
from pathlib import Path

import httpx
import pytest
from websockets.sync.client import connect

from tests.hosting.test_deploy import build_nginx_process, create_certificate
from tooling.harness import factories
from tooling.harness.processes import find_free_port, wait_until
from tooling.harness.temporary_site import TemporarySite, WebServer

# Only ever sent as a header. No test resolves it.
TUNNEL_HOST = "four-random-words-here.trycloudflare.com"
TUNNEL_URL = f"https://{TUNNEL_HOST}"
CONNECTED_LOG = f"""\
2027-01-07T10:00:00Z INF Requesting new quick Tunnel on trycloudflare.com...
2027-01-07T10:00:01Z INF |  Your quick Tunnel has been created! Visit it at:  |
2027-01-07T10:00:01Z INF |  {TUNNEL_URL}  |
2027-01-07T10:00:02Z INF Registered tunnel connection connIndex=0 protocol=quic
2027-01-07T10:00:03Z ERR Request failed dest={TUNNEL_URL}/join/{"t" * 32}/"""
OFFLINE_LOG = 'failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel": EOF'
STAND_IN_SOURCE = """\
#!{python}
import json, os, pathlib, sys, time
record = {{"pid": os.getpid(), "arguments": sys.argv[1:], "variables": list(os.environ)}}
pathlib.Path(__file__).with_name("record.json").write_text(json.dumps(record))
print({log!r}, file=sys.stderr, flush=True)
time.sleep({duration})
"""


@pytest.fixture
def site(tmp_path):
    # PATH has only `tmp_path`, so a real cloudflared cannot start.
    with TemporarySite(PATH=str(tmp_path), TUNNEL_NAME="other") as site:
        yield site


def install_stand_in(directory, log=CONNECTED_LOG, duration=600):
    path = directory / "cloudflared"
    path.write_text(STAND_IN_SOURCE.format(python=sys.executable, log=log, duration=duration))
    path.chmod(0o755)


def read_record(directory):
    return json.loads((directory / "record.json").read_text())


def start_shared_server(site):
    port = find_free_port()
    command = [*site.base_command, "serve", "--share", "--port", port]
    log_path = site.directory / f"server-{port}.log"
    server = site.enter_context(WebServer(command, port, log_path, env=site.environment))
    wait_until(lambda: "Regard Online is at" in site.read_logs(), "the startup lines")
    return server


def is_running(pid):
    return Path("/proc", str(pid)).exists()


def test_share_serves_public_and_local_urls_until_tunnel_dies(site, tmp_path):
    install_stand_in(tmp_path)
    server = start_shared_server(site)
    record, output = read_record(tmp_path), site.read_logs()
    assert record["arguments"][-2:] == ["--url", server.url]
    assert "TUNNEL_NAME" not in record["variables"]
    assert f"is at {TUNNEL_URL}\n" in output
    assert "▀" in output
    [owner_path] = re.findall(rf"{server.url}(/sign-up/\S+)", output)
    [table] = site.run_in_django(factories.create_campaigns, 1)
    gm_path, gm_cookie = f"/c/{table.gm.campaign_uid}/", f"sessionid={table.gm.session_key}"
    port, tls = find_free_port(), create_certificate(tmp_path)

    with (
        build_nginx_process(tmp_path, port, [server, server]),
        httpx.Client(base_url=server.url, trust_env=False) as local,
        httpx.Client(
            base_url=f"https://127.0.0.1:{port}",
            headers={"Host": TUNNEL_HOST, "Origin": TUNNEL_URL, "Cf-Ray": "1"},
            verify=tls,
            trust_env=False,
        ) as remote,
    ):
        assert remote.get(owner_path).status_code == 404
        assert remote.get(owner_path, headers={"Host": "127.0.0.1"}).status_code == 404
        assert "Secure" not in local.get(owner_path).raise_for_status().headers["Set-Cookie"]
        csrf_field = {"csrfmiddlewaretoken": local.cookies["csrftoken"]}
        owner_fields = {"username": "olga", "password": "salt and lanterns"}
        assert local.post(owner_path, data=csrf_field | owner_fields).status_code == 302
        plain_http_headers = {"Host": TUNNEL_HOST, "X-Forwarded-Proto": "http"}
        redirect = local.get("/rules/", headers=plain_http_headers)
        assert redirect.headers["Location"] == f"{TUNNEL_URL}/rules/"

        token = local.cookies["csrftoken"]
        headers = {"Cookie": f"{gm_cookie}; csrftoken={token}", "X-CSRFToken": token}
        headers["Command-Id"] = "a" * 20
        dialog = local.post(f"{gm_path}do/invite.create", headers=headers).text
        join_path = re.search(rf"{TUNNEL_URL}(/join/[\w-]+/)", dialog)[1]
        csrf_field = {"csrfmiddlewaretoken": remote.get(join_path).cookies["csrftoken"]}
        joined = remote.post(join_path, data=csrf_field | {"name": "Ana"})
        assert joined.headers["Location"] == gm_path
        assert all("Secure" in cookie for cookie in joined.headers.get_list("Set-Cookie"))
        with connect(
            f"wss://{TUNNEL_HOST}{gm_path}live/table",
            sock=socket.create_connection(("127.0.0.1", port)),
            ssl=tls,
            server_hostname="127.0.0.1",
            origin=TUNNEL_URL,
            additional_headers={"Cookie": f"sessionid={joined.cookies['sessionid']}"},
        ) as websocket:
            websocket.send(json.dumps({"say": "hello"}))
            assert "Ana joined the table." in websocket.recv(timeout=60)
        seat_link = site.run_cli("seat-link", table.gm.campaign_uid, REGARD_PORT=str(server.port))
        assert f"{TUNNEL_URL}/seat/" in seat_link.stdout
        assert "The tunnel has stopped" not in local.get("/owner/").raise_for_status().text

        os.kill(record["pid"], signal.SIGKILL)

        wait_until(lambda: "cloudflared has stopped" in site.read_logs(), "the failure report")
        assert "/join/[token]/" in site.read_logs()
        assert "The tunnel has stopped" in local.get("/owner/").text
        assert (site.data_dir / "address").read_text() == server.url
    assert "Traceback" not in site.read_logs()


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGKILL])
def test_share_ends_tunnel_with_server(site, tmp_path, signal_number):
    install_stand_in(tmp_path)
    server = start_shared_server(site)
    pid = read_record(tmp_path)["pid"]
    assert is_running(pid)

    os.killpg(server.process.pid, signal_number)

    server.process.wait(60)
    wait_until(lambda: not is_running(pid), "the stand-in to exit")
    assert "cloudflared has stopped" not in site.read_logs()


def test_share_explains_why_it_cannot_start(site, tmp_path):
    def read_error(port=None, **settings):
        result = site.run_cli("serve", "--share", "--port", port or find_free_port(), **settings)
        assert result.returncode == 1
        assert "Traceback" not in result.stderr
        return result.stderr

    assert "brew install cloudflared" in read_error()
    install_stand_in(tmp_path, OFFLINE_LOG, duration=0)
    assert "REGARD_URL must be unset" in read_error(REGARD_URL="https://club.test")
    assert "REGARD_DEBUG must be off" in read_error(REGARD_DEBUG="on")
    with socket.create_server(("127.0.0.1", 0)) as other_program:
        assert "Address already in use" in read_error(other_program.getsockname()[1])
    assert not (tmp_path / "record.json").exists()
    assert OFFLINE_LOG in read_error()
