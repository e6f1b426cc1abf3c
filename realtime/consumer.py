"""The WebSocket consumer of one open page. It delegates all work to the campaign's executor."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.http import QueryDict, parse_cookie
from pydantic_core import to_json

from realtime import delivery, executors, messages, presence, reconciler
from realtime.delivery import Frame
from realtime.page_subscription import PageSubscription

logger = logging.getLogger(__name__)


class PageConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        """Channels' loop starts a task for each message, and switches to its database thread.

        It also joins the channel layer, where the pub/sub module has one channel per process.
        """
        self.scope, self.base_send = scope, send
        with suppress(StopConsumer):
            while True:
                message = await receive()
                await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        reconciler.start_reconciler()
        self.loop = asyncio.get_running_loop()
        params: dict[str, Any] = QueryDict(self.scope["query_string"]).dict()
        language = params.pop("language", "")
        if language not in dict(settings.LANGUAGES):
            language = settings.LANGUAGE_CODE
        is_authorized = await self.authorize_socket(params, language)
        # Every layer of the application would keep them for as long as the socket is open.
        self.scope["headers"].clear()
        if is_authorized:
            await self.accept()
        else:
            await self.close()

    async def authorize_socket(self, params: dict[str, str], language: str) -> bool:
        """Set `subscription`, and return whether to accept the socket."""
        cookies = parse_cookie(dict(self.scope["headers"]).get(b"cookie", b"").decode("latin-1"))
        self.subscription = PageSubscription(
            campaign_uid=self.scope["url_route"]["kwargs"]["campaign"],
            page=self.scope["url_route"]["kwargs"]["page"],
            seat_uid="",
            params=params,
            language=language,
            send=self.send_frame,
            session_key=cookies.get(settings.SESSION_COOKIE_NAME, ""),
        )
        await self.run_in_executor(messages.authenticate_subscription)
        return bool(self.subscription.user_id)

    async def handle_text(self, text: str) -> None:
        await self.run_in_executor(messages.handle_message, text)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if text_data != "ping":
            await self.handle_text(text_data or "")
            return
        await self.send("{}")
        subscription = self.subscription
        if subscription.viewer:
            presence.mark_present(subscription.campaign_uid, subscription.id, subscription.seat_uid)

    async def disconnect(self, code: int) -> None:
        executors.submit_job(
            self.subscription.campaign_uid, messages.handle_disconnect, self.subscription
        )

    async def run_in_executor(self, job: Callable[..., None], *args: str) -> None:
        """Run `job` and await it, so that one socket cannot fill the executor's queue."""
        self.finished_job: asyncio.Future[None] = self.loop.create_future()
        executors.submit_job(self.subscription.campaign_uid, self._run_job, job, *args)
        await self.finished_job

    def _run_job(self, job: Callable[..., None], *args: str) -> None:
        delivery.report_finished_job(self)
        executors.run_job_safely(job, self.subscription, *args)

    def finish_job(self) -> None:
        if not self.finished_job.cancelled():
            self.finished_job.set_result(None)

    def send_frame(self, frame: Frame | None) -> None:
        delivery.send_frame(self, frame)

    async def write_frame(self, frame: Frame | None) -> None:
        """Later frames build on `frame`, so a client that misses it must reconnect."""
        if frame is not None:
            try:
                await self.send(to_json(frame).decode())
                return
            except Exception:
                logger.exception("Failed to send a frame of page %r", self.subscription.page)
        # An exception would keep the rest of the batch from other sockets.
        with suppress(Exception):
            await self.close()
