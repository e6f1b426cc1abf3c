"""Buffer limits for each WebSocket. Daphne's inbound and outbound queues are unbounded."""

import asyncio
from typing import Any

from daphne.ws_protocol import WebSocketProtocol

MAX_MESSAGE_BYTES = 1024 * 1024
MAX_BUFFERED_BYTES = 2 * 1024 * 1024
MAX_QUEUED_MESSAGE_COUNT = 8
POLL_INTERVAL_SECONDS = 0.02


class BoundedWebSocketProtocol(WebSocketProtocol):  # type: ignore[misc]
    # Bytes sent since Twisted reported a full send buffer; None while the buffer has space.
    buffered_bytes: int | None = None
    is_reading_paused = False

    def onOpen(self) -> None:
        super().onOpen()
        # Replace the producer, which is still the HTTP channel that was upgraded to this socket.
        self.transport.unregisterProducer()
        self.transport.registerProducer(self, streaming=True)
        # autobahn would keep these copies of the handshake for as long as the socket is open.
        self.http_request_data = self.http_response_data = None
        self.http_headers.clear()

    def pauseProducing(self) -> None:
        self.buffered_bytes = self.buffered_bytes or 0

    def resumeProducing(self) -> None:
        self.buffered_bytes = None

    def stopProducing(self) -> None:
        """Do nothing: `onClose` handles the lost connection."""

    def serverSend(self, content: Any, binary: bool = False) -> None:
        if self.buffered_bytes is not None:
            # `content` is counted after the check, so a frame of any size can follow another.
            if self.buffered_bytes > MAX_BUFFERED_BYTES:
                # No data is lost: the client reconnects and receives the current state.
                self.dropConnection(abort=True)
            self.buffered_bytes += len(content)
        if self.state not in (self.STATE_CLOSING, self.STATE_CLOSED):
            super().serverSend(content, binary)

    def sendMessage(self, *args: Any, **kwargs: Any) -> None:
        """Lift `maxMessagePayloadSize`, which autobahn also applies to outgoing messages."""
        incoming_limit: int = self.maxMessagePayloadSize
        self.maxMessagePayloadSize: int = 0
        try:
            super().sendMessage(*args, **kwargs)
        finally:
            self.maxMessagePayloadSize = incoming_limit

    def sendData(self, data: bytes, sync: bool = False, chopsize: int | None = None) -> None:
        """Write to an idle socket at once. Twisted would first poll it, in three system calls."""
        transport = self.transport
        has_backlog = transport.dataBuffer or transport._tempDataLen
        if self.state == self.STATE_OPEN and transport.connected and not has_backlog:
            byte_count = transport.writeSomeData(data)
            # Otherwise the connection is lost, which Twisted's own write detects.
            if isinstance(byte_count, int):
                data = data[byte_count:]
        transport.write(data)

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        super().onMessage(payload, isBinary)
        if not self.is_reading_paused and self.is_queue_full():
            self.is_reading_paused = True
            self.transport.pauseProducing()
            self.resume_reading_when_drained()

    def is_queue_full(self) -> bool:
        return bool(self.application_queue.qsize() >= MAX_QUEUED_MESSAGE_COUNT)

    def resume_reading_when_drained(self) -> None:
        if self.is_queue_full() and self.state == self.STATE_OPEN:
            asyncio.get_event_loop().call_later(
                POLL_INTERVAL_SECONDS, self.resume_reading_when_drained
            )
        else:
            self.is_reading_paused = False
            self.transport.resumeProducing()


def build_protocol_class(factory: Any) -> type[BoundedWebSocketProtocol]:
    """Return a subclass that has the options of `factory` as class attributes.

    autobahn would copy them to each socket, and format them for a debug message that it discards,
    which takes a third of a handshake's CPU time.
    """
    options = {name: getattr(factory, name) for name in WebSocketProtocol.CONFIG_ATTRS}
    # As a class attribute, this callback would become a method.
    options["perMessageCompressionAccept"] = staticmethod(factory.perMessageCompressionAccept)
    return type("ConfiguredProtocol", (BoundedWebSocketProtocol,), options | {"CONFIG_ATTRS": []})
