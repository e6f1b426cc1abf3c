"""Writes notifications, and tells the channels and the open pages of their recipients."""

from collections.abc import Collection, Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from notifications.inbox.concerns import CONDITION_REASONS
from notifications.models import Notification
from notifications.outbox.channels import CHANNELS
from realtime import executors, pubsub
from realtime.subscriptions import list_subscriptions

RETENTION_PERIOD = timedelta(days=60)


def create_notifications(campaign_pk: int, notifications: Sequence[Notification]) -> None:
    """Save `notifications` and queue their messages. Call it inside a transaction."""
    if not notifications:
        return
    seat_pks = {notification.seat_id for notification in notifications}
    expired_rows = Notification.objects.filter(
        seat__in=seat_pks, created_at__lt=timezone.now() - RETENTION_PERIOD
    )
    expired_rows.exclude(reason__in=CONDITION_REASONS).delete()
    Notification.objects.bulk_create(notifications)
    for channel in CHANNELS.values():
        channel.enqueue_notifications(campaign_pk, notifications)
    publish_inbox_change(seat_pks)


def mark_as_read(notifications: QuerySet[Notification]) -> None:
    unread_rows = notifications.filter(is_read=False)
    if seat_pks := set(unread_rows.values_list("seat", flat=True)):
        unread_rows.update(is_read=True)
        publish_inbox_change(seat_pks)


def publish_inbox_change(seat_pks: Collection[int]) -> None:
    """After the commit, make each live page of the seats' holders request its unread count."""
    if user_ids := list(User.objects.filter(seats__in=seat_pks).values_list("pk", flat=True)):
        transaction.on_commit(lambda: pubsub.publish_message("inbox", user_ids=user_ids))


@pubsub.subscribe_to_topic("inbox")
def _handle_inbox_change(user_ids: list[int]) -> None:
    for subscription in list_subscriptions():
        if subscription.user_id in user_ids:
            # Through the executor, so that it never precedes a socket's first frame.
            frame = {"gesture": "inbox", "detail": {}}
            executors.submit_job(subscription.campaign_uid, subscription.send, frame)
