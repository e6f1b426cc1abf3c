"""Request body size limits. Daphne reads the whole body before any middleware can reject it."""

from typing import Any

from daphne.http_protocol import HTTPFactory, WebRequest
from django.conf import settings
from django.http import HttpRequest, parse_cookie
from django.utils import translation

from api.problems import convert_to_problem
from regard_site.views.errors import build_too_large_response

# A browser reads the response only after sending the body, so an immediate close shows as a reset.
LINGER_SECONDS = 20


class SizeLimitedRequest(WebRequest):  # type: ignore[misc]
    received_bytes = 0
    is_rejected = False

    def __init__(self, *args: Any) -> None:
        # Django parses forms; Twisted would parse them again, blocking the shared event loop.
        super().__init__(*args, parsePOSTFormSubmission=False)

    def gotLength(self, length: int | None) -> None:
        super().gotLength(length)
        is_upload = self.get_header_text("Content-Type").startswith("multipart/form-data")
        self.max_bytes = (
            settings.MAX_UPLOAD_BYTES if is_upload else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        )
        if length and length > self.max_bytes:
            self.reject_request()

    def handleContentChunk(self, data: bytes) -> None:
        self.received_bytes += len(data)
        if self.received_bytes > self.max_bytes and not self.is_rejected:
            self.reject_request()
        if not self.is_rejected:
            super().handleContentChunk(data)

    def requestReceived(self, *request_line: bytes) -> None:
        if self.is_rejected:
            self.transport.loseConnection()
        else:
            super().requestReceived(*request_line)

    def reject_request(self) -> None:
        """Respond with 413 immediately, and discard the rest of the body."""
        self.is_rejected = True
        with translation.override(self.get_language()):
            response = build_too_large_response(self.max_bytes)
        # Twisted has not set the path yet, and only the API takes a bearer token.
        if self.get_header_text("Authorization").lower().startswith("bearer "):
            response = convert_to_problem(response)
        response["Content-Length"], response["Connection"] = len(response.content), "close"
        self.transport.write(b"HTTP/1.1 413 Content Too Large\r\n" + response.serialize())
        self.channel.callLater(LINGER_SECONDS, self.transport.abortConnection)

    def get_language(self) -> str:
        request = HttpRequest()
        request.META["HTTP_ACCEPT_LANGUAGE"] = self.get_header_text("Accept-Language")
        request.COOKIES = parse_cookie(self.get_header_text("Cookie"))
        return translation.get_language_from_request(request)

    def get_header_text(self, name: str) -> str:
        value: bytes = self.getHeader(name.encode()) or b""
        return value.decode("latin-1")


class SizeLimitedHTTPFactory(HTTPFactory):  # type: ignore[misc]
    def buildProtocol(self, address: object) -> object:
        protocol = super().buildProtocol(address)
        protocol.requestFactory = SizeLimitedRequest
        return protocol
