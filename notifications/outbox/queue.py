"""Stores messages in the caller's transaction: a restart loses none, and no command waits."""

import threading
from collections.abc import Mapping
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from notifications.models import OutboxMessage

# Set to wake this process's worker when a message may be due.
wakeup_event = threading.Event()


def enqueue_message(
    channel: str,
    destination: str,
    kind: str,
    params: Mapping[str, object],
    *,
    campaign_pk: int | None,
    delay: timedelta = timedelta(),
) -> None:
    OutboxMessage.objects.create(
        channel=channel,
        destination=destination,
        campaign_id=campaign_pk,
        kind=kind,
        params=params,
        due_at=timezone.now() + delay,
    )
    transaction.on_commit(wakeup_event.set)


def query_messages(channel: str, destination: str) -> QuerySet[OutboxMessage]:
    return OutboxMessage.objects.filter(channel=channel, destination=destination)
