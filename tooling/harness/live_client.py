"""A Python implementation of `static/js/live/connection.js` and `outbox.js`, without polling."""

import asyncio
import contextlib
import html
import itertools
import json
import re
import secrets
import ssl
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import parse_qsl, urlencode

import httpx
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from tooling.harness.dom_patching import apply_changes, get_element, parse_html
from tooling.harness.factories import SeatSession
from tooling.harness.processes import TIMEOUT_SECONDS

Frame = dict[str, Any]

PING_INTERVAL_SECONDS = 10
RECONNECT_DELAY_SECONDS = 0.2
RETRY_DELAY_SECONDS = 0.5
SLOT_IDS = ("bar", "menu", "notices", "page")

_BUTTON_PATTERN = re.compile(r'data-do="([\w.]+)\?([^"]*)"')


@dataclass
class SentCommand:
    name: str
    fields: dict[str, Any]
    id: str = field(default_factory=lambda: secrets.token_hex(14))
    response: asyncio.Future[Frame] = field(default_factory=asyncio.Future)
    send_count: int = 0


class LiveClient:
    """Use as `async with LiveClient(seat_session, urls) as client`.

    On disconnect, it tries the next URL.
    """

    def __init__(
        self, seat_session: SeatSession, urls: Sequence[str], *, tls: ssl.SSLContext | None = None
    ) -> None:
        self.seat_session = seat_session
        self.urls = urls
        self.tls = tls
        self.page = "table"
        self.page_params: dict[str, str] = {}
        self.url = urls[0]
        self.headers = {"Cookie": f"sessionid={seat_session.session_key}"}
        self.socket: ClientConnection | None = None
        self.connection_count = 0
        self.sent_commands: list[SentCommand] = []
        self.retry_messages: list[str] = []
        self.online_seat_uids: list[str] = []
        # Changes are accumulated and applied on demand, to keep each client cheap.
        self.changes: list[list[str]] = []
        self.on_frame: Callable[[Frame], None] = lambda frame: None
        self._pending_commands: dict[str, SentCommand] = {}
        self._digests: dict[str, str] = {}
        self._state_changed = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []

    async def __aenter__(self) -> Self:
        async with self.create_http_client() as http:
            page_html = (await http.get(self.path)).raise_for_status().text
        self.language = re.findall(r'<html lang="([\w-]+)"', page_html)[0]
        self._start_task(self._maintain_connection())
        self._start_task(self._send_pings())
        await self.wait_until(lambda: self.socket)
        return self

    async def __aexit__(self, *_exc_info: object) -> None:
        for task in self._tasks:
            task.cancel()
            with contextlib.suppress(asyncio.CancelledError):
                await task

    @property
    def path(self) -> str:
        return f"/c/{self.seat_session.campaign_uid}/"

    def create_http_client(self) -> httpx.AsyncClient:
        # Without TLS `verify` is unused, but its default would load every CA certificate.
        return httpx.AsyncClient(
            base_url=self.url,
            headers=self.headers,
            verify=self.tls or False,
            trust_env=False,
            timeout=TIMEOUT_SECONDS,
        )

    async def run_command(self, name: str, /, **fields: Any) -> Frame:
        """Send a command, retrying until it gets a response, and return the response."""
        command = SentCommand(name, fields)
        self.sent_commands.append(command)
        self._pending_commands[command.id] = command
        await self._send_command(command)
        return await asyncio.wait_for(command.response, TIMEOUT_SECONDS)

    async def wait_until(self, condition: Callable[[], object]) -> None:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            while not condition():
                self._state_changed.clear()
                await self._state_changed.wait()

    def has_text(self, text: str) -> bool:
        return any(text in change[-1] for change in reversed(self.changes))

    def get_button_fields(self, command: str) -> dict[str, str]:
        """Return the fields of the most recently rendered button for `command`."""
        for change in reversed(self.changes):
            for name, query in reversed(_BUTTON_PATTERN.findall(change[-1])):
                if name == command:
                    return dict(parse_qsl(html.unescape(query)))
        return {}

    def render_slots(self) -> list[str]:
        page = parse_html("".join(f'<div id="{slot_id}"></div>' for slot_id in SLOT_IDS))
        apply_changes(page, self.changes)
        return [get_element(page, slot_id).decode_contents() for slot_id in SLOT_IDS]

    async def fetch_slots(self) -> list[str]:
        async with self.create_http_client() as http:
            page = parse_html((await http.get(self.path)).raise_for_status().text)
        return [get_element(page, slot_id).decode_contents() for slot_id in SLOT_IDS]

    def open_socket(self) -> connect:
        query = urlencode({"language": self.language, **self.page_params})
        socket_origin = f"ws{self.url.removeprefix('http')}"
        return connect(
            f"{socket_origin}{self.path}live/{self.page}?{query}",
            additional_headers=self.headers | {"Origin": self.url},
            ssl=self.tls,
            proxy=None,
            ping_interval=None,
            max_size=None,
            close_timeout=1,
        )

    def _start_task(self, coroutine: Coroutine[Any, Any, None]) -> None:
        self._tasks.append(asyncio.create_task(coroutine))

    async def _maintain_connection(self) -> None:
        for url in itertools.cycle(self.urls):
            self.url = url
            with contextlib.suppress(OSError, WebSocketException):
                async with self.open_socket() as socket:
                    await self._receive_frames(socket)
            self.socket = None
            self._state_changed.set()
            await asyncio.sleep(RECONNECT_DELAY_SECONDS)

    async def _receive_frames(self, socket: ClientConnection) -> None:
        await socket.send(json.dumps({"say": "hello", "fields": urlencode(self._digests)}))
        self._handle_frame(json.loads(await asyncio.wait_for(socket.recv(), PING_INTERVAL_SECONDS)))
        self.socket = socket
        self.connection_count += 1
        for command in list(self._pending_commands.values()):
            await self._send_command(command)
        async for text in socket:
            self._handle_frame(json.loads(text))

    def _handle_frame(self, frame: Frame) -> None:
        if "changes" in frame:
            self._digests = frame.get("digests", {})
            self.changes += frame["changes"]
        self.online_seat_uids = frame.get("here", self.online_seat_uids)
        if (response := frame.get("answer")) and response["id"] in self._pending_commands:
            self._handle_response(response)
        self.on_frame(frame)
        self._state_changed.set()

    def _handle_response(self, response: Frame) -> None:
        command = self._pending_commands[response["id"]]
        if "retry" in response:
            self.retry_messages.append(response["retry"])
            self._start_task(self._retry_command(command))
            return
        del self._pending_commands[command.id]
        if not command.response.done():
            command.response.set_result(response)

    async def _send_command(self, command: SentCommand) -> None:
        fields = urlencode(command.fields, doseq=True)
        message = {"say": "do", "id": command.id, "name": command.name, "fields": fields}
        if self.socket:
            command.send_count += 1
        await self.send_text(json.dumps(message))

    async def _retry_command(self, command: SentCommand) -> None:
        await asyncio.sleep(RETRY_DELAY_SECONDS)
        await self._send_command(command)

    async def _send_pings(self) -> None:
        while True:
            await asyncio.sleep(PING_INTERVAL_SECONDS)
            await self.send_text("ping")

    async def send_text(self, text: str) -> None:
        with contextlib.suppress(WebSocketException):
            if self.socket:
                await self.socket.send(text)
