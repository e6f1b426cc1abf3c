"""Queues Discord messages in the command transaction that causes them."""

from collections.abc import Collection
from typing import Any

from django.dispatch import receiver

from campaigns.event_types import EVENT_TYPES, Concern, NotificationTopic
from campaigns.selectors import get_seats
from campaigns.signals import pre_commit
from campaigns.transactions import CommandContext
from campaigns.visibility import TABLE
from notifications.choices import PERMANENT_PROBLEMS
from notifications.discord.pending_notifications import (
    collect_new_pending_notifications,
    group_by_resolution,
    list_seat_actions,
)
from notifications.loaders import find_webhook
from notifications.outbox import queue

CHANNEL_NAME = "discord"


def enqueue_message(context: CommandContext, webhook_pk: int, kind: str, /, **params: Any) -> None:
    queue.enqueue_message(
        CHANNEL_NAME, str(webhook_pk), kind, params, campaign_pk=context.snapshot.pk
    )


@receiver(pre_commit)
def enqueue_notifications(context: CommandContext, **_signal: Any) -> None:
    webhook = find_webhook(context.snapshot)
    if webhook is None or webhook.trouble in PERMANENT_PROBLEMS:
        return
    enabled_by_topic = {
        NotificationTopic.SCENES: webhook.scenes,
        NotificationTopic.RESULTS: webhook.results,
    }
    for event in context.events:
        if event.audience != TABLE:
            continue
        event_type = EVENT_TYPES[event.kind]
        if event_type.notification_topic and enabled_by_topic[event_type.notification_topic]:
            params = {**event.params, "event": event.uid}
            if Concern.AUDIENCE in event_type.concerns:
                seat_uids = get_seats(context.snapshot)
                params["seats"] = [uid for uid in seat_uids if uid != context.viewer.seat_uid]
            enqueue_message(context, webhook.pk, event.kind, **params)
    if webhook.waits:
        for params in collect_new_pending_notifications(context, webhook.pk, webhook.awaited):
            enqueue_message(context, webhook.pk, "waiting", **params)


def enqueue_nudge(context: CommandContext, seat_uids: Collection[str]) -> None:
    """Ping `seat_uids` again, for those of their pending actions that the whole table knows of."""
    webhook = find_webhook(context.snapshot)
    if webhook is None or webhook.trouble in PERMANENT_PROBLEMS:
        return
    seat_actions = list_seat_actions(context.snapshot)
    nudged_actions = [each for each in seat_actions if each.seat.uid in seat_uids]
    for params in group_by_resolution(context.snapshot.uid, nudged_actions):
        enqueue_message(context, webhook.pk, "nudge", **params)
