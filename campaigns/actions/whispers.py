"""Resolves a `WhisperLock`. These are not commands, because they depend on the user."""

from django.utils.translation import gettext as _

from accounts.models import User
from campaigns.access import require_found
from campaigns.actions.devices import sign_out_holders
from campaigns.actions.holders import grant_locked_whispers, unlock_whispers
from campaigns.actions.seats import prepare_gm_removal, require_active_seat
from campaigns.commands import CommandRejectedError
from campaigns.events import SEAT_SIGNED_OUT
from campaigns.loaders import find_held_seat, list_unapproved_holders
from campaigns.models import Seat
from campaigns.transactions import CommandContext, lock_campaign
from campaigns.user_selectors import compute_holders_token
from campaigns.visibility import TABLE


def apply_lock_decision(user: User, campaign_uid: str, decision: str, version_token: str) -> None:
    seat = require_found(find_held_seat(user, campaign_uid))
    with lock_campaign(campaign_uid, seat.uid) as context:
        # Check again under the lock: a GM may have signed this device out concurrently.
        require_found(seat.holders.filter(pk=user.pk).first())
        match decision:
            case "approve":
                _approve_holders(context, seat, user, version_token)
            case "sign_out":
                _remove_unapproved_holders(context, seat, user)
            case "dismiss":
                seat.whisper_locks.update(is_notice_dismissed=True)


def _approve_holders(context: CommandContext, seat: Seat, reader: User, version_token: str) -> None:
    """Share the whispers of `reader` with the holders that `version_token` identifies."""
    users = list_unapproved_holders(seat, reader)
    if version_token != compute_holders_token(users):
        raise CommandRejectedError(_("The devices on your seat have changed. Check them again."))
    grant_locked_whispers(seat, reader, users)
    unlock_whispers(context, seat)


def _remove_unapproved_holders(context: CommandContext, seat: Seat, reader: User) -> None:
    users = list_unapproved_holders(seat, reader)
    if not users:
        return
    if any(not user.is_guest for user in users):
        prepare_gm_removal(context, require_active_seat(context, seat.uid))
    sign_out_holders(context, seat, users)
    context.create_event(SEAT_SIGNED_OUT(name=seat.name), audience=TABLE)
