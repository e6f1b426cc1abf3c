"""The Discord sections of the GM's settings and of a seat's notification settings."""

from dataclasses import dataclass

from campaigns.access import ViewContext
from campaigns.components.base import Component
from campaigns.components.registry import register_panel
from notifications.selectors.webhook_settings import (
    WebhookSettings,
    find_own_discord_user_id,
    find_webhook_settings,
)


@dataclass(frozen=True)
class DiscordSettingsPanel(Component):
    template = "notifications/discord.html"
    webhook: WebhookSettings | None


@dataclass(frozen=True)
class DiscordUserPanel(Component):
    template = "notifications/discord_user.html"
    user_id: str


@register_panel("notification-settings", 10)
def build_discord_user_panel(context: ViewContext) -> DiscordUserPanel | None:
    user_id = find_own_discord_user_id(context)
    return None if user_id is None else DiscordUserPanel("discord-user", user_id)


@register_panel("settings", 50)
def build_discord_settings_panel(context: ViewContext) -> DiscordSettingsPanel:
    return DiscordSettingsPanel("discord", find_webhook_settings(context))
