"""Rebuilds a queued message's parameters from what the whole table can view when it is sent."""

from campaigns.access import ViewContext
from campaigns.log.selectors import list_log_entries_by_uid
from chat.selectors.safety import is_paused
from notifications.choices import Reason
from notifications.discord.messages import Params
from notifications.discord.pending_notifications import group_by_resolution, list_seat_actions
from notifications.schedule.descriptions import SESSION_DATE_FORMATS
from notifications.schedule.selectors import is_date_event_relevant
from notifications.selectors.message_contents import build_entry_path


def resolve_params(context: ViewContext, kind: str, params: Params) -> Params | None:
    """Return None if the subject is hidden or obsolete. `context` has the viewer `PUBLIC`.

    A message that release 0.1.0 queued names no subject, and keeps its stored parameters.
    """
    if kind == Reason.PAUSE:
        return params if is_paused(context.snapshot) else None
    if "event" in params:
        return _resolve_event_params(context, kind, params)
    if "seats" in params:
        return _resolve_pending_params(context, params)
    return params


def _resolve_event_params(context: ViewContext, kind: str, params: Params) -> Params | None:
    entries = list_log_entries_by_uid(context, [params["event"]])
    if not entries:
        return None
    [entry] = entries
    seat_uids = params.get("seats", [])
    if kind in (Reason.MENTION, Reason.REPLY):
        # A ping for a reply discloses who wrote the original.
        if entry.params.get("retracted") or (kind == Reason.REPLY and not entry.original):
            return None
        path = build_entry_path(context, entry)
        return {"name": str(entry.speaker or entry.author), "seats": seat_uids, "path": path}
    if kind in SESSION_DATE_FORMATS:
        if not is_date_event_relevant(context.snapshot, entry, ""):
            return None
        seat_uids = [
            uid for uid in seat_uids if is_date_event_relevant(context.snapshot, entry, uid)
        ]
    return {**entry.params, "seats": seat_uids}


def _resolve_pending_params(context: ViewContext, params: Params) -> Params | None:
    remaining_actions = (
        each
        for each in list_seat_actions(context.snapshot)
        if each.action.resolution == params["resolution"] and each.seat.uid in params["seats"]
    )
    return next(iter(group_by_resolution(context.snapshot.uid, remaining_actions)), None)
