"""The interface between the outbox and a delivery channel."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, ClassVar

from campaigns.registry import Registry
from notifications.models import Notification, OutboxMessage

# Applies separately to connecting, writing and reading.
REQUEST_TIMEOUT_SECONDS = 10


@dataclass(frozen=True)
class DeliveryResult:
    # A code that the channel defines. Empty after a success.
    error: str = ""
    should_retry: bool = False
    # The destination no longer exists, so all of its messages are discarded.
    is_gone: bool = False
    # Minimum delay before the next request to this destination, even for messages queued later.
    delay_seconds: float = 0


# The result of a request that got no response, or for which `send_payload` raised.
UNREACHABLE = DeliveryResult("unreachable", should_retry=True)


class Channel[Payload](ABC):
    """The outbox calls `build_payload`, `send_payload` and `record_result` for each attempt.

    At most one attempt per destination is in progress, across all processes.
    """

    name: ClassVar[str]
    # A message that is older than this after a failed attempt is discarded.
    max_message_age: ClassVar[timedelta] = timedelta(days=7)

    def enqueue_notifications(  # noqa: B027
        self, campaign_pk: int, notifications: Sequence[Notification]
    ) -> None:
        """Queue messages for new `notifications`, inside the transaction that created them."""

    def can_batch(self, oldest_message: OutboxMessage) -> bool:
        """Return whether the payload of `oldest_message` also covers the later messages."""
        return False

    @abstractmethod
    def build_payload(self, destination: str, messages: Sequence[OutboxMessage]) -> Payload | None:
        """Apply the recipient's current access to `messages`. Return None to discard them."""

    @abstractmethod
    def send_payload(self, payload: Payload) -> DeliveryResult:
        """Send one request, on a thread of its own. It must not use the database."""

    def record_result(self, destination: str, result: DeliveryResult) -> None:  # noqa: B027
        """Update the channel's own state after an attempt."""


CHANNELS = Registry[str, Channel[Any]]("Channel")


def register_channel[C: Channel[Any]](channel_class: type[C]) -> type[C]:
    """Register `channel_class`. `notifications.apps` imports every module named `channel`."""
    CHANNELS.add_entry(channel_class.name, channel_class())
    return channel_class
