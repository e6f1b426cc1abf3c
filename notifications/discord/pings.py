"""Decides which Discord users a message pings."""

from collections.abc import Collection

from accounts.devices import can_be_notified
from campaigns.cache import Snapshot
from campaigns.models import Seat
from notifications.choices import NotificationLevel, Reason
from notifications.loaders import get_discord_user_ids, get_notification_level
from resolution.scenes.events import SESSION_STARTED

# The reasons of notifications that can be public. A ping for a whisper would disclose that whisper.
PING_REASONS = (Reason.MENTION, Reason.REPLY, Reason.PAUSE, SESSION_STARTED.kind)
# A message of one of these kinds is sent only if it pings someone.
PING_ONLY_KINDS = (*PING_REASONS, "nudge")


def list_user_ids(snapshot: Snapshot, seat_uids: Collection[str]) -> list[str]:
    """Return the Discord user ids of those of `seat_uids` that can be notified now."""
    user_ids_by_seat = get_discord_user_ids(snapshot)
    seats = Seat.objects.filter(
        campaign=snapshot.pk, uid__in=user_ids_by_seat.keys() & seat_uids, removed_at=None
    )
    user_ids = (
        user_ids_by_seat[seat.uid]
        for seat in seats.order_by("pk").prefetch_related("holders")
        if get_notification_level(snapshot, seat.uid) != NotificationLevel.NOTHING
        and any(map(can_be_notified, seat.holders.all()))
    )
    # Discord rejects duplicates in `allowed_mentions`.
    return list(dict.fromkeys(user_ids))
