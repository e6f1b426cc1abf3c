"""Derives the public URL when REGARD_URL is not set."""

import socket
from ipaddress import IPv4Address, IPv4Network

import ifaddr
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError

from regard_site.data_dir import PUBLIC_URL_FILENAME
from regard_site.public_url import list_allowed_hosts, parse_origin

WILDCARD_HOSTS = ("0.0.0.0", "::")
# Home routers assign the first range; VPNs and containers usually use the other two.
PREFERRED_NETWORKS = [
    IPv4Network(network) for network in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")
]


def list_local_addresses() -> list[str]:
    """List this machine's IPv4 addresses, sorted by `PREFERRED_NETWORKS`."""
    addresses = {
        IPv4Address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4
    }
    usable = [
        address for address in addresses if not (address.is_loopback or address.is_link_local)
    ]
    usable.sort(
        key=lambda address: ([address not in network for network in PREFERRED_NETWORKS], address)
    )
    return [str(address) for address in usable]


def configure_public_url(host: str, port: int) -> None:
    """Set PUBLIC_URL, ALLOWED_HOSTS and CSRF_TRUSTED_ORIGINS from `host` and `port`."""
    hostnames = [host]
    if host in WILDCARD_HOSTS:
        hostname = socket.gethostname().lower()
        hostnames = [*list_local_addresses(), "127.0.0.1", hostname, f"{hostname}.local"]
    url_host = f"[{hostnames[0]}]" if ":" in hostnames[0] else hostnames[0]
    try:
        settings.PUBLIC_URL = parse_origin(f"http://{url_host}:{port}")
    except ImproperlyConfigured:
        message = f"REGARD_HOST must be a bare address, as must --host: 0.0.0.0, say, not {host!r}."
        raise ImproperlyConfigured(message) from None
    settings.ALLOWED_HOSTS = [*list_allowed_hosts(settings.PUBLIC_URL), *hostnames]
    settings.CSRF_TRUSTED_ORIGINS = [settings.PUBLIC_URL]


def get_site_url() -> str:
    return f"{settings.PUBLIC_URL}{settings.PATH_PREFIX}"


def save_public_url() -> None:
    """A command run without REGARD_URL has no PATH_PREFIX, so its PUBLIC_URL must include it."""
    (settings.DATA_DIR / PUBLIC_URL_FILENAME).write_text(get_site_url())


def build_listen_error(host: str, port: int, error: OSError) -> CommandError:
    return CommandError(
        f"Cannot listen on {host}, port {port}: {error.strerror}. "
        "Choose another with --host or --port."
    )
