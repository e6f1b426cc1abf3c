"""Reads and validates environment variables. See docs/hosting/running-a-site.md."""

import difflib
import math
import re
from pathlib import Path

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

from regard_site.data_dir import read_last_public_url
from regard_site.public_url import parse_site_url

env = environ.Env()
# The name of every environment variable that the settings have read.
known_variable_names: set[str] = set()


def read_string(name: str) -> str:
    """Read the variable `name`, or "" if unset. Strips quotes, which some env file parsers keep."""
    known_variable_names.add(name)
    return re.sub(r"""^(["'])(.*)\1$""", r"\2", env.ENVIRON.get(name, "").strip())


def read_integer(name: str, default: int, *, minimum: int = 0, maximum: float = math.inf) -> int:
    value = read_string(name) or str(default)
    if not value.isdecimal() or not minimum <= int(value) <= maximum:
        bounds = f"from {minimum} to {maximum}" if maximum < math.inf else f"of {minimum} or more"
        raise ImproperlyConfigured(f"{name} must be a whole number {bounds}, not {value!r}.")
    return int(value)


def read_boolean(name: str) -> bool:
    value = read_string(name).lower()
    if value not in ("", "0", "off", "false", "no", "1", "on", "true", "yes"):
        raise ImproperlyConfigured(f"{name} must be on or off, not {value!r}.")
    return value in ("1", "on", "true", "yes")


def reject_misspelled_variables() -> None:
    """Reject near matches of known names: a misspelled REGARD_DATA_DIR starts an empty site."""
    for name in env.ENVIRON:
        if not name.startswith("REGARD_") or name in known_variable_names:
            continue
        if intended_name := _find_intended_name(name):
            raise ImproperlyConfigured(f"{name} must be spelt {intended_name}, or be unset.")


def _find_intended_name(name: str) -> str | None:
    unprefixed_name = name.removeprefix("REGARD_")
    if unprefixed_name in known_variable_names:
        return unprefixed_name
    close_matches = difflib.get_close_matches(name, known_variable_names, n=1, cutoff=0.87)
    return close_matches[0] if close_matches else None


DEBUG: bool = read_boolean("REGARD_DEBUG")
_data_dir = read_string("REGARD_DATA_DIR") or platformdirs.user_data_dir("regard", appauthor=False)
try:
    DATA_DIR: Path = Path(_data_dir).expanduser().absolute()
except RuntimeError:
    raise ImproperlyConfigured("REGARD_DATA_DIR must be in a home that exists.") from None
HOST = read_string("REGARD_HOST") or "127.0.0.1"
PORT = read_integer("REGARD_PORT", 8000, minimum=1, maximum=65535)
_site_url = read_string("REGARD_URL")
_site_url_parts = parse_site_url(_site_url) if _site_url else ("", "")
CONFIGURED_URL: str = _site_url_parts[0]
PATH_PREFIX: str = _site_url_parts[1]
DATABASE_URL: str = read_string("DATABASE_URL")
REDIS_URL: str = read_string("REDIS_URL")


def get_default_url() -> str:
    """Return the last served URL, unless REGARD_PORT specifies a different port."""
    last_url = read_last_public_url(DATA_DIR)
    # The port of an https URL is that of a proxy or tunnel.
    is_other_port = last_url.startswith("http:") and not re.search(f":{PORT}(/|$)", last_url)
    has_port_changed = read_string("REGARD_PORT") and is_other_port
    return last_url if last_url and not has_port_changed else f"http://127.0.0.1:{PORT}"
