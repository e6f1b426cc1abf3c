"""Gives one process at a time the right to send to a destination."""

from datetime import timedelta

from django.db import IntegrityError, transaction
from django.utils import timezone

from notifications.models import DestinationLock
from notifications.outbox.channels import REQUEST_TIMEOUT_SECONDS

# Longer than any request. If the sending process dies, another retries after this time.
LOCK_DURATION = timedelta(seconds=6 * REQUEST_TIMEOUT_SECONDS)


def acquire_lock(channel: str, destination: str) -> DestinationLock | None:
    """Of several concurrent callers, the unique constraint lets exactly one get a lock."""
    now = timezone.now()
    try:
        with transaction.atomic():
            DestinationLock.objects.filter(expires_at__lte=now).delete()
            return DestinationLock.objects.create(
                channel=channel, destination=destination, expires_at=now + LOCK_DURATION
            )
    except IntegrityError:
        return None


def release_lock(lock: DestinationLock, delay_seconds: float = 0) -> None:
    """Let `lock` expire after `delay_seconds`. A lock that another process replaced is kept."""
    expires_at = timezone.now() + timedelta(seconds=delay_seconds)
    DestinationLock.objects.filter(pk=lock.pk).update(expires_at=expires_at)
