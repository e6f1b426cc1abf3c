"""The next session's date on the table, its dialog and its menu item."""

from dataclasses import dataclass
from datetime import datetime

from campaigns.access import ViewContext, require_found, require_gm
from campaigns.choices import Role
from campaigns.components.base import Component
from campaigns.components.registry import register_dialog, register_panel
from campaigns.selectors import get_campaign, get_seats
from notifications.schedule.selectors import NextSessionData, find_next_session


@dataclass(frozen=True)
class NextSessionPanel(Component):
    template = "notifications/schedule.html#panel"
    starts_at: datetime
    answer: str


@dataclass(frozen=True)
class NextSessionMenuItem(Component):
    template = "notifications/schedule.html#menu_item"
    is_scheduled: bool


@dataclass(frozen=True)
class NextSessionDialog(Component):
    template = "notifications/schedule.html#dialog"
    starts_at: datetime
    answer: str
    accepted_names: tuple[str, ...]
    declined_names: tuple[str, ...]
    unanswered_names: tuple[str, ...]
    is_gm: bool


@dataclass(frozen=True)
class SessionDateDialog(Component):
    template = "notifications/schedule.html#date_dialog"
    starts_at: datetime | None


@register_panel("table-scene", 4)
def build_next_session_panel(context: ViewContext) -> NextSessionPanel | None:
    if not (session := _find_displayed_session(context)):
        return None
    answer = session.get_answer(context.viewer.seat_uid)
    return NextSessionPanel("next-session", session.starts_at, answer)


@register_panel("menu", 35)
def build_next_session_menu_item(context: ViewContext) -> NextSessionMenuItem | None:
    is_scheduled = _find_displayed_session(context) is not None
    can_schedule = context.viewer.is_gm and not get_campaign(context.snapshot).read_only
    if not is_scheduled and not can_schedule:
        return None
    return NextSessionMenuItem("next-session-opener", is_scheduled)


@register_dialog("next-session")
def build_next_session_dialog(context: ViewContext) -> NextSessionDialog:
    session = require_found(_find_displayed_session(context))
    names_by_answer: dict[str, list[str]] = {"yes": [], "no": [], "": []}
    for seat in get_seats(context.snapshot).values():
        answer = session.get_answer(seat.uid)
        # A spectator may answer, but is not expected to.
        if answer or seat.role != Role.SPECTATOR:
            names_by_answer[answer].append(seat.name)
    return NextSessionDialog(
        "next-session-details",
        starts_at=session.starts_at,
        answer=session.get_answer(context.viewer.seat_uid),
        accepted_names=tuple(names_by_answer["yes"]),
        declined_names=tuple(names_by_answer["no"]),
        unanswered_names=tuple(names_by_answer[""]),
        is_gm=context.viewer.is_gm,
    )


@register_dialog("session-date")
def build_session_date_dialog(context: ViewContext) -> SessionDateDialog:
    require_gm(context)
    session = find_next_session(context.snapshot)
    return SessionDateDialog("session-date", session.starts_at if session else None)


def _find_displayed_session(context: ViewContext) -> NextSessionData | None:
    return None if get_campaign(context.snapshot).read_only else find_next_session(context.snapshot)
