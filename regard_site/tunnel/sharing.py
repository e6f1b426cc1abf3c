"""Makes a tunnel's URL the site's public URL, while the local URL keeps working."""

import io
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management import CommandError

from regard_site.network import build_listen_error, save_public_url
from regard_site.settings import environment
from regard_site.tunnel.cloudflared import QuickTunnel

LOOPBACK_BY_WILDCARD = {"0.0.0.0": "127.0.0.1", "::": "::1"}


@contextmanager
def share_site(host: str, port: int) -> Iterator[None]:
    """Open a tunnel to `host` and `port` for the duration of the block."""
    _require_shareable_settings()
    _require_free_port(host, port)
    settings.LOCAL_URL = settings.PUBLIC_URL
    target_host = LOOPBACK_BY_WILDCARD.get(host, host)
    url_host = f"[{target_host}]" if ":" in target_host else target_host
    tunnel = QuickTunnel(f"http://{url_host}:{port}", _report_failure)
    try:
        _use_tunnel_url(tunnel.wait_for_public_url())
        yield
    finally:
        tunnel.stop()
        _use_local_url()


def has_tunnel_stopped() -> bool:
    return bool(settings.PUBLIC_URL == settings.LOCAL_URL)


def build_sharing_lines() -> list[str]:
    return [
        f"On this machine, use {settings.LOCAL_URL}",
        "",
        _render_terminal_qr_code(settings.PUBLIC_URL),
        "Friends need an invitation from your campaign's People page. The address changes at each",
        "start, so send a new invitation each time: returning guests use it to ask for their seat.",
    ]


def _require_shareable_settings() -> None:
    if environment.CONFIGURED_URL:
        raise CommandError("--share gets its own address, so REGARD_URL must be unset.")
    if settings.DEBUG:
        raise CommandError("--share would publish the debug pages, so REGARD_DEBUG must be off.")


def _require_free_port(host: str, port: int) -> None:
    """The tunnel opens before the server listens, and must not publish another program."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        raise build_listen_error(host, port, error) from error


def _use_tunnel_url(url: str) -> None:
    settings.PUBLIC_URL = url
    settings.TUNNEL_HOST = urlsplit(url).netloc
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, settings.TUNNEL_HOST]
    settings.CSRF_TRUSTED_ORIGINS = [*settings.CSRF_TRUSTED_ORIGINS, url]
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    # Cloudflare appends the client's address to X-Forwarded-For, and cloudflared adds no hop.
    settings.PROXY_COUNT = 1


def _use_local_url() -> None:
    settings.PUBLIC_URL = settings.LOCAL_URL
    save_public_url()


def _report_failure(log: str) -> None:
    _use_local_url()
    print(
        f"\a\ncloudflared has stopped, so remote players are disconnected. {log}\n"
        f"The site is still at {settings.LOCAL_URL}. To share it at a new address, "
        "press Ctrl-C and start it again.",
        file=sys.stderr,
        flush=True,
    )


def _render_terminal_qr_code(url: str) -> str:
    import segno

    output = io.StringIO()
    segno.make_qr(url).terminal(output, compact=True, border=2)
    if not sys.stdout.isatty():
        return output.getvalue()
    # The characters draw the light modules, so a light theme would invert the code.
    return "".join(f"\x1b[97;40m{line}\x1b[0m\n" for line in output.getvalue().splitlines())
