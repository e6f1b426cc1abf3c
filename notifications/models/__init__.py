from notifications.models.discord import DiscordUser, Webhook
from notifications.models.email import EmailAddress
from notifications.models.inbox import Notification, ScanCursor, SeatPreference
from notifications.models.outbox import DestinationLock, OutboxMessage
from notifications.models.push import PushSubscription, VapidKey

__all__ = [
    "DestinationLock",
    "DiscordUser",
    "EmailAddress",
    "Notification",
    "OutboxMessage",
    "PushSubscription",
    "ScanCursor",
    "SeatPreference",
    "VapidKey",
    "Webhook",
]
