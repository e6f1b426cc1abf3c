"""Assign seats to users. These are not commands, because the user has no seat yet."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.dispatch import receiver
from django.http import Http404
from django.utils.translation import gettext as _

from accounts.actions import notify_sessions_ended
from accounts.models import User
from accounts.signals import guest_merged, guest_signing_in
from campaigns.access import build_viewer, require_found
from campaigns.actions.holders import add_holder, grant_locked_whispers, remove_holders
from campaigns.actions.seats import (
    build_unique_seat_name,
    has_account,
    leave_campaign,
    reactivate_seat,
    require_active_seat,
    require_seat_capacity,
)
from campaigns.choices import Role
from campaigns.commands import CommandRejectedError
from campaigns.event_types import EventPayload
from campaigns.events import SEAT_CLAIMED, SEAT_DEVICE_ADDED, SEAT_JOINED
from campaigns.loaders import find_user_seat, has_left_voluntarily
from campaigns.models import Invite, Seat, SeatLink, SeatRequest
from campaigns.transactions import CommandContext, lock_campaign
from campaigns.user_selectors import compute_deletion_impact
from campaigns.visibility import TABLE


@contextmanager
def lock_invite(token: str) -> Iterator[tuple[CommandContext, Invite]]:
    """Lock the campaign of the invitation `token`, or raise `Http404` if it has expired."""
    invite = require_found(Invite.find_by_token(token))
    with lock_campaign(invite.campaign.uid) as context:
        # Check under the lock: the GM may have revoked the invitation concurrently.
        if not Invite.query_unexpired().filter(pk=invite.pk).exists():
            raise Http404
        yield context, invite


def delete_seat_requests(context: CommandContext, user: User) -> None:
    context.get_queryset(SeatRequest).filter(user=user).delete()


def accept_invite(token: str, user: User | None, name: str) -> tuple[User, str]:
    """Give a seat to `user`, or to a new guest if None. Return the user and the seat's name.

    A matching `name` never claims a seat.
    """
    with lock_invite(token) as (context, invite):
        user = user or User.objects.create_guest(name)
        delete_seat_requests(context, user)
        seat = find_user_seat(user, invite.campaign_id)
        if seat is None:
            restored_seat = _restore_former_seat(context, invite, user)
            seat = restored_seat or _create_seat(context, invite, user, name)
            _create_seat_event(context, seat, SEAT_JOINED(name=seat.name, role=invite.role))
    return user, seat.name


def claim_seat(token: str, user: User | None) -> User:
    """Add `user` as a holder of the link's seat. If None, create a guest that holds only it."""
    link = require_found(SeatLink.find_by_token(token))
    seat = link.seat
    with lock_campaign(seat.campaign.uid) as context:
        require_active_seat(context, seat.uid)
        if has_account(seat.pk) or not link.mark_used():
            raise Http404
        user = user or User.objects.create_guest(seat.name)
        delete_seat_requests(context, user)
        _release_other_seat(context, user, link)
        event_type = SEAT_DEVICE_ADDED if seat.holders.exists() else SEAT_CLAIMED
        add_holder(context, seat, user, shares_whispers=link.issuer_id == link.seat_id)
        _create_seat_event(context, seat, event_type(name=seat.name))
    notify_sessions_ended(user.pk)
    return user


@receiver(guest_signing_in)
def require_gm_seat_transfer(
    guest: User, account: User, brings_seats: bool, **_signal: Any
) -> None:
    """Signing in ends the only session of `guest`, so a campaign's last GM seat must transfer."""
    impact = compute_deletion_impact(guest)
    for membership in impact.blocking_seats + impact.solitary_seats:
        seat = guest.seats.get(campaign__uid=membership.campaign_uid, uid=membership.seat_uid)
        if not _can_transfer_seat(seat, account):
            message = _(
                "“%(name)s” would have no GM. Pass the role on, or delete the campaign, first."
            )
        elif not brings_seats:
            message = _("“%(name)s” would have no GM. Bring your guest seats to this account.")
        else:
            continue
        raise ValidationError(message, params={"name": membership.campaign_name})


@receiver(guest_merged)
def transfer_guest_seats(guest: User, account: User, **_signal: Any) -> None:
    for seat in guest.seats.filter(removed_at=None).select_related("campaign"):
        with lock_campaign(seat.campaign.uid):
            if _can_transfer_seat(seat, account):
                grant_locked_whispers(seat, guest, [account])
                seat.holders.add(account)
                seat.holders.remove(guest)


def _can_transfer_seat(seat: Seat, account: User) -> bool:
    """A user has at most one seat per campaign, and a seat has at most one account."""
    return find_user_seat(account, seat.campaign_id) is None and not has_account(seat.pk)


def _create_seat(context: CommandContext, invite: Invite, user: User, name: str) -> Seat:
    require_seat_capacity(context)
    seat = context.create_row(Seat, name=build_unique_seat_name(context, name), role=invite.role)
    seat.holders.add(user)
    return seat


def _restore_former_seat(context: CommandContext, invite: Invite, user: User) -> Seat | None:
    """Restore and return the removed seat of `user`, with its characters, if there is one."""
    former_seat = context.get_queryset(Seat).filter(holders=user).order_by("removed_at").last()
    if former_seat and former_seat.removed_at:
        if former_seat.removed_at > invite.created_at:
            raise CommandRejectedError(
                _("You left this table after this invitation. Ask the GM for a new one.")
                if has_left_voluntarily(former_seat)
                else _("A GM removed you from this table after this invitation. Ask for a new one.")
            )
        reactivate_seat(context, former_seat, invite.role)
    return former_seat


def _release_other_seat(context: CommandContext, user: User, link: SeatLink) -> None:
    other_seat = find_user_seat(user, link.seat.campaign_id)
    if other_seat and other_seat != link.seat:
        # The demo is tried in one browser, and `regard seat-link` gives the GM seat back.
        is_guest_with_host_link = user.is_guest and link.issuer_id is None
        if other_seat.role == Role.GM and not is_guest_with_host_link:
            raise CommandRejectedError(
                _("You are a GM here. Open this link in a private window instead.")
            )
        if link.issuer_id and not user.is_guest:
            raise CommandRejectedError(
                _("You have a seat here. Leave it first, or use a private window.")
            )
        if link.issuer_id and other_seat.holders.count() == 1:
            # Remove the seat, or resolutions would wait for Bets from a seat with no holder.
            context.viewer = build_viewer(context.snapshot, other_seat.uid)
            leave_campaign(context)
        else:
            remove_holders(context, other_seat, [user])


def _create_seat_event(context: CommandContext, seat: Seat, payload: EventPayload) -> None:
    context.viewer = build_viewer(context.snapshot, seat.uid)
    context.create_event(payload, audience=TABLE)
