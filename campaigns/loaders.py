"""Unfiltered reads of seats and their holders."""

from collections.abc import Mapping

from django.db.models import F, QuerySet
from django.utils import timezone

from accounts.models import User
from campaigns.cache import Snapshot, cache_by_revision
from campaigns.choices import Role
from campaigns.events import SEAT_LEFT, SEAT_REMOVED
from campaigns.limits import DELETION_GRACE_PERIOD
from campaigns.models import Event, Seat, SeatRequest, WhisperLock
from campaigns.query_cache import ValuesQuerySet, select_rows


def find_user_seat(user: User | None, campaign_id: int) -> Seat | None:
    return user.seats.filter(campaign=campaign_id, removed_at=None).first() if user else None


def has_left_voluntarily(former_seat: Seat) -> bool:
    """Return whether the holder of `former_seat` left, as opposed to being removed by a GM."""
    departures = Event.objects.filter(
        campaign=former_seat.campaign_id,
        kind__in=[SEAT_LEFT.kind, SEAT_REMOVED.kind],
        created_at__lte=former_seat.removed_at,
    )
    departure = departures.order_by("pk").last()
    return departure is not None and departure.kind == SEAT_LEFT.kind


def query_account_gm_seats() -> QuerySet[Seat]:
    """Return the GM seats whose holder can sign in: a guest's cookie can be lost for good."""
    return Seat.objects.filter(
        role=Role.GM, removed_at=None, holders__is_guest=False, holders__is_active=True
    )


def list_restorable_seats(user: User) -> QuerySet[Seat]:
    """Return the seats of `user` in deleted campaigns that are still within the grace period."""
    active_seats = user.seats.filter(
        removed_at=None, campaign__deleted_at__gt=timezone.now() - DELETION_GRACE_PERIOD
    )
    return active_seats.select_related("campaign").order_by("-campaign__deleted_at")


def list_unapproved_holders(seat: Seat, reader: User) -> list[User]:
    """Return the holders of `seat` that keep whispers of `reader` locked."""
    unapproved_holders: set[User] = set()
    for lock in seat.whisper_locks.filter(readers=reader):
        unapproved_holders.update(seat.holders.exclude(pk__in=lock.readers.all()))
    return sorted(unapproved_holders, key=lambda user: user.pk)


def query_seats_of_other_accounts(user: User) -> QuerySet[Seat]:
    other_accounts = User.objects.filter(is_guest=False).exclude(pk=user.pk)
    return query_shared_seats(user).filter(holders__in=other_accounts)


def query_shared_seats(user: User) -> QuerySet[Seat]:
    """Include removed seats, because restoring one gives it back to all of its holders."""
    other_users = User.objects.exclude(pk=user.pk)
    own_seats = Seat.objects.filter(holders=user).select_related("campaign")
    return own_seats.filter(holders__in=other_users).distinct()


@cache_by_revision
def get_lock_notice_states(snapshot: Snapshot) -> Mapping[str, bool]:
    """Map each seat with a lock that one of its holders can resolve to whether to notify it."""
    states: dict[str, bool] = {}
    for seat_uid, is_dismissed in select_rows(_query_resolvable_locks, snapshot.pk):
        states[seat_uid] = states.get(seat_uid, False) or not is_dismissed
    return states


def _query_resolvable_locks(campaign_id: int) -> ValuesQuerySet:
    locks = WhisperLock.objects.filter(seat__campaign=campaign_id, readers=F("seat__holders"))
    return locks.values_list("seat__uid", "is_notice_dismissed")


@cache_by_revision
def has_seat_requests(snapshot: Snapshot) -> bool:
    rows = select_rows(
        lambda pk: SeatRequest.objects.filter(campaign=pk).values_list("pk")[:1], snapshot.pk
    )
    return bool(rows)


def find_held_seat(user: User, campaign_uid: str) -> Seat | None:
    """Return the active seat of `user`, unless the campaign is deleted."""
    seats = user.seats.filter(campaign__uid=campaign_uid, campaign__deleted_at=None)
    return seats.filter(removed_at=None).first()
