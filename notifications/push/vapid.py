"""The key that identifies the site to push services (RFC 8292)."""

import time
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.http import urlsafe_base64_encode
lazy from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
lazy from py_vapid import Vapid

from notifications.models import VapidKey

# RFC 8292 allows 24 hours. Half of that tolerates a wrong clock.
TOKEN_LIFETIME_SECONDS = 12 * 3600
# Apple asks for at most one new token per hour.
TOKEN_REUSE_SECONDS = 3600


def get_or_create_private_key() -> str:
    """Return the key as PEM. Replacing it would invalidate every subscription."""
    # A callable, so that it runs only if the row is missing.
    defaults: dict[str, Any] = {"private_key_pem": _generate_key}
    key, _is_new = VapidKey.objects.get_or_create(pk=1, defaults=defaults)
    return key.private_key_pem


def get_public_key() -> str:
    """Return the `applicationServerKey` with which browsers subscribe."""
    public_key = Vapid.from_pem(get_or_create_private_key().encode()).public_key
    point = public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return urlsafe_base64_encode(point)


def build_authorization_header(audience_origin: str) -> str:
    period_start = int(time.time()) // TOKEN_REUSE_SECONDS * TOKEN_REUSE_SECONDS
    expires_at = period_start + TOKEN_LIFETIME_SECONDS
    return _sign_claims(get_or_create_private_key(), audience_origin, expires_at)


def _generate_key() -> str:
    vapid = Vapid()
    vapid.generate_keys()
    return str(vapid.private_pem().decode())


@lru_cache(maxsize=100)
def _sign_claims(private_key_pem: str, audience_origin: str, expires_at: int) -> str:
    vapid = Vapid.from_pem(private_key_pem.encode())
    # The library's check of `sub` rejects a port, and a host name without a dot.
    vapid.conf["no-strict"] = True
    # The contact must be a mailto: or https: URI.
    contact_url = f"https://{urlsplit(settings.PUBLIC_URL).netloc}"
    headers = vapid.sign({"aud": audience_origin, "sub": contact_url, "exp": expires_at})
    return str(headers["Authorization"])
