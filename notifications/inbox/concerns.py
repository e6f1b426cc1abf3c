"""Decides what concerns one seat, using only what that seat can view."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from campaigns.access import ViewContext
from campaigns.event_types import EVENT_TYPES, Concern
from campaigns.models import Event
from campaigns.selectors import get_campaign
from chat.selectors.addressees import list_addressees
from chat.selectors.safety import is_paused
from chat.syntax.mentions import parse_mentions
from chat.syntax.names import NameIndex
from notifications.choices import ActionCode, NotificationLevel, Reason
from notifications.selectors.pending_actions import list_pending_actions

# A notification with one of these reasons is deleted when its condition stops holding.
CONDITION_REASONS = (Reason.PAUSE, *ActionCode.values)


class Cause(NamedTuple):
    reason: str
    subject: str


def iter_condition_causes(context: ViewContext) -> Iterator[Cause]:
    if get_campaign(context.snapshot).read_only:
        return
    for action in list_pending_actions(context):
        yield Cause(action.code, action.resolution)
    # Whoever paused is notified too: the pause is anonymous.
    if is_paused(context.snapshot):
        yield Cause(Reason.PAUSE, "")


def iter_event_reasons(
    context: ViewContext, events: Sequence[Event], level: str
) -> Iterator[tuple[Event, str]]:
    """Yield each of `events` that concerns the viewer, who can view them and did not cause them."""
    own_original_uids = _get_own_original_uids(context, events)
    for event in events:
        is_reply_to_viewer = event.params.get("reply_to") in own_original_uids
        if reason := _find_event_reason(context, event, level, is_reply_to_viewer):
            yield event, reason


def _find_event_reason(
    context: ViewContext, event: Event, level: str, is_reply_to_viewer: bool
) -> str | None:
    concerns = EVENT_TYPES[event.kind].concerns
    if event.params.get("retracted"):
        return None
    if Concern.AUDIENCE in concerns:
        return event.kind
    if Concern.MENTIONED in concerns and _is_mentioned(context, event):
        return Reason.MENTION
    if Concern.REPLIED_TO in concerns and is_reply_to_viewer:
        return Reason.REPLY
    if Concern.FOLLOWERS in concerns and level == NotificationLevel.EVERYTHING:
        return Reason.POST
    return None


def _is_mentioned(context: ViewContext, event: Event) -> bool:
    if "@[" not in event.text:
        return False
    index = NameIndex(list_addressees(context, event.audience))
    return any(
        context.viewer.seat_uid in addressee.seat_uids
        for mention in parse_mentions(event.text, index)
        for addressee in mention.addressees
    )


def _get_own_original_uids(context: ViewContext, events: Sequence[Event]) -> set[str]:
    """Return the uids of the viewer's posts to which one of `events` replies."""
    if not (uids := {event.params["reply_to"] for event in events if "reply_to" in event.params}):
        return set()
    originals = context.query_visible(Event).filter(uid__in=uids, seat__uid=context.viewer.seat_uid)
    return set(originals.values_list("uid", flat=True))
