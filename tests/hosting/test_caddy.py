"""Runs `deploy/Caddyfile` on loopback, with Caddy's internal certificate authority."""

import asyncio
import ssl

import httpx

from tests.hosting.test_deploy import read_with_replacements
from tooling.harness import factories
from tooling.harness.live_client import LiveClient
from tooling.harness.processes import ServerProcess, find_free_port, wait_until
from tooling.harness.services import find_executable
from tooling.harness.temporary_site import TemporarySite

# No admin endpoint, no ACME, no port 80, and no change to the system's trust store.
TEST_OPTIONS = "admin off\nlocal_certs\nskip_install_trust\nauto_https disable_redirects\n"


def build_caddy_process(directory, port, server):
    replacements = {
        "\tlog {": f"{TEST_OPTIONS}log {{",
        "regard.example.org {": f"https://127.0.0.1:{port} {{\nbind 127.0.0.1",
        "127.0.0.1:8000": f"127.0.0.1:{server.port}",
    }
    config_path = directory / "Caddyfile"
    config_path.write_text(read_with_replacements("deploy/Caddyfile", replacements))
    command = [find_executable("caddy"), "run", "--config", config_path]
    environment = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(directory))
    return ServerProcess(command, port, directory / "caddy.log", env=environment)


def test_caddy_proxies_pages_and_websockets_and_logs_no_path(tmp_path):
    port = find_free_port()
    url = f"https://127.0.0.1:{port}"

    async def run_scenario(table, tls):
        async with (
            LiveClient(table.gm, [url], tls=tls) as gm,
            LiveClient(table.players[0], [url], tls=tls) as player,
            gm.create_http_client() as http,
        ):
            assert "max-age" in (await http.get(gm.path)).headers["Strict-Transport-Security"]
            await gm.run_command("post.write", text="Through Caddy.", scene=table.scene_uid)
            await player.wait_until(lambda: player.has_text("Through Caddy."))
            assert f"{url}/join/" in (await gm.run_command("invite.create"))["dialog"]

    with TemporarySite(REGARD_URL=url) as site:
        server = site.start_server()
        [table] = site.run_in_django(factories.create_campaigns, 1)
        caddy = site.enter_context(build_caddy_process(tmp_path, port, server))
        wait_until(lambda: "certificate obtained" in caddy.log_path.read_text(), "a certificate")
        tls = ssl.create_default_context(cafile=tmp_path / "caddy/pki/authorities/local/root.crt")
        asyncio.run(run_scenario(table, tls))
        server.kill()
        assert httpx.get(f"{url}/join/token/", verify=tls, trust_env=False).status_code == 502
    assert "/join/" not in caddy.log_path.read_text()
