"""Checks of settings that are valid but unsafe. An invalid one stops any command at its start."""

import os
import sys
from collections.abc import Iterator
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings

from regard_site.doctor.findings import Finding, Severity
from regard_site.health import is_redis_available

LOCAL_DOMAIN_SUFFIXES = (".local", ".lan", ".home.arpa", ".internal", ".localhost", ".ts.net")


def check_settings() -> Iterator[Finding]:
    problems = list(_list_problems())
    for message in problems:
        yield Finding(Severity.PROBLEM, message)
    if not problems:
        yield Finding(Severity.OK, f"The data is in {settings.DATA_DIR}.")


def _list_problems() -> Iterator[str]:
    data_dir = settings.DATA_DIR
    if not data_dir.is_dir():
        yield f"{data_dir} does not exist. Check REGARD_DATA_DIR, or run `regard serve` once."
    elif not os.access(data_dir, os.R_OK | os.W_OK | os.X_OK):
        yield f"This user cannot write to {data_dir}. Run this as the server's user."
    elif sys.platform != "win32" and data_dir.stat().st_mode & 0o007:
        yield f"Other users of this machine can open the data. Run `chmod o-rwx {data_dir}`."
    if settings.DEBUG:
        yield "REGARD_DEBUG is on, which shows secrets on error pages. Unset it."
    url_parts = urlsplit(settings.PUBLIC_URL)
    if url_parts.scheme == "http" and not _is_local_host(url_parts.hostname or ""):
        yield (
            f"{settings.PUBLIC_URL} sends passwords unencrypted. "
            "Put a TLS proxy or tunnel in front, and set REGARD_URL to its https address."
        )
    if settings.SECURE_PROXY_SSL_HEADER and not settings.PROXY_COUNT:
        yield "REGARD_PROXIES is 0 behind a proxy, so all visitors share one rate limit. Unset it."
    if settings.REDIS_URL and not is_redis_available():
        yield "The Redis server of REDIS_URL does not answer. Start it, or correct REDIS_URL."


def _is_local_host(hostname: str) -> bool:
    try:
        return not ip_address(hostname).is_global
    except ValueError:
        return "." not in hostname or hostname.endswith(LOCAL_DOMAIN_SUFFIXES)
