"""A mock webhook server on the loopback interface, with scripted responses."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

WEBHOOK_TOKEN = "s3cret-token-of-the-channel-0123456789-abcd"


class WebhookRequestHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        mock = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        mock.requests.append((self.path, body))
        if "slow" in self.path:
            mock.release_event.wait(10)
        status, headers, response_body = mock.responses.pop(0) if mock.responses else (200, {}, {})
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        text = response_body if isinstance(response_body, str) else json.dumps(response_body)
        self.wfile.write(text.encode())

    def log_message(self, *args):
        pass


class MockDiscordServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), WebhookRequestHandler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.webhook_url = f"{self.origin}/api/webhooks/1/{WEBHOOK_TOKEN}"
        self.requests = []
        self.responses = []
        self.release_event = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def enqueue_response(self, status, headers=None, **response_body):
        self.responses.append((status, headers or {}, response_body))

    def enqueue_html_response(self, status):
        """Cloudflare, unlike Discord's API, answers in HTML."""
        self.responses.append((status, {}, "<html>Access denied</html>"))

    @property
    def pinged_ids(self):
        return [body["allowed_mentions"]["users"] for _, body in self.requests]

    @property
    def contents(self):
        return [body["content"] for _, body in self.requests]

    def wait_for_message(self, text):
        for _ in range(600):
            if matches := [content for content in self.contents if text in content]:
                return matches[0]
            time.sleep(0.1)
        raise TimeoutError(self.contents)

    def stop_server(self):
        self.release_event.set()
        self.shutdown()
        self.server_close()
