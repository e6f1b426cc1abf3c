"""Selectors for the seats and invitations that a viewer can view.

They are separate from `campaigns.selectors`, which `campaigns.access` imports.
"""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Q

from campaigns.access import ViewContext
from campaigns.choices import Role
from campaigns.loaders import get_lock_notice_states, has_seat_requests
from campaigns.models import Invite, Seat, SeatRequest
from campaigns.visibility import GMS

MAX_FORMER_SEAT_COUNT = 20


@dataclass(frozen=True)
class SeatDetails:
    uid: str
    name: str
    role: str
    is_away: bool
    # For GMs only: "account", "guest" or "nobody".
    holder_type: str
    # For the viewer's own seat only.
    can_link_device: bool
    has_locked_whispers: bool


@dataclass(frozen=True)
class InviteData:
    uid: str
    role: str
    expires_at: datetime


@dataclass(frozen=True)
class SeatRequestData:
    uid: str
    seat_name: str
    role: str
    code: str
    invite_role: str
    # Empty for a guest.
    username: str


def list_seat_details(context: ViewContext) -> list[SeatDetails]:
    """Return the active seats, ordered by role."""
    # Not cached: a guest can create an account outside this campaign's command transactions.
    seats = (
        context.query_visible(Seat)
        .filter(removed_at=None)
        .order_by("pk")
        .annotate(
            holder_count=Count("holders"),
            account_count=Count("holders", filter=Q(holders__is_guest=False)),
        )
    )
    locked_seat_uids = get_lock_notice_states(context.snapshot).keys()
    details = []
    for seat in sorted(seats, key=lambda seat: Role.values.index(seat.role)):
        is_own_seat = seat.uid == context.viewer.seat_uid == context.viewer.own_seat_uid
        holder_type = _get_holder_type(seat.holder_count, seat.account_count)
        details.append(
            SeatDetails(
                uid=seat.uid,
                name=seat.name,
                role=seat.role,
                is_away=seat.is_away_player,
                holder_type=holder_type if context.viewer.can_view(GMS) else "",
                can_link_device=is_own_seat and not seat.account_count,
                has_locked_whispers=is_own_seat and seat.uid in locked_seat_uids,
            )
        )
    return details


def list_former_seat_names(context: ViewContext) -> list[tuple[str, str]]:
    """Return the uid and name of the most recently removed seats, which only GMs can list."""
    if not context.viewer.can_view(GMS):
        return []
    former_seats = context.query_visible(Seat).exclude(removed_at=None).order_by("-removed_at")
    return list(former_seats.values_list("uid", "name")[:MAX_FORMER_SEAT_COUNT])


def list_open_invites(context: ViewContext) -> list[InviteData]:
    invites = context.query_visible(Invite) & Invite.query_unexpired()
    return [InviteData(row.uid, row.role, row.expires_at) for row in invites.order_by("-pk")]


def list_pending_seat_requests(context: ViewContext) -> list[SeatRequestData]:
    # Every page asks, and compiling the query below takes longer than building most panels.
    if not has_seat_requests(context.snapshot):
        return []
    requests = context.query_visible(SeatRequest) & SeatRequest.query_pending()
    rows = requests.order_by("pk").values_list(
        "uid", "seat__name", "seat__role", "code", "invite__role", "username"
    )
    return [SeatRequestData(*row) for row in rows]


def has_pending_lock_notice(context: ViewContext) -> bool:
    if context.viewer.impersonator_seat_uid:
        return False
    return get_lock_notice_states(context.snapshot).get(context.viewer.seat_uid, False)


def _get_holder_type(holder_count: int, account_count: int) -> str:
    if account_count:
        return "account"
    return "guest" if holder_count else "nobody"
