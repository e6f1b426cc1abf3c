"""The dialog in which a seat chooses what notifies it, and its entry in the menu."""

from dataclasses import dataclass

from campaigns.access import ViewContext
from campaigns.components.base import Component, Slot
from campaigns.components.registry import get_panel_slot, register_dialog, register_panel
from notifications.selectors.preferences import get_own_notification_level


@dataclass(frozen=True)
class NotificationsMenuItem(Component):
    template = "notifications/preferences.html#menu_item"


@dataclass(frozen=True)
class NotificationsDialog(Component):
    template = "notifications/preferences.html#dialog"
    level: str
    # The seat's settings for other channels.
    sections: Slot


@register_panel("menu", 40)
def build_notifications_menu_item(context: ViewContext) -> NotificationsMenuItem | None:
    if context.viewer.impersonator_seat_uid:
        return None
    return NotificationsMenuItem("notifications-menu-item")


@register_dialog("notifications")
def build_notifications_dialog(context: ViewContext) -> NotificationsDialog:
    return NotificationsDialog(
        "notification-preferences",
        level=get_own_notification_level(context),
        sections=get_panel_slot(context, "notification-settings"),
    )
