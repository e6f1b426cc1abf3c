"""Commands that start and end sessions. Play outside a session is assigned to the next one."""

from copy import copy
from typing import Any

from django import forms
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from campaigns.commands import GM, CommandRejectedError, CommandResult, register_command
from campaigns.fields import UidField
from campaigns.models import Event, PlaySession
from campaigns.selectors import find_running_session
from campaigns.transactions import CommandContext
from campaigns.visibility import NOBODY, TABLE
from resolution.choices import ResolutionState
from resolution.models import Resolution, Scene
from resolution.scenes.actions.editing import save_changed_fields
from resolution.scenes.actions.played_versions import VERSION_MODELS, delete_played_versions
from resolution.scenes.actions.recap_quotes import build_recap_quotes, copy_recap_quotes
from resolution.scenes.events import SESSION_ENDED, SESSION_STARTED
from resolution.scenes.forms import SessionForm
from resolution.scenes.signals import session_resumed


class ResumeSessionForm(forms.Form):
    session = UidField()


@register_command("session.start", by=GM)
def start_session(context: CommandContext) -> CommandResult:
    if running_session := find_running_session(context.snapshot):
        raise CommandRejectedError(
            _("Session %(number)d is already under way.") % {"number": running_session.number}
        )
    previous_session = _find_latest_session(context)
    number = previous_session.number + 1 if previous_session else 1
    session = context.create_row(PlaySession, number=number, audience=TABLE)
    if previous_session and previous_session.is_imported:
        # Its recap may be for the GMs only.
        previous_session = None
    _assign_unassigned_rows(context, session)
    planned_scenes = context.get_queryset(Scene).filter(for_next_session=True)
    planned_scenes.update(session=session, for_next_session=False)
    context.create_event(
        SESSION_STARTED(number=session.number, title=""),
        audience=TABLE,
        text=previous_session.recap if previous_session else "",
        text_quotes=copy_recap_quotes(previous_session) if previous_session else (),
    )
    return CommandResult(uid=session.uid)


@register_command("session.end", SessionForm, by=GM)
def end_session(context: CommandContext, session: str, **field_values: Any) -> CommandResult:
    row = context.require_row(PlaySession, session)
    if row.ended_at:
        raise CommandRejectedError(
            _("Session %(number)d has already ended.") % {"number": row.number}
        )
    _save_session(context, row, field_values)
    context.create_event(
        SESSION_ENDED(number=row.number, title=row.title),
        audience=TABLE,
        text=row.recap,
        text_quotes=copy_recap_quotes(row),
    )
    context.update_row(
        PlaySession, session, ended_at=timezone.now(), ended_revision=context.revision
    )
    notice = _("Session %(number)d has ended.") % {"number": row.number}
    return CommandResult(uid=session, notice=notice, undo=("session.resume", {"session": session}))


@register_command("session.resume", ResumeSessionForm, by=GM)
def resume_session(context: CommandContext, session: str) -> None:
    row = context.require_row(PlaySession, session)
    if row.is_imported:
        raise CommandRejectedError(_("An imported session cannot be resumed."))
    if row != _find_latest_session(context):
        raise CommandRejectedError(_("A later session has started since."))
    context.update_row(PlaySession, session, ended_at=None, ended_revision=None)
    row.events.filter(kind="session.ended").update(audience=NOBODY, touched=context.revision)
    _assign_unassigned_rows(context, row)
    for subject_model in VERSION_MODELS:
        delete_played_versions(context, subject_model, session=row)
    session_resumed.send(PlaySession, context=context, session_uid=session)


@register_command("session.edit", SessionForm, by=GM)
def edit_session(context: CommandContext, session: str, **field_values: Any) -> None:
    row = context.require_row(PlaySession, session)
    _save_session(context, row, field_values)
    if row.is_imported:
        return
    event_fields = {
        "text": row.recap,
        "quotes": copy_recap_quotes(row),
        "touched": context.revision,
    }
    event_params = SESSION_ENDED(number=row.number, title=row.title).params
    row.events.filter(kind="session.ended").update(params=event_params, **event_fields)
    # The next session's opening event quotes this recap.
    start_events = context.get_queryset(Event).filter(kind="session.started")
    start_events.filter(session__number=row.number + 1).update(**event_fields)


def _save_session(context: CommandContext, row: PlaySession, field_values: dict[str, Any]) -> None:
    previous_row = copy(row)
    save_changed_fields(context, row, **field_values)
    if row.recap != previous_row.recap:
        row.quotes = build_recap_quotes(context, previous_row, row.recap)
        context.update_row(PlaySession, row.uid, quotes=row.quotes)


def _find_latest_session(context: CommandContext) -> PlaySession | None:
    return context.get_queryset(PlaySession).order_by("number").last()


def _assign_unassigned_rows(context: CommandContext, session: PlaySession) -> None:
    unassigned_events = context.get_queryset(Event).filter(session=None)
    opened_condition = Q(uid__in=unassigned_events.filter(kind="scene.opened").values("scene"))
    context.get_queryset(Scene).filter(opened_condition, session=None).update(session=session)
    played_resolutions = context.get_queryset(Resolution).exclude(state=ResolutionState.PREPARED)
    played_resolutions.filter(session=None).update(session=session)
    unassigned_events.update(session=session)
