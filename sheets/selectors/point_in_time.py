"""Looks up a sheet at a point in time, given the uid of a version, a session or an Event."""

from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from campaigns.access import ViewContext, require_found
from campaigns.models import Event, PlaySession
from campaigns.selectors import SessionData
from sheets.document.sheet import Sheet
from sheets.selectors.characters import get_sheet
from sheets.selectors.history import (
    build_version_data,
    get_sheet_at_revision,
    query_visible_versions,
)

NOW = "now"
# The chronicle links to the sheet at the end of each older session.
MAX_SESSION_OPTION_COUNT = 30


@dataclass(frozen=True)
class HistoricalSheet:
    uid: str
    title: str
    timestamp: datetime | None
    revision: int
    # None if the character was not yet visible.
    sheet: Sheet | None


def get_historical_sheet(context: ViewContext, character_uid: str, uid: str) -> HistoricalSheet:
    if uid == NOW:
        current_sheet = get_sheet(context, character_uid)
        title = _("As it stands now")
        return HistoricalSheet(NOW, title, None, context.snapshot.revision, current_sheet)
    if row := query_visible_versions(context, character_uid).filter(uid=uid).first():
        version = build_version_data(context, character_uid, row)
        return HistoricalSheet(
            uid, _("As it stood"), version.created_at, row.revision, version.sheet
        )
    if session := context.query_visible(PlaySession).filter(uid=uid).first():
        revision = session.ended_revision or context.snapshot.revision
        sheet = get_sheet_at_revision(context, character_uid, revision)
        title = _("At the end of session %(number)d") % {"number": session.number}
        return HistoricalSheet(uid, title, session.ended_at, revision, sheet)
    event = require_found(context.query_visible(Event).filter(uid=uid).first())
    sheet = get_sheet_at_revision(context, character_uid, event.revision)
    return HistoricalSheet(uid, _("As it stood in play"), event.created_at, event.revision, sheet)


def list_ended_sessions(context: ViewContext, started_by: datetime | None) -> list[SessionData]:
    """Return the latest ended sessions, excluding those that started after `started_by`."""
    sessions = context.query_visible(PlaySession).exclude(ended_at=None).order_by("-number")
    if started_by:
        sessions = sessions.filter(started_at__lte=started_by)
    rows = sessions.values_list("pk", "uid", "number", "title")[:MAX_SESSION_OPTION_COUNT]
    return [SessionData(*row) for row in rows]
