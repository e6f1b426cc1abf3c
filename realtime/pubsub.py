"""Pub/sub between the site's processes: synchronous in this one, through Redis for the others.

Messages can be lost while Redis is unavailable. The reconciler recovers, so the cost is a delay.
"""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable
from functools import cache, lru_cache
from typing import Any

from channels.layers import get_channel_layer
from django.conf import settings

from campaigns.models import generate_uid
from campaigns.registry import Registry

CHANNEL_GROUP = "regard"
PROCESS_ID = generate_uid()
# The reconciler supersedes older messages, which must not accumulate while Redis hangs.
PUBLISH_TIMEOUT_SECONDS = 2

logger = logging.getLogger(__name__)
_handlers = Registry[str, Callable[..., None]]("Pub/sub topic")
_redis_unavailable = threading.Event()


def subscribe_to_topic(topic: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Register the handler of `topic`. It can be called from any thread, so it must not block."""
    return _handlers.build_decorator(topic)


def publish_message(topic: str, **payload: Any) -> None:
    _handlers[topic](**payload)
    if loop := start_listener():
        message = {"type": topic, "process": PROCESS_ID, "payload": payload}
        asyncio.run_coroutine_threadsafe(_send_to_redis(message), loop)


@cache
def start_listener() -> asyncio.AbstractEventLoop | None:
    """Start receiving from other processes. Return the loop, or None without a channel layer."""
    if not getattr(settings, "CHANNEL_LAYERS", None):
        return None
    loop = asyncio.new_event_loop()
    threading.Thread(
        target=loop.run_until_complete, args=[_receive_messages()], daemon=True
    ).start()
    return loop


async def _send_to_redis(message: dict[str, Any]) -> None:
    try:
        await asyncio.wait_for(
            get_channel_layer().group_send(CHANNEL_GROUP, message), PUBLISH_TIMEOUT_SECONDS
        )
    except Exception as error:
        _log_redis_failure(error)
    else:
        if _redis_unavailable.is_set():
            _redis_unavailable.clear()
            logger.warning("Redis is available again.")


def _log_redis_failure(error: Exception) -> None:
    if not _redis_unavailable.is_set():
        _redis_unavailable.set()
        logger.warning(
            "Redis is unavailable; updates between processes fall back to polling: %s", error
        )


async def _receive_messages() -> None:
    layer = get_channel_layer()
    # Subscribe only once. The layer reconnects by itself, and queues every message for each
    # channel of the group, so the queue of an abandoned channel would grow without bound.
    channel = await _retry_until_available(layer.new_channel)
    await _retry_until_available(lambda: layer.group_add(CHANNEL_GROUP, channel))
    while True:
        try:
            _dispatch_message(await layer.receive(channel))
        except Exception:
            logger.exception("Skipped a pub/sub message that could not be handled")


async def _retry_until_available[Result](operation: Callable[[], Awaitable[Result]]) -> Result:
    while True:
        try:
            return await operation()
        except Exception as error:
            _log_redis_failure(error)
            await asyncio.sleep(1)


def _dispatch_message(message: dict[str, Any]) -> None:
    if message["process"] == PROCESS_ID:
        return
    if handler := _handlers.get(message["type"]):
        handler(**message["payload"])
    else:
        _log_unknown_topic_once(message["type"])


@lru_cache
def _log_unknown_topic_once(topic: str) -> None:
    logger.warning(
        "Ignoring pub/sub messages of unknown topic %r: another process may run another version.",
        topic,
    )
