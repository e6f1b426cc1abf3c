"""WebSocket origin validation. Channels' own validator ignores the port."""

from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import urlsplit

from channels.security.websocket import WebsocketDenier
from django.conf import settings
from django.http.request import split_domain_port, validate_host

AsgiApplication = Callable[[dict[str, Any], Any, Any], Awaitable[None]]


def is_allowed_origin(origin: str, host: str) -> bool:
    """Accept PUBLIC_URL, and direct HTTP access to this server through another allowed `host`."""
    if origin == settings.PUBLIC_URL:
        return True
    domain, _port = split_domain_port(host)
    is_downgraded = host == urlsplit(settings.PUBLIC_URL).netloc
    is_allowed_host = validate_host(domain, settings.ALLOWED_HOSTS)
    return origin == f"http://{host}" and is_allowed_host and not is_downgraded


def _has_allowed_origin(scope: dict[str, Any]) -> bool:
    headers = dict(scope["headers"])
    origin = headers.get(b"origin", b"").decode("latin-1")
    return is_allowed_origin(origin, headers.get(b"host", b"").decode("latin-1"))


def require_allowed_origin(application: AsgiApplication) -> AsgiApplication:
    async def check_origin(scope: dict[str, Any], receive: Any, send: Any) -> None:
        handler = application if _has_allowed_origin(scope) else WebsocketDenier()
        await handler(scope, receive, send)

    return check_origin
