"""The title, text and link of each reason for a notification."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from zoneinfo import ZoneInfo

from django.urls import reverse
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from campaigns.access import ViewContext
from campaigns.components.log import LogEntry
from campaigns.log.replies import build_excerpt_text
from campaigns.log.selectors import list_log_entries_by_uid
from campaigns.registry import Registry
from chat.events import POST_WHISPER
from chat.selectors.safety import is_paused
from notifications.choices import ActionCode, Reason
from notifications.selectors.pending_actions import list_pending_actions
from resolution.scenes.events import SESSION_STARTED


@dataclass(frozen=True)
class MessageContent:
    """`title` and `text` are plain text."""

    title: str
    text: str
    # The URL of the subject, without the origin.
    path: str
    # Whether `text` must stay off a lock screen.
    is_private: bool = False
    # If set, `title` has a `%(date)s` placeholder for it. Its `tzinfo` is the GM's time zone.
    date: datetime | None = None

    def format_title(self, time_zone: str) -> str:
        """Give `date` in `time_zone`, or in the GM's if that is empty, and name the zone."""
        if self.date is None:
            return self.title
        local_date = self.date.astimezone(ZoneInfo(time_zone)) if time_zone else self.date
        city = str(local_date.tzinfo).rpartition("/")[2].replace("_", " ")
        return self.title % {"date": f"{date_format(local_date, 'DATETIME_FORMAT')} ({city})"}


# Maps subjects to their contents, omitting those that the viewer cannot view or that are obsolete.
type MessageBuilder = Callable[[ViewContext, Sequence[str]], Mapping[str, MessageContent]]
# Returns the title and the text for a log entry, or None if it is obsolete.
type EntryDescriber = Callable[[LogEntry], tuple[str, str] | None]

MESSAGE_BUILDERS = Registry[str, MessageBuilder]("Notification reason")


def register_event_message(reason: str) -> Callable[[EntryDescriber], EntryDescriber]:
    """Register the message of a `reason` whose subject is an event. It links to that log entry."""

    def register_describer(describe_entry: EntryDescriber) -> EntryDescriber:
        MESSAGE_BUILDERS.add_entry(reason, partial(_build_event_contents, describe_entry))
        return describe_entry

    return register_describer


def build_entry_path(context: ViewContext, entry: LogEntry) -> str:
    query = {"before": entry.uid}
    return reverse("table", args=[context.snapshot.uid], query=query, fragment=entry.id)


def _build_event_contents(
    describe_entry: EntryDescriber, context: ViewContext, event_uids: Sequence[str]
) -> dict[str, MessageContent]:
    contents = {}
    for entry in list_log_entries_by_uid(context, event_uids):
        if description := describe_entry(entry):
            path = build_entry_path(context, entry)
            contents[entry.uid] = MessageContent(*description, path, is_private=entry.private)
    return contents


def _describe_post(entry: LogEntry, title_format: str) -> tuple[str, str] | None:
    if entry.params.get("retracted"):
        return None
    return title_format % {"name": entry.speaker or entry.author}, build_excerpt_text(entry.text)


@register_event_message(POST_WHISPER.kind)
def describe_whisper(entry: LogEntry) -> tuple[str, str] | None:
    return _describe_post(entry, _("%(name)s whispers to you"))


@register_event_message(Reason.MENTION)
def describe_mention(entry: LogEntry) -> tuple[str, str] | None:
    return _describe_post(entry, _("%(name)s mentions you"))


@register_event_message(Reason.REPLY)
def describe_reply(entry: LogEntry) -> tuple[str, str] | None:
    return _describe_post(entry, _("%(name)s replies to you"))


@register_event_message(Reason.POST)
def describe_other_post(entry: LogEntry) -> tuple[str, str] | None:
    return _describe_post(entry, _("%(name)s writes"))


@register_event_message(SESSION_STARTED.kind)
def describe_session_start(entry: LogEntry) -> tuple[str, str]:
    return _("Session %(number)s begins") % {"number": entry.params["number"]}, ""


@MESSAGE_BUILDERS.build_decorator(Reason.PAUSE)
def build_pause_contents(
    context: ViewContext, _subjects: Sequence[str]
) -> dict[str, MessageContent]:
    if not is_paused(context.snapshot):
        return {}
    path = reverse("table", args=[context.snapshot.uid])
    return {"": MessageContent(_("Someone has paused the table."), "", path)}


def _build_action_contents(
    code: ActionCode, context: ViewContext, _resolution_uids: Sequence[str]
) -> dict[str, MessageContent]:
    contents = {}
    for action in list_pending_actions(context):
        if action.code == code:
            path = action.build_path(context.snapshot.uid)
            contents[action.resolution] = MessageContent(str(code.label), action.focus, path)
    return contents


for _code in ActionCode:
    MESSAGE_BUILDERS.add_entry(_code, partial(_build_action_contents, _code))
