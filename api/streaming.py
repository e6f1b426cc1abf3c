"""The log as Server-Sent Events. A stream waits on the event loop, and borrows a thread to read."""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from django.db import OperationalError
from django.dispatch import receiver
from django.http import Http404, StreamingHttpResponse
from django.utils import translation

from api.actions import record_token_use
from api.authentication import Credentials, read_as_seat
from api.problems import ProblemError
from api.selectors.log import Event, get_latest_cursor, list_events
from api.selectors.pagination import ListParams
from api.selectors.tokens import find_token
from realtime import pubsub
from realtime.executors import release_connection
from realtime.subscriptions import revision_received

EVENT_STREAM_MEDIA_TYPE = "text/event-stream"
# The delay after a revocation, or after a lost pub/sub message.
POLL_INTERVAL_SECONDS = 2
HEARTBEAT_INTERVAL_SECONDS = 15
BATCH_SIZE = 100
# In each process.
MAX_STREAMS_PER_SEAT = 8

_executor = ThreadPoolExecutor(2, "event-stream")
# Keyed by campaign uid. Only the event loop replaces a value; any thread may read.
_streams_by_campaign: dict[str, frozenset[EventStream]] = {}


class EventStream:
    def __init__(self, credentials: Credentials, cursor: str) -> None:
        self.secret = credentials.secret
        self.campaign_uid = credentials.token.campaign_uid
        self.seat_uid = credentials.token.seat_uid
        self.language = translation.get_language()
        self.cursor = cursor
        # The last revision whose events were all read.
        self.revision = -1
        self.has_changes = asyncio.Event()

    async def generate_messages(self) -> AsyncIterator[str]:
        self.loop = asyncio.get_running_loop()
        # By the clock alone, so that its timing does not reveal a hidden change.
        heartbeat_time = self.loop.time() + HEARTBEAT_INTERVAL_SECONDS
        _set_stream_registered(self, is_registered=True)
        try:
            # A client that disconnects before the first event can resume from this id.
            yield f"id: {self.cursor}\n\n"
            while True:
                self.has_changes.clear()
                events = await self.loop.run_in_executor(_executor, self._read_events_in_thread)
                if events is None:
                    return
                if events:
                    yield "".join(map(_format_message, events))
                    continue
                timeout = min(POLL_INTERVAL_SECONDS, heartbeat_time - self.loop.time())
                with suppress(TimeoutError):
                    await asyncio.wait_for(self.has_changes.wait(), timeout)
                if self.loop.time() >= heartbeat_time:
                    heartbeat_time = self.loop.time() + HEARTBEAT_INTERVAL_SECONDS
                    yield ": heartbeat\n\n"
        finally:
            _set_stream_registered(self, is_registered=False)

    def read_events(self) -> list[Event] | None:
        """Return the next events and advance the cursor, or return None if access has ended."""
        token = find_token(self.secret)
        if token is None:
            return None
        record_token_use(token)
        if token.campaign_revision == self.revision:
            return []
        params = ListParams(cursor=self.cursor, limit=BATCH_SIZE, order="oldest")
        listing = read_as_seat(token, list_events, params)
        if not listing.next_cursor:
            self.revision = token.campaign_revision
        if not listing.items:
            return []
        self.cursor = listing.items[-1].cursor
        # The read may have reached a later revision, in which the seat has another holder.
        return listing.items if find_token(self.secret) else None

    def _read_events_in_thread(self) -> list[Event] | None:
        try:
            with translation.override(self.language):
                return self.read_events()
        except Http404, ProblemError, OperationalError:
            # The client's next request receives the status.
            return None
        finally:
            release_connection()


def open_event_stream(credentials: Credentials, cursor: str) -> StreamingHttpResponse:
    """Stream the events after `cursor` or, if it is empty, those from now on."""
    token = credentials.token
    open_streams = _streams_by_campaign.get(token.campaign_uid, ())
    if sum(stream.seat_uid == token.seat_uid for stream in open_streams) >= MAX_STREAMS_PER_SEAT:
        detail = f"A seat can have at most {MAX_STREAMS_PER_SEAT} open streams."
        headers = {"Retry-After": str(HEARTBEAT_INTERVAL_SECONDS)}
        raise ProblemError(HTTPStatus.TOO_MANY_REQUESTS, detail, headers=headers)
    if cursor:
        # Reject an invalid cursor while the status can still say so.
        read_as_seat(token, list_events, ListParams(cursor=cursor, limit=1, order="oldest"))
    pubsub.start_listener()
    stream = EventStream(credentials, cursor or read_as_seat(token, get_latest_cursor))
    return StreamingHttpResponse(
        stream.generate_messages(),
        content_type=f"{EVENT_STREAM_MEDIA_TYPE}; charset=utf-8",
        headers={"Cache-Control": "no-store, no-transform", "X-Accel-Buffering": "no"},
    )


@receiver(revision_received)
def notify_streams(campaign_uid: str, **_signal: Any) -> None:
    for stream in _streams_by_campaign.get(campaign_uid, ()):
        stream.loop.call_soon_threadsafe(stream.has_changes.set)


def _set_stream_registered(stream: EventStream, *, is_registered: bool) -> None:
    streams = _streams_by_campaign.get(stream.campaign_uid, frozenset())
    streams = streams | {stream} if is_registered else streams - {stream}
    if streams:
        _streams_by_campaign[stream.campaign_uid] = streams
    else:
        del _streams_by_campaign[stream.campaign_uid]


def _format_message(event: Event) -> str:
    # ASCII, because some clients also split lines at U+2028 and U+0085.
    return f"id: {event.cursor}\ndata: {event.model_dump_json(ensure_ascii=True)}\n\n"
