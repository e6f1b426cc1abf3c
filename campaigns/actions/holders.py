"""Changes to `Seat.holders`. Whispers belong to holders, although audiences name seats.

A seat is in a whisper's audience only while each of its holders may read that whisper. Otherwise a
`WhisperLock` records who may, so every reader of the log needs only the audience.
"""

from collections.abc import Collection

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import User
from campaigns.event_types import EventFlag, list_event_kinds
from campaigns.models import Event, Seat, SeatLink, WhisperLock
from campaigns.signals import seat_reassigned
from campaigns.transactions import CommandContext
from campaigns.visibility import build_audience


def add_holder(context: CommandContext, seat: Seat, user: User, *, shares_whispers: bool) -> None:
    """Add `user` to `seat`. Only a link that the seat itself issued `shares_whispers`."""
    if not shares_whispers:
        _lock_whispers(context, seat)
        seat_reassigned.send(Seat, seat=seat)
    seat.holders.add(user)
    unlock_whispers(context, seat)


def remove_holders(context: CommandContext, seat: Seat, users: Collection[User]) -> None:
    if set(seat.holders.all()) <= set(users):
        _lock_whispers(context, seat)
    seat.holders.remove(*users)
    _expire_own_links(seat)
    unlock_whispers(context, seat)


def grant_locked_whispers(seat: Seat, reader: User, users: Collection[User]) -> None:
    """Add `users` to the readers of each lock of `seat` that `reader` may read."""
    for lock in seat.whisper_locks.filter(readers=reader):
        lock.readers.add(*users)


def unlock_whispers(context: CommandContext, seat: Seat) -> None:
    """Delete each lock whose readers include all holders, and restore its whispers' audiences."""
    holders = set(seat.holders.all())
    for lock in seat.whisper_locks.all():
        if holders and holders <= set(lock.readers.all()):
            _update_audiences(context, lock.whispers.all(), seat, is_member=True)
            lock.delete()
            _expire_own_links(seat)


def _lock_whispers(context: CommandContext, seat: Seat) -> None:
    holders = list(seat.holders.all())
    whispers = context.get_queryset(Event).filter(
        kind__in=list_event_kinds(EventFlag.WHISPER), audience__contains=seat.uid
    )
    if not holders:
        # Later whispers were sent to a vacant seat, so they are addressed to its next holder.
        whispers = whispers.filter(revision__lte=seat.inherited_revision)
    if whisper_ids := list(whispers.values_list("pk", flat=True)):
        lock = WhisperLock.objects.create(seat=seat)
        lock.whispers.add(*whisper_ids)
        lock.readers.add(*holders)
        _update_audiences(context, whispers, seat, is_member=False)


def _update_audiences(
    context: CommandContext, whispers: QuerySet[Event], seat: Seat, *, is_member: bool
) -> None:
    for audience in set(whispers.values_list("audience", flat=True)):
        members = set(audience.split()) - {seat.uid}
        if is_member:
            members.add(seat.uid)
        whispers.filter(audience=audience).update(
            audience=build_audience(*members), touched=context.revision
        )


def _expire_own_links(seat: Seat) -> None:
    """A pending link must not pass on whispers that the holder who issued it cannot read."""
    SeatLink.query_unexpired().filter(seat=seat, issuer=seat).update(expires_at=timezone.now())
