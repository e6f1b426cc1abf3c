"""Claims due messages, sends them through their channels, and schedules retries."""

import logging
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db import DatabaseError, connection, transaction
from django.db.models import Exists, F, Min, OuterRef, QuerySet
from django.utils import timezone

from campaigns.transactions import get_write_lock
from notifications.models import DestinationLock, OutboxMessage
from notifications.outbox.channels import CHANNELS, UNREACHABLE, Channel, DeliveryResult
from notifications.outbox.locks import acquire_lock, release_lock
from notifications.outbox.queue import query_messages, wakeup_event
from realtime.executors import run_job_safely

MAX_CLAIMS_PER_POLL = 20
MAX_BATCH_SIZE = 500
MAX_BACKOFF_SECONDS = 15 * 60

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Claim:
    """A payload that only this process may send, while it holds `lock`."""

    channel: Channel[Any]
    lock: DestinationLock
    messages: list[OutboxMessage]
    payload: Any


def send_due_messages() -> list[threading.Thread]:
    """Start one thread per claim, so that a slow destination does not block the others."""
    return [_start_sender_thread(claim) for claim in claim_due_messages()]


def claim_due_messages() -> Iterator[Claim]:
    for channel_name, destination in _list_due_destinations():
        with get_write_lock():
            lock = acquire_lock(channel_name, destination)
        if lock and (claim := _build_claim(CHANNELS[channel_name], lock)):
            yield claim
        # More destinations than `MAX_CLAIMS_PER_POLL` may be due.
        wakeup_event.set()


def send_claim(claim: Claim) -> None:
    try:
        result = claim.channel.send_payload(claim.payload)
    except Exception:
        logger.exception("Channel %r failed to send a message", claim.channel.name)
        result = UNREACHABLE
    # Before the lock is released, because the next payload can depend on the channel's state.
    claim.channel.record_result(claim.lock.destination, result)
    with get_write_lock(), transaction.atomic():
        _apply_result(claim, result)
    wakeup_event.set()


def query_sendable_messages() -> QuerySet[OutboxMessage]:
    return OutboxMessage.objects.filter(campaign__deleted_at=None)


def _list_due_destinations() -> list[tuple[str, str]]:
    """List the unlocked destinations whose oldest message is due."""
    now = timezone.now()
    messages_by_destination = query_sendable_messages().values("channel", "destination")
    oldest_pks = messages_by_destination.annotate(oldest=Min("pk")).values("oldest")
    locks = DestinationLock.objects.filter(
        channel=OuterRef("channel"), destination=OuterRef("destination"), expires_at__gt=now
    )
    due_messages = OutboxMessage.objects.filter(~Exists(locks), pk__in=oldest_pks, due_at__lte=now)
    destinations = due_messages.order_by("due_at").values_list("channel", "destination")
    return list(destinations[:MAX_CLAIMS_PER_POLL])


def _build_claim(channel: Channel[Any], lock: DestinationLock) -> Claim | None:
    # Read under the lock: another process may have sent the message that was listed as due.
    queue = query_sendable_messages() & query_messages(channel.name, lock.destination)
    messages = list(queue.order_by("pk")[:1])
    if messages and messages[0].due_at <= timezone.now():
        if channel.can_batch(messages[0]):
            messages = list(queue.order_by("pk")[:MAX_BATCH_SIZE])
        if (payload := _build_payload(channel, lock.destination, messages)) is not None:
            return Claim(channel, lock, messages, payload)
        _query_rows(messages).delete()
    release_lock(lock)
    return None


def _build_payload(channel: Channel[Any], destination: str, messages: list[OutboxMessage]) -> Any:
    """Return None if the channel raises, so that one invalid message cannot block its queue."""
    try:
        return channel.build_payload(destination, messages)
    except DatabaseError:
        raise
    except Exception:
        logger.exception("Channel %r failed to build a message, which is discarded", channel.name)
        return None


def _start_sender_thread(claim: Claim) -> threading.Thread:
    def run_sender() -> None:
        run_job_safely(send_claim, claim)
        connection.close()

    thread = threading.Thread(target=run_sender, name="outbox-sender", daemon=True)
    thread.start()
    return thread


def _apply_result(claim: Claim, result: DeliveryResult) -> None:
    queue = query_messages(claim.channel.name, claim.lock.destination)
    delay_seconds = result.delay_seconds
    if result.is_gone:
        queue.delete()
    elif result.should_retry:
        backoff_seconds = min(2 ** claim.messages[0].attempts, MAX_BACKOFF_SECONDS)
        delay_seconds = max(delay_seconds, backoff_seconds)
        _query_rows(claim.messages).update(attempts=F("attempts") + 1)
        queue.filter(created_at__lt=timezone.now() - claim.channel.max_message_age).delete()
    else:
        _query_rows(claim.messages).delete()
    release_lock(claim.lock, delay_seconds)


def _query_rows(messages: list[OutboxMessage]) -> QuerySet[OutboxMessage]:
    return OutboxMessage.objects.filter(pk__in=[message.pk for message in messages])
