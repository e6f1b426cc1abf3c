"""`regard serve` in a subprocess, with a data directory that does not exist yet."""

import os
import re
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from tooling.harness.processes import find_free_port

MANAGE_COMMAND = [sys.executable, str(Path(__file__).parents[2] / "manage.py")]


def build_environment(data_dir, **overrides):
    excluded_names = ("DJANGO_SETTINGS_MODULE", "DATABASE_URL", "REDIS_URL")
    inherited = {name: value for name, value in os.environ.items() if name not in excluded_names}
    return inherited | {"REGARD_DATA_DIR": str(data_dir)} | overrides


def run_regard(data_dir, *arguments, **overrides):
    env = build_environment(data_dir, **overrides)
    return subprocess.run(
        [*MANAGE_COMMAND, *arguments], env=env, capture_output=True, text=True, timeout=120
    )


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    data_dir, port = tmp_path_factory.mktemp("site") / "new", find_free_port()
    env = build_environment(data_dir, REGARD_PORT=str(port))
    with subprocess.Popen(
        [*MANAGE_COMMAND, "serve"], env=env, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            link = next(line for line in server.stdout if "one-time link" in line).split()[-1]
            with httpx.Client(base_url=f"http://localhost:{port}", trust_env=False) as http:
                yield SimpleNamespace(data_dir=data_dir, port=port, link=link, http=http)
        finally:
            server.terminate()


def test_serve_first_start_serves_static_assets_and_owner_link(site):
    assert site.http.get("/healthz").status_code == 200
    page = site.http.get(site.link).text
    assert "Welcome to your site" in page
    for asset in re.findall(r'"(/static/[^"#]+)', page):
        assert "immutable" in site.http.get(asset).raise_for_status().headers["Cache-Control"]
    assert site.data_dir.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("content_type", "limit_mb"), [("text/plain", 4), ("multipart/form-data", 26)]
)
def test_server_rejects_oversized_content_length_before_body(site, content_type, limit_mb):
    request_head = f"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Type: {content_type}\r\n"
    with socket.create_connection(("127.0.0.1", site.port), timeout=30) as connection:
        connection.sendall(f"{request_head}Content-Length: {limit_mb * 2**20 + 1}\r\n\r\n".encode())
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_server_rejects_oversized_chunked_body(site):
    response = site.http.post("/", content=(b"x" * 2**16 for _ in range(80)))
    assert response.status_code == 413
    assert "The limit is 4 MB" in response.text


def test_server_accepts_upload_under_limit(site):
    response = site.http.post("/", files={"image": b"x" * 25 * 2**20})
    assert "That form was not accepted" in response.text


def test_serve_reports_port_in_use(site, tmp_path):
    result = run_regard(tmp_path, "serve", "--port", str(site.port))
    assert result.returncode == 1
    assert f"port {site.port}: Address already in use" in result.stderr


def test_serve_rejects_second_server_on_same_data_directory(site):
    result = run_regard(site.data_dir, "serve", "--port", str(find_free_port()))
    assert result.returncode == 1
    assert "set REDIS_URL" in result.stderr


def test_deployment_check_reports_no_warnings(tmp_path):
    arguments = ["check", "--deploy", "--fail-level", "WARNING"]
    result = run_regard(tmp_path, *arguments, REGARD_URL="https://regard.example.org")
    assert result.returncode == 0, result.stderr


def test_settings_strip_quotes_from_environment_variable(tmp_path):
    assert run_regard(f'"{tmp_path}"', "prepare").returncode == 0
    assert (tmp_path / "regard.sqlite3").exists()


def test_help_lists_project_commands_without_creating_data_directory(tmp_path):
    help_text = run_regard(tmp_path / "new", "--help").stdout
    assert "reset-password" in help_text
    assert "migrate" not in help_text
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("REGARD_URL", "example.org"),
        ("REGARD_URL", "https://a.example,b.example"),
        ("REGARD_PORT", "eighty"),
        ("REGARD_HOST", "127.0.0.1:8000"),
        ("REGARD_DATA_DIR", "~nobody-here/regard"),
        ("REGARD_DATABASE_URL", "postgresql://localhost/regard"),
        ("DATABASE_URL", "mysql://"),
        ("DATABASE_URL", "postgresql://regard:pass/word@localhost/regard"),
        ("REGARD_DATA_DIR", __file__),
        ("REGARD_DATADIR", "misspelt"),
        ("REGARD_SECRET_KEY", "short"),
    ],
)
def test_serve_exits_with_one_line_error_for_invalid_setting(tmp_path, name, value):
    result = run_regard(tmp_path, "serve", **{name: value})
    assert result.returncode == 1
    assert re.fullmatch(rf"regard: {name} must .*\.\n", result.stderr)
