"""Backpressure for HTTP responses. Without it, Daphne buffers a slow download in memory."""

import asyncio
from typing import Any


class WritableEvent(asyncio.Event):
    """A Twisted push producer that is set while the connection's send buffer has space."""

    def pauseProducing(self) -> None:
        self.clear()

    def resumeProducing(self) -> None:
        self.set()

    def stopProducing(self) -> None:
        self.set()


async def wait_until_writable(request: Any, *, more_body: bool) -> None:
    """Wait until the connection can accept the next chunk of the response body."""
    if request.producer:
        await request.producer.wait()
    if not getattr(request, "channel", None):
        return
    if more_body and not request.producer:
        writable = WritableEvent()
        writable.set()
        request.registerProducer(writable, streaming=True)
    elif request.producer and not more_body:
        request.unregisterProducer()
