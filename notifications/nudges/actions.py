"""The command that notifies awaited seats again."""

from datetime import timedelta

from django import forms
from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.commands import GM, CommandRejectedError, CommandResult, register_command
from campaigns.fields import UidField
from campaigns.models import Event
from campaigns.transactions import CommandContext
from campaigns.visibility import build_audience
from notifications.discord.outbox import enqueue_nudge
from notifications.nudges.events import SEAT_NUDGED
from notifications.nudges.selectors import list_awaited_seats

# Applies per nudged seat, whichever GM sends the nudge.
MIN_NUDGE_INTERVAL_MINUTES = 10


class NudgeForm(forms.Form):
    seat = UidField(required=False)


@register_command("seat.nudge", NudgeForm, by=GM)
def nudge_seats(context: CommandContext, seat: str) -> CommandResult:
    """Nudge `seat`, or every awaited seat if it is empty."""
    awaited_seats = [
        awaited.seat for awaited in list_awaited_seats(context) if seat in ("", awaited.seat.uid)
    ]
    if not awaited_seats:
        raise CommandRejectedError(_("Nobody is awaited."))
    recent_seat_uids = _get_recently_nudged_seat_uids(context)
    targets = [target for target in awaited_seats if target.uid not in recent_seat_uids]
    if not targets:
        message = _("You can nudge someone only once in %(count)d minutes.")
        raise CommandRejectedError(message % {"count": MIN_NUDGE_INTERVAL_MINUTES})
    for target in targets:
        # One event per seat, so that no player learns who else is awaited.
        audience = build_audience(context.viewer.seat_uid, target.uid)
        context.create_event(SEAT_NUDGED(name=target.name), audience=audience)
    enqueue_nudge(context, {target.uid for target in targets})
    names = ", ".join(target.name for target in targets)
    return CommandResult(notice=_("You nudged %(names)s.") % {"names": names})


def _get_recently_nudged_seat_uids(context: CommandContext) -> set[str]:
    """Read the log instead of a rate limiter, so that the limit survives a restart."""
    cutoff = timezone.now() - timedelta(minutes=MIN_NUDGE_INTERVAL_MINUTES)
    nudges = context.get_queryset(Event).filter(kind=SEAT_NUDGED.kind, created_at__gt=cutoff)
    audiences = nudges.values_list("audience", flat=True)
    return {seat_uid for audience in audiences for seat_uid in audience.split()}
