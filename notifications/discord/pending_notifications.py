"""Detects new pending actions, using only information that every seat can view."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from campaigns.cache import Snapshot
from campaigns.models import Seat
from campaigns.selectors import SeatData, get_seats
from campaigns.transactions import CommandContext
from notifications.models import Webhook
from notifications.selectors.pending_actions import PendingAction, list_public_pending_actions
from resolution.models import Resolution, Roll, Scene

# Posts and Bets write to none of these tables, so they cause no query here.
_WATCHED_TABLES = [model._meta.db_table for model in (Resolution, Roll, Scene, Seat)]


class SeatPendingAction(NamedTuple):
    seat: SeatData
    action: PendingAction

    @property
    def key(self) -> str:
        return f"{self.seat.uid} {self.action.resolution} {self.action.code}"


def collect_new_pending_notifications(
    context: CommandContext, webhook_pk: int, notified_keys: frozenset[str]
) -> Iterator[dict[str, Any]]:
    """Yield message parameters for each resolution with a pending action not in `notified_keys`."""
    table_revisions = context.snapshot.table_revisions
    if all(table_revisions.get(table) != context.revision for table in _WATCHED_TABLES):
        return
    pending_actions = list_seat_actions(context.snapshot)
    keys = {pending.key for pending in pending_actions}
    if keys != notified_keys:
        Webhook.objects.filter(pk=webhook_pk).update(awaited=sorted(keys))
    # The seat that sent this command is online and needs no notification.
    new_actions = [
        pending
        for pending in pending_actions
        if pending.key not in notified_keys and pending.seat.uid != context.viewer.seat_uid
    ]
    yield from group_by_resolution(context.snapshot.uid, new_actions)


def list_seat_actions(snapshot: Snapshot) -> list[SeatPendingAction]:
    return [
        SeatPendingAction(seat, action)
        for seat in get_seats(snapshot).values()
        for action in list_public_pending_actions(snapshot, seat)
    ]


def group_by_resolution(
    campaign_uid: str, seat_actions: Iterable[SeatPendingAction]
) -> list[dict[str, Any]]:
    """Return the parameters of one message per resolution."""
    params_by_resolution: dict[str, dict[str, Any]] = {}
    for seat, action in seat_actions:
        params = params_by_resolution.setdefault(
            action.resolution,
            {
                "resolution": action.resolution,
                "focus": action.focus,
                "path": action.build_path(campaign_uid),
                "names": [],
                "seats": [],
            },
        )
        if seat.uid not in params["seats"]:
            params["names"].append(seat.name)
            params["seats"].append(seat.uid)
    return list(params_by_resolution.values())
