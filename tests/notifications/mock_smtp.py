"""A mock SMTP server on the loopback interface, with scripted replies."""

import email
import email.policy
import re
import warnings

from tooling.harness.processes import find_free_port

# aiosmtpd imports the deprecated `typing.ByteString`.
with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
    from aiosmtpd.controller import Controller
    from aiosmtpd.smtp import AuthResult


class MockSmtpServer:
    """`options` go to aiosmtpd's `Controller`."""

    def __init__(self, **options):
        self.envelopes = []
        self.recipient_replies = []
        self.port = find_free_port()
        self.url = f"smtp://127.0.0.1:{self.port}"
        self._controller = Controller(
            self, "127.0.0.1", self.port, server_hostname="localhost", **options
        )
        self._controller.start()

    async def handle_RCPT(self, _server, _session, envelope, address, _options):
        if self.recipient_replies:
            return self.recipient_replies.pop(0)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, _server, _session, envelope):
        self.envelopes.append(envelope)
        return "250 OK"

    @property
    def messages(self):
        return [
            email.message_from_bytes(envelope.content, policy=email.policy.default)
            for envelope in self.envelopes
        ]

    def stop_server(self):
        if self._controller.server:
            self._controller.stop()


def build_authenticator(username, password):
    def check_credentials(_server, _session, _envelope, _mechanism, credentials):
        is_valid = tuple(credentials) == (username.encode(), password.encode())
        return AuthResult(success=is_valid, handled=False)

    return check_credentials


def list_link_paths(message):
    return re.findall(r"^https?://[^/]+(\S+)", message.get_content(), re.MULTILINE)
