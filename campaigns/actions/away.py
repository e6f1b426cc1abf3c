"""The command that marks a player's seat as away, so that no resolution waits for it."""

from django import forms
from django.utils.translation import gettext as _

from campaigns.actions.seats import SeatForm, require_active_seat
from campaigns.choices import Role
from campaigns.commands import PLAYERS, CommandRejectedError, register_command
from campaigns.events import SEAT_AWAY, SEAT_RETURNED
from campaigns.models import Seat
from campaigns.transactions import CommandContext
from campaigns.visibility import TABLE


class SeatAwayForm(SeatForm):
    is_away = forms.BooleanField(required=False)


@register_command("seat.set_away", SeatAwayForm, by=PLAYERS)
def set_seat_away(context: CommandContext, seat: str, is_away: bool) -> None:
    target_seat = require_active_seat(context, seat)
    if seat != context.viewer.seat_uid and not context.viewer.is_gm:
        raise CommandRejectedError(_("Only the GM can do that."))
    if target_seat.role != Role.PLAYER:
        raise CommandRejectedError(_("Only a player can be marked as away."))
    if is_away != target_seat.is_away:
        event_type = SEAT_AWAY if is_away else SEAT_RETURNED
        context.update_row(Seat, seat, is_away=is_away)
        context.create_event(event_type(name=target_seat.name), audience=TABLE)
