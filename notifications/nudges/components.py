"""The GM's dialog that lists the awaited players, and its menu item."""

from dataclasses import dataclass

from campaigns.access import ViewContext
from campaigns.components.base import Component
from campaigns.components.registry import register_dialog, register_panel
from campaigns.selectors import get_campaign
from notifications.nudges.selectors import AwaitedSeat, list_awaited_seats


@dataclass(frozen=True)
class AwaitedMenuItem(Component):
    template = "notifications/nudges.html#menu_item"


@dataclass(frozen=True)
class AwaitedRow:
    seat_uid: str
    name: str
    action_labels: tuple[str, ...]


@dataclass(frozen=True)
class AwaitedDialog(Component):
    template = "notifications/nudges.html#dialog"
    rows: tuple[AwaitedRow, ...]


@register_panel("menu", 37)
def build_awaited_menu_item(context: ViewContext) -> AwaitedMenuItem | None:
    if not context.viewer.is_gm or get_campaign(context.snapshot).read_only:
        return None
    return AwaitedMenuItem("awaited-opener")


@register_dialog("awaited")
def build_awaited_dialog(context: ViewContext) -> AwaitedDialog:
    return AwaitedDialog("awaited-seats", tuple(map(_build_row, list_awaited_seats(context))))


def _build_row(awaited: AwaitedSeat) -> AwaitedRow:
    labels = dict.fromkeys(str(action.code.label) for action in awaited.actions)
    return AwaitedRow(awaited.seat.uid, awaited.seat.name, tuple(labels))
