"""The messages of the events about the next session's date."""

from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from django.urls import reverse

from campaigns.access import ViewContext
from campaigns.components.log import LogEntry
from campaigns.log.selectors import list_log_entries_by_uid
from notifications.schedule.descriptions import SESSION_DATE_FORMATS
from notifications.schedule.selectors import is_date_event_relevant
from notifications.selectors.message_contents import MESSAGE_BUILDERS, MessageContent


def build_date_contents(
    context: ViewContext, event_uids: Sequence[str]
) -> dict[str, MessageContent]:
    path = reverse("table", args=[context.snapshot.uid])
    entries = list_log_entries_by_uid(context, event_uids)
    return {
        entry.uid: _build_content(entry, path)
        for entry in entries
        if is_date_event_relevant(context.snapshot, entry, context.viewer.seat_uid)
    }


def _build_content(entry: LogEntry, path: str) -> MessageContent:
    date = datetime.fromtimestamp(entry.params["starts_at"], ZoneInfo(entry.params["time_zone"]))
    return MessageContent(str(SESSION_DATE_FORMATS[entry.kind]), "", path, date=date)


for _kind in SESSION_DATE_FORMATS:
    MESSAGE_BUILDERS.add_entry(_kind, build_date_contents)
