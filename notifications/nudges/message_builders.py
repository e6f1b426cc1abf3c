"""The message of a nudge, which links to the seat's first pending action."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from campaigns.access import ViewContext
from campaigns.log.selectors import list_log_entries_by_uid
from notifications.nudges.events import SEAT_NUDGED
from notifications.selectors.message_contents import MESSAGE_BUILDERS, MessageContent
from notifications.selectors.pending_actions import list_pending_actions


@MESSAGE_BUILDERS.build_decorator(SEAT_NUDGED.kind)
def build_nudge_contents(
    context: ViewContext, event_uids: Sequence[str]
) -> dict[str, MessageContent]:
    if not (actions := list_pending_actions(context)):
        return {}
    text, path = str(actions[0].code.label), actions[0].build_path(context.snapshot.uid)
    entries = list_log_entries_by_uid(context, event_uids)
    title_format = _("%(name)s is waiting for you")
    return {
        entry.uid: MessageContent(title_format % {"name": entry.author}, text, path)
        for entry in entries
    }
