"""Selectors for pages that have no `Viewer`: a user's own seats, and the target of a link."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from django.db.models import F

from accounts.models import User
from campaigns import loaders
from campaigns.access import require_found
from campaigns.choices import Role, SeatRequestStatus
from campaigns.commands import compute_version_token
from campaigns.limits import DELETION_GRACE_PERIOD
from campaigns.models import Invite, Seat, SeatLink, SeatRequest, SeatSignOut


@dataclass(frozen=True)
class Membership:
    """A seat, with what its holder may know of its campaign."""

    seat_uid: str
    seat_name: str
    role: Role
    campaign_uid: str
    campaign_name: str
    is_read_only: bool
    # None unless the campaign is deleted.
    restore_deadline: datetime | None


@dataclass(frozen=True)
class OwnSeatRequest:
    """It omits the seat's name: a later rename is not for a non-member to read."""

    code: str
    # False once it is declined, or its seat is removed.
    is_pending: bool


@dataclass(frozen=True)
class InviteTarget:
    campaign_uid: str
    campaign_name: str
    role: str
    gm_name: str
    is_usable: bool
    is_user_seated: bool
    seat_request: OwnSeatRequest | None


@dataclass(frozen=True)
class SeatLinkTarget:
    seat: Membership
    is_usable: bool
    # The seat that the user already holds in that campaign.
    current_seat: Membership | None


@dataclass(frozen=True)
class LostAccess:
    # "signed_out", "left", "removed" or "deleted". Only "deleted" has the other fields.
    cause: str
    membership: Membership | None = None
    is_restorable: bool = False


@dataclass(frozen=True)
class WhisperLockState:
    has_locks: bool
    is_reader: bool
    unapproved_holder_count: int
    version_token: str


@dataclass(frozen=True)
class AccountDeletionImpact:
    """The user's seats in the campaigns that would have no GM with an account without them."""

    # Campaigns with other members: the user must first transfer the GM role or delete them.
    blocking_seats: list[Membership]
    # Campaigns with no other members: they are deleted with the account.
    solitary_seats: list[Membership]


def build_membership(seat: Seat) -> Membership:
    deleted_at = seat.campaign.deleted_at
    return Membership(
        seat_uid=seat.uid,
        seat_name=seat.name,
        role=Role(seat.role),
        campaign_uid=seat.campaign.uid,
        campaign_name=seat.campaign.name,
        is_read_only=seat.campaign.read_only,
        restore_deadline=deleted_at + DELETION_GRACE_PERIOD if deleted_at else None,
    )


def list_memberships(user: User) -> list[tuple[Membership, list[str]]]:
    """Return each active seat of `user`, with the names of the other seats of its campaign."""
    own_seats = user.seats.filter(removed_at=None, campaign__deleted_at=None)
    campaign_seats = Seat.objects.filter(campaign__in=own_seats.values("campaign"), removed_at=None)
    other_seats = campaign_seats.exclude(pk__in=own_seats).order_by("pk")
    names_by_campaign = defaultdict(list)
    for campaign_id, name in other_seats.values_list("campaign", "name"):
        names_by_campaign[campaign_id].append(name)
    seats = own_seats.select_related("campaign").order_by("campaign__read_only", "-created_at")
    return [(build_membership(seat), names_by_campaign[seat.campaign_id]) for seat in seats]


def list_restorable_memberships(user: User) -> list[Membership]:
    return [build_membership(seat) for seat in loaders.list_restorable_seats(user)]


def list_memberships_with_other_account(user: User) -> list[Membership]:
    return [build_membership(seat) for seat in loaders.query_seats_of_other_accounts(user)]


def find_invite_target(token: str, user: User | None) -> InviteTarget | None:
    invite = Invite.find_by_token(token)
    if invite is None:
        return None
    gm_seats = Seat.objects.filter(campaign=invite.campaign_id, role=Role.GM, removed_at=None)
    return InviteTarget(
        campaign_uid=invite.campaign.uid,
        campaign_name=invite.campaign.name,
        role=invite.role,
        gm_name=gm_seats.order_by("pk").values_list("name", flat=True).first() or "",
        is_usable=not invite.has_expired and invite.campaign.deleted_at is None,
        is_user_seated=loaders.find_user_seat(user, invite.campaign_id) is not None,
        seat_request=_find_own_seat_request(invite, user) if user else None,
    )


def _find_own_seat_request(invite: Invite, user: User) -> OwnSeatRequest | None:
    requests = SeatRequest.objects.filter(invite=invite, user=user)
    request = requests.exclude(status=SeatRequestStatus.ADMITTED).first()
    if request is None:
        return None
    return OwnSeatRequest(request.code, SeatRequest.query_pending().filter(pk=request.pk).exists())


def find_seat_link_target(token: str, user: User | None) -> SeatLinkTarget | None:
    link = SeatLink.find_by_token(token)
    if link is None:
        return None
    current_seat = loaders.find_user_seat(user, link.seat.campaign_id)
    return SeatLinkTarget(
        seat=build_membership(link.seat),
        is_usable=not link.has_expired and link.seat.campaign.deleted_at is None,
        current_seat=build_membership(current_seat) if current_seat else None,
    )


def find_lost_access(user: User, campaign_uid: str) -> LostAccess | None:
    """Return why `user` no longer has access, or None if they still have it or never had it."""
    seats = user.seats.filter(campaign__uid=campaign_uid)
    # The active seat if there is one, or else the last one that was removed.
    seat = seats.order_by(F("removed_at").desc(nulls_first=True)).first()
    if seat is None:
        sign_outs = SeatSignOut.objects.filter(user=user, seat__campaign__uid=campaign_uid)
        return LostAccess("signed_out") if sign_outs.exists() else None
    if seat.removed_at:
        return LostAccess("left" if loaders.has_left_voluntarily(seat) else "removed")
    if seat.campaign.deleted_at is None:
        return None
    is_restorable = loaders.list_restorable_seats(user).filter(pk=seat.pk).exists()
    return LostAccess("deleted", build_membership(seat), is_restorable)


def get_whisper_lock_state(user: User, campaign_uid: str) -> WhisperLockState:
    seat = require_found(loaders.find_held_seat(user, campaign_uid))
    unapproved_holders = loaders.list_unapproved_holders(seat, user)
    return WhisperLockState(
        has_locks=seat.whisper_locks.exists(),
        is_reader=seat.whisper_locks.filter(readers=user).exists(),
        unapproved_holder_count=len(unapproved_holders),
        version_token=compute_holders_token(unapproved_holders),
    )


def compute_holders_token(users: list[User]) -> str:
    return compute_version_token(*(user.username for user in users))


def compute_deletion_impact(user: User) -> AccountDeletionImpact:
    impact = AccountDeletionImpact([], [])
    own_seats = user.seats.filter(role=Role.GM, removed_at=None, campaign__deleted_at=None)
    for seat in own_seats.select_related("campaign").order_by("pk"):
        # Guest holders of the seat are this user's other devices, and lose the seat too.
        guest_holders = seat.holders.filter(is_guest=True)
        other_users = User.objects.exclude(pk=user.pk).exclude(pk__in=guest_holders)
        active_seats = Seat.objects.filter(campaign=seat.campaign, removed_at=None)
        gm_seats = loaders.query_account_gm_seats().filter(campaign=seat.campaign)
        if not active_seats.filter(holders__in=other_users).exists():
            impact.solitary_seats.append(build_membership(seat))
        elif not gm_seats.filter(holders__in=other_users.filter(is_active=True)).exists():
            impact.blocking_seats.append(build_membership(seat))
    return impact
