"""The players that a GM is waiting for."""

from typing import NamedTuple

from campaigns.access import ViewContext, require_gm
from campaigns.choices import Role
from campaigns.selectors import SeatData, get_seats
from notifications.selectors.pending_actions import (
    PendingAction,
    build_context_without_dice,
    list_pending_actions,
)


class AwaitedSeat(NamedTuple):
    seat: SeatData
    actions: tuple[PendingAction, ...]


def list_awaited_seats(context: ViewContext) -> list[AwaitedSeat]:
    require_gm(context)
    awaited_seats = (
        AwaitedSeat(seat, list_pending_actions(build_context_without_dice(context.snapshot, seat)))
        for seat in get_seats(context.snapshot).values()
        if seat.role == Role.PLAYER
    )
    return [awaited for awaited in awaited_seats if awaited.actions]
