"""Checks that the public URL reaches a server, by HTTP and by WebSocket."""

from collections.abc import Iterator
from urllib.parse import urlsplit

import httpx
from django.conf import settings
from django.core.management import CommandError
from django.urls import reverse
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect
from websockets.typing import Origin

from regard_site.doctor.findings import Finding, Severity
from regard_site.network import get_site_url

TIMEOUT_SECONDS = 10


def check_public_address() -> Iterator[Finding]:
    health_url = f"{settings.PUBLIC_URL}{reverse('healthz')}"
    _require_http(health_url)
    _require_websocket(health_url)
    yield Finding(Severity.OK, f"{get_site_url()} answers, and passes WebSockets.")


def _require_http(health_url: str) -> None:
    advice = "Start `regard serve`. If it is running, check REGARD_URL and the proxy or tunnel."
    try:
        response = httpx.get(
            health_url, timeout=TIMEOUT_SECONDS, verify=httpx.create_ssl_context(), trust_env=False
        )
    except httpx.HTTPError as error:
        raise CommandError(f"{health_url} does not answer: {error}. {advice}") from error
    if response.status_code != httpx.codes.OK or response.text.strip() != "ok":
        raise CommandError(
            f"{health_url} answers with status {response.status_code}, and not “ok”. {advice}"
        )


def _require_websocket(health_url: str) -> None:
    url_parts = urlsplit(health_url)
    origin = Origin(f"{url_parts.scheme}://{url_parts.netloc}")
    ssl_context = httpx.create_ssl_context() if url_parts.scheme == "https" else None
    try:
        with connect(
            health_url.replace("http", "ws", 1),
            origin=origin,
            ssl=ssl_context,
            proxy=None,
            open_timeout=TIMEOUT_SECONDS,
        ) as websocket:
            websocket.recv(TIMEOUT_SECONDS)
    except (OSError, WebSocketException) as error:
        raise CommandError(
            f"{get_site_url()} serves pages, but no WebSocket: {error}. Make the proxy pass "
            "the Upgrade, Connection and Origin headers, and give the server the same REGARD_URL."
        ) from error
