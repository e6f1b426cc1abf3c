"""Runs Daphne in the current process."""

import contextlib
import gc
import sys
from collections.abc import Callable
from typing import Any

# Must be first: importing it installs the Twisted reactor that later imports use.
from daphne.server import Server  # isort: skip
from daphne.endpoints import build_endpoint_description_strings
from django.core.management import CommandError
from twisted.internet import reactor as installed_reactor
from twisted.internet.defer import Deferred, DeferredList
from twisted.internet.task import deferLater

from campaigns.worker_pool import shut_down_workers
from regard_site.asgi import application
from regard_site.network import build_listen_error
from regard_site.server.backpressure import wait_until_writable
from regard_site.server.body_limits import SizeLimitedHTTPFactory
from regard_site.server.limit_checks import check_installed_limits, check_library_attributes
from regard_site.server.shutdown import handle_stop_signals, start_exit_watchdog
from regard_site.server.socket_limits import MAX_MESSAGE_BYTES, build_protocol_class

# All clients reconnect at once after a restart, and Twisted's default backlog is 50.
BACKLOG = 4096
# Matches the timeout that `static/js/live/connection.js` uses after a rejected connection.
HANDSHAKE_TIMEOUT_SECONDS = 120
MAX_OPEN_FILE_COUNT = 65536
CANCELLATION_TIMEOUT_SECONDS = 3

# Twisted replaces this module with the reactor object, which a type checker cannot see.
reactor: Any = installed_reactor


class ResourceLimitedServer(Server):  # type: ignore[misc]
    failure: Exception | None = None
    listening_port: Any = None

    def listen_success(self, port: Any) -> None:
        # Daphne has no setting for its request or socket class, and nothing has connected yet.
        port.factory = SizeLimitedHTTPFactory(self)
        port.factory.doStart()
        self.ws_factory.protocol = build_protocol_class(self.ws_factory)
        self.listening_port = port

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        if message["type"] == "http.response.body":
            await wait_until_writable(protocol, more_body=message.get("more_body", False))
        await super().handle_reply(protocol, message)

    def kill_all_applications(self) -> Any:
        """Bound Daphne's wait: a request that is running in a thread cannot be cancelled."""
        start_exit_watchdog()
        shut_down_workers()
        timeout: Deferred[None] = deferLater(reactor, CANCELLATION_TIMEOUT_SECONDS)
        return DeferredList([super().kill_all_applications(), timeout], fireOnOneCallback=True)

    def listen_error(self, failure: Any) -> None:
        self.failure = getattr(failure.value, "socketError", failure.value)
        self.stop()


def run_daphne(host: str, port: int, on_ready: Callable[[], None]) -> None:
    """Serve on `host` and `port` until interrupted."""

    def check_limits_and_announce() -> None:
        # Daphne calls this once its factories exist, and before the reactor accepts connections.
        check_installed_limits(server.listening_port, server.ws_factory)
        on_ready()

    check_library_attributes()
    raise_open_file_limit()
    [endpoint] = build_endpoint_description_strings(host=host, port=port)
    server = ResourceLimitedServer(
        application,
        [f"{endpoint}:backlog={BACKLOG}"],
        signal_handlers=False,
        ready_callable=check_limits_and_announce,
        websocket_max_message_size=MAX_MESSAGE_BYTES,
        websocket_max_frame_size=MAX_MESSAGE_BYTES,
        websocket_connect_timeout=HANDSHAKE_TIMEOUT_SECONDS,
        websocket_handshake_timeout=HANDSHAKE_TIMEOUT_SECONDS,
    )
    tune_interpreter()
    handle_stop_signals(lambda: reactor.callFromThread(server.stop))
    server.run()
    if isinstance(server.failure, OSError):
        raise build_listen_error(host, port, server.failure)
    if server.failure:
        # Twisted also passes an exception raised by `listen_success` to `listen_error`.
        raise CommandError(
            f"Cannot install the request body size and WebSocket limits: {server.failure!r}."
        ) from server.failure


def tune_interpreter() -> None:
    # After each system call, the event loop waits up to this interval to reacquire the GIL.
    sys.setswitchinterval(0.0005)
    # A full garbage collection pauses every thread while it scans all cached objects.
    gc.collect()
    gc.freeze()
    gc.set_threshold(10_000, 10, 40)


def raise_open_file_limit() -> None:
    """Raise RLIMIT_NOFILE: each socket uses a file descriptor, and the default is often 1,024."""
    if sys.platform != "win32":
        import resource

        soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
        target_limit = (
            MAX_OPEN_FILE_COUNT
            if hard_limit == resource.RLIM_INFINITY
            else min(MAX_OPEN_FILE_COUNT, hard_limit)
        )
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft_limit, target_limit), hard_limit))
