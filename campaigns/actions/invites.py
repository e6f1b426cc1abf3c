"""Commands for invitations and seat links. Each URL is shown once: only its hash is stored."""

from datetime import timedelta

from django import forms
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.links import build_public_url
from campaigns.actions.devices import sign_out_holders
from campaigns.actions.seats import SeatForm, has_account, require_active_seat
from campaigns.choices import Role
from campaigns.commands import ANY_SEAT, GM, CommandRejectedError, CommandResult, register_command
from campaigns.components.seats import InviteCreatedDialog, SeatLinkCreatedDialog
from campaigns.events import SEAT_SIGNED_OUT
from campaigns.fields import UidField
from campaigns.models import Invite, Seat, SeatLink
from campaigns.selectors import SeatData
from campaigns.transactions import CommandContext, lock_campaign
from campaigns.visibility import TABLE

MAX_INVITE_COUNT = 20
SEAT_LINK_LIFETIME = timedelta(days=2)
HOST_LINK_LIFETIME = timedelta(days=7)


class CreateInviteForm(forms.Form):
    role = forms.ChoiceField(
        label=gettext_lazy("Role"),
        choices=[(role.value, role.label) for role in (Role.PLAYER, Role.SPECTATOR)],
        required=False,
    )
    days = forms.IntegerField(label=gettext_lazy("Days"), min_value=1, max_value=30, required=False)


class InviteForm(forms.Form):
    invite = UidField()


@register_command("invite.create", CreateInviteForm, by=GM, rate="invitation", when_read_only=True)
def create_invite(context: CommandContext, role: str, days: int | None) -> CommandResult:
    if Invite.query_unexpired().filter(campaign=context.snapshot.pk).count() >= MAX_INVITE_COUNT:
        message = _("%(count)d invitations are open already. Revoke one first.")
        raise CommandRejectedError(message % {"count": MAX_INVITE_COUNT})
    invite, token = Invite.create_with_token(
        timedelta(days=days or 7), campaign_id=context.snapshot.pk, role=role or Role.PLAYER
    )
    dialog = InviteCreatedDialog(
        "invite-made", build_public_url("join", token), invite.role, invite.expires_at
    )
    return CommandResult(uid=invite.uid, dialog=dialog)


@register_command("invite.revoke", InviteForm, by=GM, when_read_only=True)
def revoke_invite(context: CommandContext, invite: str) -> CommandResult:
    context.require_row(Invite, invite).mark_used()
    return CommandResult(
        notice=_("That invitation no longer works. Those who joined keep their seats.")
    )


@register_command("seat.link", SeatForm, by=GM, rate="invitation", when_read_only=True)
def create_seat_link(context: CommandContext, seat: str) -> CommandResult:
    guest_seat = require_guest_seat(context, seat)
    link, url = _replace_seat_link(guest_seat.pk, SEAT_LINK_LIFETIME, context.seat_id)
    is_own_seat = seat == context.viewer.seat_uid
    dialog = SeatLinkCreatedDialog(
        "seat-link-made", url, guest_seat.name, link.expires_at, is_own_seat
    )
    return CommandResult(dialog=dialog)


@register_command("seat.link_device", by=ANY_SEAT, rate="invitation", when_read_only=True)
def create_device_link(context: CommandContext) -> CommandResult:
    """Issue a link for the author's own seat, which passes its whispers on."""
    return create_seat_link(context, context.viewer.seat_uid)


@register_command("seat.sign_out", SeatForm, by=GM, when_read_only=True)
def sign_out_devices(context: CommandContext, seat: str) -> CommandResult:
    """Remove all holders of `seat` and issue a new link, after a lost device or a leaked link."""
    guest_seat = require_guest_seat(context, seat)
    if seat == context.viewer.seat_uid:
        raise CommandRejectedError(_("That would leave you with no way back in."))
    seat_row = context.require_row(Seat, seat)
    sign_out_holders(context, seat_row, list(seat_row.holders.all()))
    context.create_event(SEAT_SIGNED_OUT(name=guest_seat.name), audience=TABLE)
    return create_seat_link(context, seat)


def require_guest_seat(context: CommandContext, seat_uid: str) -> SeatData:
    seat = require_active_seat(context, seat_uid)
    if has_account(seat.pk):
        message = _("%(name)s has an account, and signs in with it on any device.")
        raise CommandRejectedError(message % {"name": seat.name})
    return seat


def create_host_seat_url(seat: Seat) -> str:
    """Create a single-use sign-in URL for `seat`, for the CLI to print."""
    with lock_campaign(seat.campaign.uid):
        _link, url = _replace_seat_link(seat.pk, HOST_LINK_LIFETIME, issuer_id=None)
    return url


def _replace_seat_link(
    seat_id: int, lifetime: timedelta, issuer_id: int | None
) -> tuple[SeatLink, str]:
    """Expire the unused links of `seat_id`, and return a new link with its URL."""
    SeatLink.query_unexpired().filter(seat=seat_id).update(expires_at=timezone.now())
    link, token = SeatLink.create_with_token(lifetime, seat_id=seat_id, issuer_id=issuer_id)
    return link, build_public_url("take_seat", token)
