"""Tests of the deployment files, as far as possible without a Docker engine."""

import asyncio
import re
import ssl
import subprocess
import sys
from pathlib import Path

from tooling.harness import factories
from tooling.harness.live_client import LiveClient
from tooling.harness.processes import ServerProcess, find_free_port
from tooling.harness.services import find_executable
from tooling.harness.temporary_site import TemporarySite

ROOT = Path(__file__).parents[2]


def read_with_replacements(name, replacements):
    text = (ROOT / name).read_text()
    for old, new in replacements.items():
        assert old in text
        text = text.replace(old, str(new))
    return text


def create_certificate(directory):
    openssl_arguments = (
        "req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem -subj /CN=test"
    )
    command = ["openssl", *openssl_arguments.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(command, cwd=directory, check=True, capture_output=True)
    return ssl.create_default_context(cafile=directory / "fullchain.pem")


def build_nginx_process(directory, port, servers):
    site_config = read_with_replacements(
        "deploy/nginx.conf",
        {
            "127.0.0.1:8001": f"127.0.0.1:{servers[0].port}",
            "127.0.0.1:8002": f"127.0.0.1:{servers[1].port}",
            "listen 80;": f"listen 127.0.0.1:{find_free_port()};",
            "listen [::]:80;": f"listen [::1]:{find_free_port()};",
            "listen [::]:443": f"listen [::1]:{port}",
            "listen 443": f"listen 127.0.0.1:{port}",
            "/etc/letsencrypt/live/regard.example.org": directory,
            "/var/log/nginx": directory,
        },
    )
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temp_path_config = "".join(f"{kind}_temp_path {directory}/{kind};" for kind in kinds)
    # Debian's default, in the layout of its main file.
    events_config = "events {\nworker_connections 768;\n}\n"
    main_config = f"daemon off; master_process off; pid {directory}/pid;\n{events_config}"
    (directory / "nginx.conf").write_text(
        f"{main_config} http {{ {temp_path_config}\n{site_config} }}"
    )
    command = [find_executable("nginx"), "-e", "stderr", "-c", directory / "nginx.conf"]
    return ServerProcess(command, port, directory / "nginx.log")


def test_nginx_proxies_two_processes_over_tls_and_fails_over(postgresql, redis, tmp_path):
    port, tls = find_free_port(), create_certificate(tmp_path)
    url = f"https://127.0.0.1:{port}"

    async def run_scenario(table, servers):
        async with (
            LiveClient(table.gm, [url], tls=tls) as gm,
            LiveClient(table.players[0], [url], tls=tls) as player,
        ):
            async with gm.create_http_client() as http:
                page = await http.get(gm.path)
                assert "max-age" in page.headers["Strict-Transport-Security"]
                assert "Secure" in page.headers["Set-Cookie"]
                style = re.search(r'href="(/static/[^"]+\.css)"', page.text)[1]
                assert (await http.get(style)).status_code == 200
                token = page.cookies["csrftoken"]
                headers = {"Cookie": f"{gm.headers['Cookie']}; csrftoken={token}", "Origin": url}
                headers |= {"X-CSRFToken": token, "Command-Id": "a" * 20}
                post = {"text": "By POST.", "scene": table.scene_uid}
                await http.post(f"{gm.path}do/post.write", data=post, headers=headers)
            await player.wait_until(lambda: player.has_text("By POST."))
            invite_response = await gm.run_command("invite.create", role="player", days=7)
            assert f"{url}/join/" in invite_response["dialog"]
            servers[0].kill()
            await gm.run_command("post.write", text="Still here.", scene=table.scene_uid)
            await player.wait_until(lambda: player.has_text("Still here."))
            assert player.render_slots() == await player.fetch_slots()

    with TemporarySite(
        DATABASE_URL=postgresql.create_database(), REDIS_URL=redis.url, REGARD_URL=url
    ) as site:
        servers = [site.start_server(), site.start_server()]
        with build_nginx_process(tmp_path, port, servers):
            asyncio.run(run_scenario(*site.run_in_django(factories.create_campaigns, 1), servers))
        assert "Traceback" not in site.read_logs()
    assert "/c/" not in "".join(log.read_text() for log in tmp_path.glob("*.log"))


def test_systemd_unit_passes_verification(tmp_path):
    unit = tmp_path / "regard@8001.service"
    unit.write_text(
        read_with_replacements("deploy/regard@.service", {"/opt/regard/bin/regard": sys.executable})
    )
    result = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert unit.name not in result.stderr


def test_systemd_unit_does_not_hide_python_in_home_directory():
    unit = (ROOT / "deploy/regard@.service").read_text()
    assert re.findall(r"^ProtectHome=(.+)", unit, re.M) == ["read-only"]
