"""Encrypts one push message, posts it and classifies the response."""

import json
import logging
from dataclasses import dataclass, replace
from datetime import timedelta
from http import HTTPStatus

import httpx
lazy from pywebpush import WebPusher

from notifications.outbox.channels import UNREACHABLE, DeliveryResult
from notifications.outbox.http import parse_retry_after, post_request

# How long a push service keeps a message for a device that is offline.
TIME_TO_LIVE = timedelta(days=3)
# After a delivery, further notifications from that campaign wait this long and share one message.
COLLAPSE_INTERVAL_SECONDS = 15

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class PushPayload:
    endpoint: str
    # The subscription's `p256dh` and `auth`.
    keys: dict[str, str]
    authorization: str
    # A push service replaces an undelivered message that has the same topic.
    topic: str
    urgency: str
    # What static/js/notifications/service-worker.js receives.
    data: dict[str, str]


def deliver_push(payload: PushPayload) -> DeliveryResult:
    """pywebpush only encrypts: its own client follows redirects."""
    pusher = WebPusher({"endpoint": payload.endpoint, "keys": payload.keys})
    ciphertext = pusher.encode(json.dumps(payload.data, ensure_ascii=False).encode())["body"]
    headers = {
        "Authorization": payload.authorization,
        "Content-Encoding": "aes128gcm",
        "Content-Type": "application/octet-stream",
        "TTL": str(int(TIME_TO_LIVE.total_seconds())),
        "Topic": payload.topic,
        "Urgency": payload.urgency,
    }
    try:
        response = post_request(payload.endpoint, content=ciphertext, headers=headers)
    except httpx.HTTPError:
        return UNREACHABLE
    return _classify_response(response)


def _classify_response(response: httpx.Response) -> DeliveryResult:
    status = response.status_code
    if response.is_success:
        return DeliveryResult(delay_seconds=COLLAPSE_INTERVAL_SECONDS)
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        return DeliveryResult("gone", is_gone=True)
    is_transient = status in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
    if is_transient or response.is_server_error:
        return replace(UNREACHABLE, delay_seconds=parse_retry_after(response))
    logger.warning("Push service %s refused a message with status %d", response.url.host, status)
    return DeliveryResult("refused")
