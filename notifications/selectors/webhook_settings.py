"""The Discord settings: the webhook for a GM, and each seat's own user id."""

from dataclasses import dataclass

from campaigns.access import ViewContext, require_gm
from notifications.choices import DeliveryProblem
from notifications.loaders import find_webhook, get_discord_user_ids


@dataclass(frozen=True)
class WebhookSettings:
    masked_url: str
    thread_id: str
    results: bool
    scenes: bool
    waits: bool
    delivery_error: DeliveryProblem | None
    error_code: int


def find_webhook_settings(context: ViewContext) -> WebhookSettings | None:
    require_gm(context)
    webhook = find_webhook(context.snapshot)
    if webhook is None:
        return None
    delivery_error = DeliveryProblem(webhook.trouble) if webhook.trouble else None
    return WebhookSettings(
        masked_url=webhook.masked_url,
        thread_id=webhook.thread_id,
        results=webhook.results,
        scenes=webhook.scenes,
        waits=webhook.waits,
        delivery_error=delivery_error,
        error_code=webhook.error_code,
    )


def find_own_discord_user_id(context: ViewContext) -> str | None:
    """Return None during impersonation, or if the campaign has no webhook and the seat no id."""
    if context.viewer.impersonator_seat_uid:
        return None
    user_id = get_discord_user_ids(context.snapshot).get(context.viewer.seat_uid, "")
    return user_id if user_id or find_webhook(context.snapshot) else None
