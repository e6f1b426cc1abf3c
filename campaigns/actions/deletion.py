"""Campaign deletion (reversible for `DELETION_GRACE_PERIOD`) and account deletion (permanent)."""

from contextlib import suppress

from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.actions import notify_sessions_ended
from accounts.models import User
from campaigns.access import require_found
from campaigns.actions import seats
from campaigns.actions.seat_requests import delete_all_seat_requests
from campaigns.choices import Role
from campaigns.commands import GM, CommandRejectedError, CommandResult, register_command
from campaigns.loaders import list_restorable_seats
from campaigns.models import Campaign, Invite, Seat, SeatLink
from campaigns.signals import campaign_restored
from campaigns.transactions import CommandContext, get_write_lock, lock_campaign
from campaigns.user_selectors import compute_deletion_impact
from campaigns.visibility import Viewer
from campaigns.write_tracking import allow_untracked_writes


@register_command("campaign.delete", by=GM, when_read_only=True)
def delete_campaign(context: CommandContext) -> CommandResult:
    """Soft-delete the campaign. It then has no viewers, so the next refresh closes its sockets."""
    context.update_campaign(deleted_at=timezone.now())
    return CommandResult(redirect_url=reverse("home"))


def restore_campaign(user: User, campaign_uid: str) -> None:
    """Undo the deletion, but revoke every link, since the deletion disabled them all."""
    with lock_campaign(campaign_uid) as context:
        campaign_id = context.snapshot.pk
        gm_seats = list_restorable_seats(user).filter(campaign=campaign_id, role=Role.GM)
        seat = require_found(gm_seats.first())
        context.viewer = Viewer(seat.uid, seat.role)
        context.update_campaign(deleted_at=None)
        # The last GM with an account may have deleted that account during the grace period.
        if user.is_guest and _is_last_gm_of_members(user, campaign_uid):
            raise CommandRejectedError(
                _("A campaign needs a GM with an account. Create an account first.")
            )
        now = timezone.now()
        Invite.query_unexpired().filter(campaign=campaign_id).update(expires_at=now)
        SeatLink.query_unexpired().filter(seat__campaign=campaign_id).update(expires_at=now)
        campaign_restored.send(Campaign, context=context)


def delete_account(user: User) -> None:
    """Delete `user`. Their Seat rows are kept, because events reference them as authors."""
    user_id = user.pk
    with get_write_lock(), transaction.atomic():
        active_seats = (
            user.seats.filter(removed_at=None).select_related("campaign").order_by("campaign")
        )
        # Lock before checking, so that two GMs deleting concurrently cannot leave no GM.
        campaigns = Campaign.objects.filter(pk__in=active_seats.values("campaign"))
        list(campaigns.select_for_update(no_key=True))
        impact = compute_deletion_impact(user)
        if impact.blocking_seats:
            message = _(
                "“%(name)s” would have no GM. Pass the role on, or delete the campaign, first."
            )
            raise CommandRejectedError(message % {"name": impact.blocking_seats[0].campaign_name})
        solitary_campaign_uids = {seat.campaign_uid for seat in impact.solitary_seats}
        for seat in active_seats:
            with lock_campaign(seat.campaign.uid) as context:
                is_only_member = seat.campaign.uid in solitary_campaign_uids
                _release_seat(context, seat, user, is_only_member)
        for seat in user.seats.exclude(removed_at=None).select_related("campaign"):
            with lock_campaign(seat.campaign.uid) as context:
                seats.remove_seat_holder(context, seat, user)
        delete_all_seat_requests(user)
        # The cascade executes a DELETE on `Seat.holders`, whose rows were removed above.
        with allow_untracked_writes():
            user.delete()
    notify_sessions_ended(user_id)


def _is_last_gm_of_members(user: User, campaign_uid: str) -> bool:
    blocking_seats = compute_deletion_impact(user).blocking_seats
    return any(seat.campaign_uid == campaign_uid for seat in blocking_seats)


def _release_seat(context: CommandContext, seat: Seat, user: User, is_only_member: bool) -> None:
    seats.remove_seat_holder(context, seat, user)
    if is_only_member:
        delete_campaign(context)
    elif not seat.holders.exists():
        context.viewer = Viewer(seat.uid, seat.role)
        # `leave_campaign` rejects the last GM, which is harmless in an already deleted campaign.
        with suppress(CommandRejectedError):
            seats.leave_campaign(context)
