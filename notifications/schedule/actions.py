"""Commands that set, cancel and answer the date of the next session."""

from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.access import require_found
from campaigns.commands import ANY_SEAT, GM, CommandRejectedError, CommandResult, register_command
from campaigns.fields import UidListField
from campaigns.models import NextSession
from campaigns.selectors import get_seats
from campaigns.signals import pre_commit
from campaigns.transactions import CommandContext
from campaigns.value_types import get_time_zone_names
from campaigns.visibility import TABLE
from notifications.schedule.events import SESSION_CANCELLED, SESSION_SCHEDULED
from notifications.schedule.reminders import compute_reminder_time
from notifications.schedule.selectors import find_next_session
from resolution.scenes.events import SESSION_STARTED

MAX_SCHEDULING_HORIZON = timedelta(days=2 * 365)
# A session that starts at most this long before the scheduled date is the scheduled session.
MAX_EARLY_START = timedelta(hours=6)


class ScheduleForm(forms.Form):
    """A `starts_at` without an offset is in `time_zone`."""

    starts_at = forms.DateTimeField(label=gettext_lazy("Date and time"))
    time_zone = forms.ChoiceField(
        label=gettext_lazy("Time zone"),
        choices=lambda: [(name, name) for name in get_time_zone_names()],
        required=False,
    )
    # The answers that the Undo of a cancellation restores.
    accepted = UidListField(required=False)
    declined = UidListField(required=False)

    def full_clean(self) -> None:
        name = self.data.get("time_zone")
        with timezone.override(name if name in get_time_zone_names() else "UTC"):
            super().full_clean()


class AnswerForm(forms.Form):
    answer = forms.ChoiceField(choices=[("yes", "yes"), ("no", "no")])
    # The Unix time that the seat saw.
    starts_at = forms.IntegerField(required=False)


@register_command("session.schedule", ScheduleForm, by=GM)
def schedule_session(
    context: CommandContext,
    starts_at: datetime,
    time_zone: str,
    accepted: tuple[str, ...],
    declined: tuple[str, ...],
) -> None:
    """A new date discards the answers to the previous one."""
    starts_at = starts_at.replace(microsecond=0)
    time_zone = time_zone or "UTC"
    if not timezone.now() < starts_at < timezone.now() + MAX_SCHEDULING_HORIZON:
        raise CommandRejectedError(_("Choose a date in the next two years."), field="starts_at")
    previous = find_next_session(context.snapshot)
    if previous and previous.unix_time == starts_at.timestamp():
        return
    seat_uids = get_seats(context.snapshot).keys()
    accepted_seat_uids = seat_uids & {*accepted, context.viewer.seat_uid}
    fields = {
        "starts_at": starts_at,
        "time_zone": time_zone,
        "remind_at": compute_reminder_time(starts_at),
        "accepted": sorted(accepted_seat_uids),
        "declined": sorted((seat_uids & declined) - accepted_seat_uids),
    }
    if previous:
        context.update_row(NextSession, previous.uid, sequence=previous.sequence + 1, **fields)
    else:
        context.create_row(NextSession, **fields)
    payload = SESSION_SCHEDULED(starts_at=int(starts_at.timestamp()), time_zone=time_zone)
    context.create_event(payload, audience=TABLE)


@register_command("session.cancel", by=GM)
def cancel_session(context: CommandContext) -> CommandResult:
    session = require_found(find_next_session(context.snapshot))
    context.get_queryset(NextSession).delete()
    payload = SESSION_CANCELLED(starts_at=session.unix_time, time_zone=session.time_zone)
    context.create_event(payload, audience=TABLE)
    undo_fields = {
        "starts_at": session.starts_at.isoformat(),
        "time_zone": session.time_zone,
        "accepted": sorted(session.accepted_seat_uids),
        "declined": sorted(session.declined_seat_uids),
    }
    return CommandResult(
        notice=_("The next session is cancelled."), undo=("session.schedule", undo_fields)
    )


@register_command("session.answer", AnswerForm, by=ANY_SEAT)
def answer_session_date(context: CommandContext, answer: str, starts_at: int | None) -> None:
    session = require_found(find_next_session(context.snapshot))
    if starts_at not in (None, session.unix_time):
        raise CommandRejectedError(_("The date has changed. Look at it, then answer again."))
    seat_uid = context.viewer.seat_uid
    accepted = set(session.accepted_seat_uids) - {seat_uid}
    declined = set(session.declined_seat_uids) - {seat_uid}
    (accepted if answer == "yes" else declined).add(seat_uid)
    context.update_row(
        NextSession, session.uid, accepted=sorted(accepted), declined=sorted(declined)
    )


@receiver(pre_commit)
def clear_date_of_started_session(context: CommandContext, **_signal: Any) -> None:
    if any(event.kind == SESSION_STARTED.kind for event in context.events):
        latest_start = timezone.now() + MAX_EARLY_START
        context.get_queryset(NextSession).filter(starts_at__lte=latest_start).delete()
