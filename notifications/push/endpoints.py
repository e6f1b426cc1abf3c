"""The push services that the site posts to. A browser chooses the URL, so it is untrusted."""

import re

import httpx
from django.conf import settings

_KNOWN_ORIGIN_PATTERN = re.compile(
    r"""https://(
        fcm\.googleapis\.com
        | jmt17\.google\.com  # Chromium builds outside Chrome's stable channel.
        | updates\.push\.services\.mozilla\.com
        | [a-z0-9-]+\.push\.apple\.com
        | [a-z0-9-]+\.notify\.windows\.com
    )""",
    re.VERBOSE,
)


def find_allowed_origin(endpoint: str) -> str | None:
    """Return the origin of `endpoint` if it is allowed. httpx parses it, as it does to send."""
    try:
        url = httpx.URL(endpoint)
    except httpx.InvalidURL, UnicodeError:
        return None
    origin = f"{url.scheme}://{url.netloc.decode()}"
    is_allowed = _KNOWN_ORIGIN_PATTERN.fullmatch(origin) or origin in settings.PUSH_ORIGINS
    # httpx would send the credentials of a URL in place of the VAPID header.
    return origin if is_allowed and not url.userinfo else None
