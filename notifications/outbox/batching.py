"""The outbox messages of the channels that combine a user's unread notifications."""

from collections.abc import Sequence
from datetime import timedelta

from notifications.models import Notification, OutboxMessage
from notifications.outbox.queue import enqueue_message


def enqueue_seat_notifications(
    channel: str,
    destination: str,
    notifications: Sequence[Notification],
    *,
    seat_pk: int,
    campaign_pk: int,
    delay: timedelta,
) -> None:
    """Queue one message for those of `notifications` that belong to `seat_pk`."""
    params = {"pks": [row.pk for row in notifications if row.seat_id == seat_pk]}
    enqueue_message(
        channel, destination, "notifications", params, campaign_pk=campaign_pk, delay=delay
    )


def list_notification_pks(messages: Sequence[OutboxMessage]) -> list[int]:
    return [pk for message in messages for pk in message.params["pks"]]


def has_unread_notification(message: OutboxMessage) -> bool:
    """If not, `message` must not start a batch, which would cut the delay of later messages."""
    return Notification.objects.filter(pk__in=message.params["pks"], is_read=False).exists()
