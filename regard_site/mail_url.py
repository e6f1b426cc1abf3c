"""Parses EMAIL_URL and REGARD_EMAIL_FROM. No error repeats the URL, which has a password."""

from email.utils import formataddr, parseaddr
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

# django-environ reads "smtps" as STARTTLS and other programs as implicit TLS, so it is rejected.
SCHEMES = ("smtp", "smtp+tls", "smtp+ssl")
# Applies to each of a message's SMTP commands.
SMTP_TIMEOUT_SECONDS = 10


def parse_email_url(url: str) -> dict[str, Any]:
    """Return the `OPTIONS` of Django's SMTP backend."""
    error = ImproperlyConfigured(
        "EMAIL_URL must look like smtp+tls://user:password@host:587, with smtp+ssl for implicit "
        "TLS or smtp for none. Percent-encode the user and the password."
    )
    if url.partition("://")[0] not in SCHEMES:
        raise error
    try:
        config = environ.Env.email_url_config(url)
    except ValueError:
        raise error from None
    if not config["EMAIL_HOST"] or config["EMAIL_FILE_PATH"]:
        raise error
    return {
        "host": config["EMAIL_HOST"],
        "port": config["EMAIL_PORT"],
        "username": config["EMAIL_HOST_USER"],
        "password": config["EMAIL_HOST_PASSWORD"],
        "use_tls": bool(config.get("EMAIL_USE_TLS")),
        "use_ssl": bool(config.get("EMAIL_USE_SSL")),
        "timeout": SMTP_TIMEOUT_SECONDS,
    }


def parse_sender(sender: str) -> str:
    """Return `sender` as a From header. Its display name defaults to "Regard"."""
    name, address = parseaddr(sender)
    if "@" not in address or not address.isascii():
        raise ImproperlyConfigured(
            "REGARD_EMAIL_FROM must be an address such as regard@example.org. "
            "EMAIL_URL requires it, unless its user is an address."
        )
    return formataddr((name or "Regard", address))
