"""The controls with which a player marks their own seat as away, and as back."""

from dataclasses import dataclass

from campaigns.access import ViewContext
from campaigns.choices import Role
from campaigns.components.base import Component
from campaigns.components.registry import register_panel
from campaigns.selectors import SeatData, get_campaign, get_seats


@dataclass(frozen=True)
class AwayMenuItem(Component):
    template = "campaigns/people/away.html#menu_item"
    seat: str


@dataclass(frozen=True)
class AwayNotice(Component):
    template = "campaigns/people/away.html#notice"
    seat: str


@register_panel("menu", 36)
def build_away_menu_item(context: ViewContext) -> AwayMenuItem | None:
    seat = _find_player_seat(context)
    return AwayMenuItem("mark-away", seat.uid) if seat and not seat.is_away else None


@register_panel("notices", 30)
def build_away_notice(context: ViewContext) -> AwayNotice | None:
    seat = _find_player_seat(context)
    return AwayNotice("away", seat.uid) if seat and seat.is_away else None


def _find_player_seat(context: ViewContext) -> SeatData | None:
    if context.viewer.role != Role.PLAYER or get_campaign(context.snapshot).read_only:
        return None
    return get_seats(context.snapshot)[context.viewer.seat_uid]
