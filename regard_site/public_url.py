"""The site's public URL, and the allowed hosts and origins derived from it."""

import re
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

DEFAULT_PORTS = {"http": 80, "https": 443}
LOOPBACK_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
# These characters need no escaping in a URL, a route or a cookie name. No segment is "." or "..".
_PATH_PREFIX_PATTERN = re.compile(r"(/[\w~-][\w.~-]*)*", re.ASCII)


def parse_site_url(url: str) -> tuple[str, str]:
    """Split REGARD_URL into its origin and its path prefix, which has no trailing slash."""
    try:
        parts = urlsplit(url)
        origin = parse_origin(parts._replace(path="").geturl())
    except ValueError, ImproperlyConfigured:
        raise ImproperlyConfigured(
            "REGARD_URL must be an address such as http://192.168.1.20:8000, "
            f"https://regard.example.org or https://example.org/regard/, not {url!r}."
        ) from None
    path_prefix = parts.path.rstrip("/")
    if not _PATH_PREFIX_PATTERN.fullmatch(path_prefix):
        raise ImproperlyConfigured(
            "REGARD_URL must have a path of ASCII letters, digits and - _ . ~ between single "
            f"slashes, not {parts.path!r}."
        )
    return origin, path_prefix


def parse_origin(url: str, setting_name: str = "REGARD_URL") -> str:
    """Normalize `url` to the form that a browser sends in an Origin header."""
    try:
        parts = urlsplit(url)
        port = parts.port
        host = (parts.hostname or "").encode("idna").decode()
    except ValueError as error:
        raise build_invalid_url_error(url, setting_name) from error
    extra_parts = parts.path.strip("/") or parts.query or parts.fragment or parts.username
    if parts.scheme not in DEFAULT_PORTS or not re.fullmatch(r"[\w.:-]+", host) or extra_parts:
        raise build_invalid_url_error(url, setting_name)
    origin = f"{parts.scheme}://[{host}]" if ":" in host else f"{parts.scheme}://{host}"
    return origin if port in (None, DEFAULT_PORTS[parts.scheme]) else f"{origin}:{port}"


def build_invalid_url_error(url: str, setting_name: str) -> ImproperlyConfigured:
    return ImproperlyConfigured(
        f"{setting_name} must be an address with no path, such as http://192.168.1.20:8000 "
        f"or https://regard.example.org, not {url!r}."
    )


def list_allowed_hosts(public_url: str) -> list[str]:
    """List the host of `public_url`, and loopback for health checks and Host-rewriting tunnels."""
    host = urlsplit(public_url).hostname or ""
    return [f"[{host}]" if ":" in host else host, *LOOPBACK_HOSTS]
