"""`regard doctor` against real servers."""

import http.server
import threading

import pytest

from tooling.harness.processes import find_free_port
from tooling.harness.temporary_site import TemporarySite


class HttpOnlyHandler(http.server.BaseHTTPRequestHandler):
    """Responds like a proxy that drops the Upgrade header."""

    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Length", "3")
        self.end_headers()
        self.wfile.write(b"ok\n")


@pytest.fixture
def http_only_url():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), HttpOnlyHandler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def read_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def test_doctor_reports_missing_site_without_creating_it():
    with TemporarySite(REGARD_PORT=str(find_free_port())) as site:
        result = site.run_cli("doctor")
        assert (result.returncode, result.stderr) == (1, "CommandError: Problems to fix: 3.\n")
        assert "Check REGARD_DATA_DIR" in result.stdout
        assert not site.data_dir.exists()


def test_doctor_passes_running_site_and_reports_its_faults(http_only_url):
    with TemporarySite() as site:
        server = site.start_server()
        result = site.run_cli("doctor")
        assert result.returncode == 0, result.stdout
        assert "passes WebSockets" in result.stdout
        server.stop()

        result = site.run_cli("doctor", REGARD_URL=http_only_url)
        assert result.returncode == 1
        assert "serves pages, but no WebSocket" in result.stdout

        files = read_files(site.data_dir)
        assert "Start `regard serve`" in site.run_cli("doctor").stdout
        assert read_files(site.data_dir) == files

        (site.data_dir / "restore.json").touch()
        assert "or was interrupted" in site.run_cli("doctor").stdout
        (site.data_dir / "restore.json").unlink()

        with (site.data_dir / "regard.sqlite3").open("rb+") as file:
            file.seek(5 * 4096)
            file.write(b"damaged" * 10_000)
        assert "`regard restore` a backup" in site.run_cli("doctor").stdout
