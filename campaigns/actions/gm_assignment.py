"""Lets the site's owner give a campaign a GM. It is not a command: the owner has no seat."""

from django.utils.translation import gettext as _

from accounts.models import User
from campaigns.actions.seats import build_unique_seat_name, reactivate_seat, require_seat_capacity
from campaigns.choices import Role
from campaigns.commands import CommandRejectedError
from campaigns.events import SEAT_GM_ASSIGNED
from campaigns.loaders import find_user_seat
from campaigns.models import Seat
from campaigns.transactions import CommandContext
from campaigns.visibility import TABLE


def assign_gm(context: CommandContext, user: User) -> Seat:
    """Make the current or former seat of `user` a GM, or create one. Other GMs keep the role."""
    former_seats = context.get_queryset(Seat).filter(holders=user).order_by("removed_at")
    if seat := find_user_seat(user, context.snapshot.pk):
        if seat.role == Role.GM:
            raise CommandRejectedError(_("%(name)s is a GM already.") % {"name": seat.name})
        context.update_row(Seat, seat.uid, role=Role.GM)
    elif seat := former_seats.last():
        reactivate_seat(context, seat, Role.GM)
    else:
        require_seat_capacity(context)
        name = build_unique_seat_name(context, user.name)
        seat = context.create_row(Seat, name=name, role=Role.GM)
        seat.holders.add(user)
    context.create_event(SEAT_GM_ASSIGNED(name=seat.name), audience=TABLE)
    return seat
