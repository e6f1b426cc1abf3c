"""A loopback stand-in for Discord and for a push service, which accepts every request."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class NotificationServer(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _RequestHandler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.request_paths: list[str] = []

    @property
    def site_settings(self) -> dict[str, str]:
        return {"REGARD_WEBHOOK_ORIGINS": self.origin, "REGARD_PUSH_ORIGINS": self.origin}


class _RequestHandler(BaseHTTPRequestHandler):
    server: NotificationServer

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.request_paths.append(self.path)
        self.send_response_only(204)
        self.end_headers()


@contextmanager
def run_notification_server() -> Iterator[NotificationServer]:
    with NotificationServer() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
