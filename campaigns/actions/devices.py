"""Signs devices out of seats.

A seat link adds a separate guest user to `Seat.holders`, so that the new device gets that seat
only. The sessions on a user's seats therefore belong to several users.
"""

from collections.abc import Collection
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.dispatch import receiver

from accounts.actions import notify_sessions_ended
from accounts.devices import delete_sessions, list_signed_in_devices
from accounts.models import Device, User
from accounts.signals import credentials_revoked, guest_registered
from campaigns.actions.holders import remove_holders
from campaigns.loaders import query_seats_of_other_accounts, query_shared_seats
from campaigns.models import Seat, SeatLink, SeatSignOut, WhisperLock
from campaigns.transactions import CommandContext, lock_campaign


def list_revocable_holders(seat: Seat, user: User) -> list[User]:
    """Return the other holders that `user` may sign out of `seat`.

    A guest may sign out other guests. Release 0.1.0 let a seat have several accounts: each may also
    sign out the accounts that took the seat after it.
    """
    rows = Seat.holders.through.objects.filter(seat=seat).select_related("user").order_by("pk")
    holders = [row.user for row in rows]
    if user not in holders:
        return []
    later_holders = [] if user.is_guest else holders[holders.index(user) :]
    return [
        holder
        for holder in holders
        if holder != user and (holder.is_guest or holder in later_holders)
    ]


def list_revocable_devices(user: User) -> list[Device]:
    """Return the devices of `user`, and the other devices that it may sign out of its seats."""
    users = {user}
    for seat in query_shared_seats(user):
        users.update(list_revocable_holders(seat, user))
    return list_signed_in_devices(users)


def sign_out_device(user: User, device: Device) -> None:
    """End the session of `device` if it belongs to `user`, or else remove it from their seats."""
    if device.user == user:
        delete_sessions(user.devices.filter(pk=device.pk))
        notify_sessions_ended(user.pk)
        return
    for seat in query_shared_seats(user):
        with lock_campaign(seat.campaign.uid) as context:
            if device.user in list_revocable_holders(seat, user):
                sign_out_holders(context, seat, [device.user])


def sign_out_holders(context: CommandContext, seat: Seat, holders: Collection[User]) -> None:
    """Remove `holders` from `seat`. They keep their other seats."""
    remove_holders(context, seat, holders)
    for holder in holders:
        SeatSignOut.objects.get_or_create(seat=seat, user=holder)
        # A guest's session is their only claim to locked whispers, should they get the seat back.
        has_locked_whispers = WhisperLock.objects.filter(readers=holder).exists()
        if holder.is_guest and not holder.seats.exists() and not has_locked_whispers:
            delete_sessions(holder.devices.all())
        transaction.on_commit(partial(notify_sessions_ended, holder.pk), robust=True)
    # A removed holder may know a link that is still unused.
    SeatLink.objects.filter(Q(seat=seat) | Q(issuer=seat)).delete()


@receiver(credentials_revoked)
def sign_out_other_holders(user: User, **_signal: Any) -> None:
    for seat in user.seats.select_related("campaign"):
        with lock_campaign(seat.campaign.uid) as context:
            sign_out_holders(context, seat, list_revocable_holders(seat, user))


@receiver(guest_registered)
def release_seats_of_other_accounts(user: User, **_signal: Any) -> None:
    """Keep one account per seat. The lock orders two devices that sign up concurrently."""
    for seat in query_shared_seats(user):
        with lock_campaign(seat.campaign.uid) as context:
            if query_seats_of_other_accounts(user).filter(pk=seat.pk).exists():
                remove_holders(context, seat, [user])
                SeatSignOut.objects.get_or_create(seat=seat, user=user)
