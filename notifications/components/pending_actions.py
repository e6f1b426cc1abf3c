"""Data for the browser tab's title on every campaign page; see `js/log/title.js`."""

from dataclasses import dataclass

from campaigns.access import ViewContext
from campaigns.components.base import Component
from campaigns.components.registry import register_panel
from campaigns.event_types import get_post_kinds
from campaigns.log.selectors import get_log_window
from campaigns.selectors import get_campaign
from notifications.selectors.pending_actions import list_pending_actions


@dataclass(frozen=True)
class PendingActionIndicator(Component):
    template = "notifications/pending_count.html"
    pending_count: int
    # Latest post by another seat. The browser tracks read state, so it counts changes of this uid.
    latest_post_uid: str


@register_panel("bar", 90)
def build_pending_action_indicator(context: ViewContext) -> PendingActionIndicator | None:
    if get_campaign(context.snapshot).read_only or context.viewer.impersonator_seat_uid:
        return None
    post_kinds = get_post_kinds()
    other_post_uids = (
        entry.uid
        for entry in reversed(get_log_window(context.snapshot, context.viewer, "").entries)
        if entry.kind in post_kinds and entry.seat != context.viewer.seat_uid
    )
    return PendingActionIndicator(
        "awaited", len(list_pending_actions(context)), next(other_post_uids, "")
    )
