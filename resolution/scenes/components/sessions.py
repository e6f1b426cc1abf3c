"""The session's number, the GM's start/end control and the session recap dialogs."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from campaigns.access import ViewContext, require_found, require_gm
from campaigns.components.base import Component
from campaigns.components.registry import register_dialog, register_panel
from campaigns.selectors import find_running_session
from resolution.scenes import recap
from resolution.scenes.components.editor import EditorDialog, build_editor_dialog
from resolution.scenes.forms import SessionForm
from resolution.selectors.desk import list_session_summaries
from resolution.selectors.editable_fields import (
    get_session_fields,
)


@dataclass(frozen=True)
class SessionToggle(Component):
    template = "resolution/scenes/session_toggle.html"
    number: int
    running: bool
    is_gm: bool


@register_panel("table-scene", 5)
def build_session_toggle(context: ViewContext) -> SessionToggle | None:
    is_gm = context.viewer.is_gm
    if running_session := find_running_session(context.snapshot):
        return SessionToggle("session-switch", running_session.number, running=True, is_gm=is_gm)
    if not is_gm:
        return None
    last_number = max(
        (session.number for session in list_session_summaries(context.snapshot, 1)), default=0
    )
    return SessionToggle("session-switch", last_number + 1, running=False, is_gm=True)


@register_dialog("session_end")
def build_end_session_dialog(context: ViewContext) -> EditorDialog:
    require_gm(context)
    running_session = require_found(find_running_session(context.snapshot))
    session = get_session_fields(context, running_session.uid)
    heading = _("End session %(number)d") % {"number": session["number"]}
    initial = {
        "session": running_session.uid,
        "recap": recap.build_recap_draft(context, session),
    }
    return build_editor_dialog(
        "session.end", SessionForm, session, heading, _("End the session"), **initial
    )


@register_dialog("session")
def build_edit_session_dialog(context: ViewContext) -> EditorDialog:
    session = get_session_fields(context, context.get_param("session"))
    heading = _("Session %(number)d") % {"number": session["number"]}
    return build_editor_dialog(
        "session.edit", SessionForm, session, heading, session=session["uid"]
    )
