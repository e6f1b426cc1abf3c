from dataclasses import dataclass

from django.http import Http404

from campaigns.access import ViewContext, require_gm
from campaigns.components.base import Component
from campaigns.components.registry import register_dialog, register_page
from journal.selectors.pages import can_edit_journal
from journal.timeline.selectors import (
    TimelineEntry,
    find_timeline_entry,
    get_subject_columns,
    list_timeline_entries,
)


@dataclass(frozen=True)
class TimelinePage(Component):
    template = "journal/timeline/page.html#page"
    entries: tuple[TimelineEntry, ...]
    can_edit_pages: bool
    can_edit_sessions: bool


@dataclass(frozen=True)
class WorldDateDialog(Component):
    template = "journal/timeline/date_dialog.html"
    # One of these is empty.
    page_uid: str
    session_uid: str
    text: str
    sort_key: str


@register_page("timeline")
def build_timeline_page(context: ViewContext) -> TimelinePage:
    can_edit = can_edit_journal(context)
    entries = list_timeline_entries(context)
    return TimelinePage("timeline", entries, can_edit, can_edit and context.viewer.is_gm)


@register_dialog("world-date")
def build_world_date_dialog(context: ViewContext) -> WorldDateDialog:
    page_uid = context.get_param("page")
    session_uid = "" if page_uid else context.get_param("session")
    if not can_edit_journal(context):
        raise Http404
    if session_uid:
        require_gm(context)
    # Raises `Http404` for a subject that the viewer cannot view.
    get_subject_columns(context, page_uid, session_uid)
    entry = find_timeline_entry(context, page_uid or session_uid)
    text, sort_key = (entry.date, entry.sort_key) if entry else ("", "")
    return WorldDateDialog("world-date", page_uid, session_uid, text, sort_key)
