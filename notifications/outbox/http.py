"""The HTTP client of the channels."""

import logging
import ssl
import time
from contextlib import suppress
from functools import cache
from typing import Any

import httpx
from django.utils.http import parse_http_date_safe

from notifications.outbox.channels import REQUEST_TIMEOUT_SECONDS

MAX_RETRY_DELAY_SECONDS = 24 * 3600

# At INFO level httpx logs each URL, and the URL of a webhook or a push subscription is a secret.
logging.getLogger("httpx").setLevel(logging.WARNING)


def post_request(url: httpx.URL | str, **request: Any) -> httpx.Response:
    """Follow no redirect, which could lead outside the origins that the channel allows."""
    return httpx.post(
        url,
        timeout=REQUEST_TIMEOUT_SECONDS,
        follow_redirects=False,
        verify=_get_ssl_context(),
        **request,
    )


def parse_delay_seconds(value: object) -> float:
    """Return 0 if `value` is not a number."""
    with suppress(ValueError):
        return min(max(0, float(str(value))), MAX_RETRY_DELAY_SECONDS)
    return 0


def parse_retry_after(response: httpx.Response) -> float:
    """Return the delay in the Retry-After header, which is in seconds or a date (RFC 9110)."""
    header = response.headers.get("Retry-After", "")
    timestamp = parse_http_date_safe(header)
    return parse_delay_seconds(header if timestamp is None else timestamp - time.time())


@cache
def _get_ssl_context() -> ssl.SSLContext:
    """Cached, because loading the CA certificates is slow."""
    return httpx.create_ssl_context()
