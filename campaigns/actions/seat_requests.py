"""A guest who has lost their cookie requests their seat through an invitation, and a GM decides."""

import secrets
from collections.abc import Iterable
from typing import Any

from django import forms
from django.dispatch import receiver
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.signals import guest_registered, guest_replaced
from campaigns.actions.devices import sign_out_holders
from campaigns.actions.holders import add_holder
from campaigns.actions.invites import require_guest_seat
from campaigns.actions.joining import delete_seat_requests, lock_invite
from campaigns.actions.seats import list_seats_by_name
from campaigns.choices import SeatRequestStatus
from campaigns.commands import GM, CommandRejectedError, CommandResult, register_command
from campaigns.events import SEAT_ADMITTED, SEAT_SIGNED_OUT
from campaigns.fields import UidField
from campaigns.loaders import find_user_seat
from campaigns.models import Invite, SeatRequest
from campaigns.transactions import CommandContext, lock_campaign
from campaigns.visibility import TABLE

# For each invitation, so that a leaked one cannot block the guests who have another.
MAX_PENDING_REQUEST_COUNT = 20
CODES = frozenset(range(1000, 10_000))


class SeatRequestForm(forms.Form):
    request = UidField()


def create_seat_request(token: str, user: User | None, name: str) -> User:
    """Request the seat `name` for `user`, or for a new guest if None. Return the user.

    The result does not depend on whether that seat has an account, which only GMs may know.
    """
    with lock_invite(token) as (context, invite):
        seats = list_seats_by_name(context.snapshot, name)
        if not seats:
            raise CommandRejectedError(_("No seat at this table has that name."))
        user = user or User.objects.create_guest(seats[0].name)
        delete_seat_requests(context, user)
        _require_request_capacity(invite)
        context.create_row(
            SeatRequest,
            invite=invite,
            seat_id=seats[0].pk,
            user=user,
            username="" if user.is_guest else user.username,
            code=_generate_code(context),
        )
    return user


def cancel_seat_request(token: str, user: User) -> None:
    with lock_invite(token) as (context, _invite):
        delete_seat_requests(context, user)


def delete_all_seat_requests(user: User) -> None:
    for campaign_uid in _list_requested_campaign_uids(user):
        with lock_campaign(campaign_uid) as context:
            delete_seat_requests(context, user)


@receiver(guest_replaced)
def delete_requests_of_replaced_guest(guest: User, **_signal: Any) -> None:
    delete_all_seat_requests(guest)


@receiver(guest_registered)
def update_request_usernames(user: User, **_signal: Any) -> None:
    for campaign_uid in _list_requested_campaign_uids(user):
        with lock_campaign(campaign_uid) as context:
            context.get_queryset(SeatRequest).filter(user=user).update(username=user.username)


@register_command("seat.admit", SeatRequestForm, by=GM, when_read_only=True)
def admit_seat_request(context: CommandContext, request: str) -> CommandResult:
    """Earlier whispers are locked, or a GM could read them by requesting the seat themselves."""
    seat_request = context.require_row(SeatRequest, request)
    user = seat_request.user
    is_pending = SeatRequest.query_pending().filter(pk=seat_request.pk).exists()
    if not is_pending or not user.is_active or find_user_seat(user, context.snapshot.pk):
        raise CommandRejectedError(_("That request is no longer open."))
    seat = require_guest_seat(context, seat_request.seat.uid)
    add_holder(context, seat_request.seat, user, shares_whispers=False)
    context.update_row(SeatRequest, request, status=SeatRequestStatus.ADMITTED)
    context.create_event(SEAT_ADMITTED(name=seat.name), audience=TABLE)
    return CommandResult(
        notice=_("%(name)s has their seat back.") % {"name": seat.name},
        # A GM cannot sign an account out of its seat.
        undo=("seat.decline", {"request": request}) if user.is_guest else None,
    )


@register_command("seat.decline", SeatRequestForm, by=GM, when_read_only=True)
def decline_seat_request(context: CommandContext, request: str) -> None:
    """Also undoes an admission, by signing out only the device that it added."""
    seat_request = context.require_row(SeatRequest, request)
    if seat_request.status == SeatRequestStatus.ADMITTED:
        seat = require_guest_seat(context, seat_request.seat.uid)
        sign_out_holders(context, seat_request.seat, [seat_request.user])
        context.create_event(SEAT_SIGNED_OUT(name=seat.name), audience=TABLE)
    context.update_row(SeatRequest, request, status=SeatRequestStatus.DECLINED)


def _list_requested_campaign_uids(user: User) -> Iterable[str]:
    requests = SeatRequest.objects.filter(user=user).order_by("campaign")
    return requests.values_list("campaign__uid", flat=True)


def _require_request_capacity(invite: Invite) -> None:
    if SeatRequest.query_pending().filter(invite=invite).count() >= MAX_PENDING_REQUEST_COUNT:
        raise CommandRejectedError(
            _("Too many people are waiting to be admitted. Try again later.")
        )


def _generate_code(context: CommandContext) -> str:
    """Return a code that no pending request of the campaign has."""
    pending_requests = SeatRequest.query_pending().filter(campaign=context.snapshot.pk)
    used_codes = {int(code) for code in pending_requests.values_list("code", flat=True)}
    return str(secrets.choice(list(CODES - used_codes)))
