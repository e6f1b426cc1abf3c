"""The link from a seat's notification settings to its user's e-mail settings."""

from dataclasses import dataclass

from campaigns.access import ViewContext
from campaigns.components.base import Component
from campaigns.components.registry import register_panel
from notifications.email.addresses import is_email_enabled


@dataclass(frozen=True)
class EmailLinkPanel(Component):
    template = "notifications/email/settings_link.html"


@register_panel("notification-settings", 20)
def build_email_link_panel(context: ViewContext) -> EmailLinkPanel | None:
    return EmailLinkPanel("email-settings-link") if is_email_enabled() else None
