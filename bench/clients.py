"""Scripted WebSocket clients for a campaign's six seats, with latency measurement."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from itertools import cycle
from typing import Any, Self
from urllib.parse import urlencode

import httpx
from websockets.exceptions import WebSocketException

from bench.generator.campaign_factory import LANGUAGES
from tooling.harness.factories import SeatSession
from tooling.harness.live_client import Frame, LiveClient
from tooling.harness.processes import TIMEOUT_SECONDS

# The timeout that `static/js/live/connection.js` uses after a rejected connection.
CONNECT_TIMEOUT_SECONDS = 120
# Django accepts any token that equals the cookie.
CSRF_TOKEN = "a" * 32


class BenchmarkClient(LiveClient):
    """A client that loads no page and never reconnects."""

    def __init__(self, credentials: SeatSession, url: str, language: str) -> None:
        super().__init__(credentials, [url])
        self.language = language

    async def __aenter__(self) -> Self:
        """Connect once, and wait for the first frame."""
        connection = self.open_socket()
        connection.open_timeout = None
        async with asyncio.timeout(CONNECT_TIMEOUT_SECONDS):
            socket = await connection
            await socket.send(json.dumps({"say": "hello", "fields": urlencode(self._digests)}))
            self._handle_frame(json.loads(await socket.recv()))
        self.socket = socket
        self._start_task(self._read_socket())
        self._start_task(self._send_pings())
        return self

    def create_http_client(self) -> httpx.AsyncClient:
        """Return an HTTP client of the same seat that passes the CSRF check."""
        http = super().create_http_client()
        http.headers["Cookie"] += f"; csrftoken={CSRF_TOKEN}"
        http.headers["X-CSRFToken"] = CSRF_TOKEN
        return http

    async def set_view_params(self, **params: str) -> None:
        await self.send_text(json.dumps({"say": "view", "fields": urlencode(params)}))

    async def require_command_success(self, name: str, /, **fields: Any) -> str:
        """Run the command `name`, raise if it is rejected, and return the created uid."""
        return require_acceptance(name, await self.run_command(name, **fields))

    async def _read_socket(self) -> None:
        assert self.socket
        with suppress(WebSocketException):
            async with self.socket as socket:
                async for text in socket:
                    self._handle_frame(json.loads(text))
        self.socket = None


def require_acceptance(command_name: str, response: Frame) -> str:
    """Return the uid that the command created."""
    if "refused" in response:
        raise RuntimeError(f"{command_name} was rejected: {response['refused']}")
    return str(response.get("uid", ""))


@dataclass(frozen=True)
class LatencySample:
    """The time from sending a command until the last client receives its result."""

    duration_ms: float
    max_frame_bytes: int
    # The uid of the object that the command created.
    uid: str


class ClientGroup:
    def __init__(self, seat_credentials: Sequence[SeatSession], urls: Sequence[str]) -> None:
        """Distribute the clients over `urls`, round-robin."""
        url_cycle = cycle(urls)
        self.clients = [
            BenchmarkClient(credentials, next(url_cycle), language)
            for credentials, language in zip(seat_credentials, LANGUAGES, strict=True)
        ]
        self.gm, self.player = self.clients[:2]

    async def time_command(
        self, sender: BenchmarkClient, name: str, expected_text: str, /, **fields: Any
    ) -> LatencySample:
        return await self.time_delivery(
            sender.require_command_success(name, **fields), expected_text
        )

    async def time_delivery(self, command: Awaitable[str], expected_text: str) -> LatencySample:
        """Measure the time until every client has received a frame with `expected_text`."""
        arrivals = [_watch_for_frame(client, expected_text) for client in self.clients]
        start_time = time.perf_counter()
        uid = await command
        received = await asyncio.wait_for(asyncio.gather(*arrivals), TIMEOUT_SECONDS)
        payloads = (
            json.dumps(frame, ensure_ascii=False, separators=(",", ":")) for _, frame in received
        )
        end_time = max(arrival_time for arrival_time, _ in received)
        max_frame_bytes = max(len(payload.encode()) for payload in payloads)
        return LatencySample((end_time - start_time) * 1000, max_frame_bytes, uid)


def _watch_for_frame(
    client: BenchmarkClient, expected_text: str
) -> asyncio.Future[tuple[float, Frame]]:
    arrival: asyncio.Future[tuple[float, Frame]] = asyncio.Future()

    def handle_frame(frame: Frame) -> None:
        now = time.perf_counter()
        changes = frame.get("changes", ())
        if not arrival.done() and any(expected_text in change[-1] for change in changes):
            arrival.set_result((now, frame))

    client.on_frame = handle_frame
    return arrival


@asynccontextmanager
async def connect_clients(
    seat_credentials: Sequence[SeatSession], *urls: str
) -> AsyncIterator[ClientGroup]:
    group = ClientGroup(seat_credentials, urls)
    async with AsyncExitStack() as stack:
        for client in group.clients:
            await stack.enter_async_context(client)
        yield group
