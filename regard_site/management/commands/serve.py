import sys
from argparse import ArgumentParser
from contextlib import nullcontext
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connections

from accounts.actions import create_owner_link
from accounts.devices import delete_expired_devices
from exports import cleanup
from notifications.worker import start_notification_worker
from realtime import reconciler
from regard_site import database, static_files
from regard_site.backups.schedule import start_backup_thread
from regard_site.data_dir import lock_data_dir
from regard_site.health import is_redis_available
from regard_site.instance_lock import acquire_serve_lock
from regard_site.network import (
    WILDCARD_HOSTS,
    configure_public_url,
    get_site_url,
    save_public_url,
)
from regard_site.public_url import LOOPBACK_HOSTS
from regard_site.server.shutdown import handle_stop_signals
from regard_site.settings import environment
from regard_site.tunnel.sharing import build_sharing_lines, share_site


class Command(BaseCommand):
    help = "Prepare what the site needs, and serve it."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--host",
            default=environment.HOST,
            help="the address to listen on; 0.0.0.0 lets other machines in (default: %(default)s)",
        )
        parser.add_argument(
            "--port", type=int, default=environment.PORT, help="(default: %(default)s)"
        )
        parser.add_argument(
            "--share",
            action="store_true",
            help="get a temporary public address for remote friends, with cloudflared",
        )

    def handle(self, *, host: str, port: int, share: bool, **options: Any) -> None:
        # Until the reactor runs. Process 1 of a container ignores a signal that has no handler.
        handle_stop_signals(sys.exit)
        host = host.strip("[]")
        if not 1 <= port <= 65535:
            raise CommandError(f"--port must be from 1 to 65535, not {port}.")
        if not environment.CONFIGURED_URL:
            configure_public_url(host, port)
        if settings.REDIS_URL and not is_redis_available():
            raise CommandError("The Redis server of REDIS_URL does not answer.")
        with acquire_serve_lock(), share_site(host, port) if share else nullcontext():
            self.run_server(host, port)

    def run_server(self, host: str, port: int) -> None:
        call_command("prepare")
        with lock_data_dir():
            static_files.collect_static_files()
        call_command("clearsessions")
        delete_expired_devices()
        startup_lines = self.build_startup_lines(host)
        connections.close_all()
        # Imported late: the application indexes the collected static files when it loads.
        from regard_site.server.runner import run_daphne

        reconciler.start_reconciler()
        start_notification_worker()
        cleanup.start_cleanup_thread()
        start_backup_thread()
        run_daphne(host, port, on_ready=lambda: self.announce_startup(startup_lines))

    def build_startup_lines(self, host: str) -> list[str]:
        lines = [
            f"Regard Online is at {get_site_url()}",
            f"Its data is in {settings.DATA_DIR}",
        ]
        lines += build_sharing_lines() if settings.TUNNEL_HOST else build_network_hints(host)
        if link := create_owner_link():
            lines += ["", f"Create the owner's account with this one-time link: {link}"]
        return lines

    def announce_startup(self, startup_lines: list[str]) -> None:
        save_public_url()
        database.record_served_database()
        self.stdout.write("\n".join(startup_lines))
        self.stdout.flush()


def build_network_hints(host: str) -> list[str]:
    """Return hints about which machines can reach a server that listens on `host`."""
    url_parts = urlsplit(settings.PUBLIC_URL)
    if host in LOOPBACK_HOSTS and url_parts.scheme == "http":
        return [
            "Only this machine can reach it. For friends on your network, add --host 0.0.0.0.",
            "For friends elsewhere, add --share.",
        ]
    if host in WILDCARD_HOSTS and not environment.CONFIGURED_URL:
        return ["Links use that address. If friends reach you by another, set REGARD_URL to it."]
    return []
