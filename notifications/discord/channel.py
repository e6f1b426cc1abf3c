"""The Discord channel. A destination is the primary key of a `Webhook`."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from django.utils import translation

from campaigns.access import ViewContext
from campaigns.cache import Snapshot, run_with_snapshot
from campaigns.language import get_campaign_language
from campaigns.selectors import get_campaign
from campaigns.transactions import lock_campaign
from campaigns.visibility import PUBLIC
from notifications.choices import PERMANENT_PROBLEMS
from notifications.discord.delivery import DiscordPayload, DiscordResult, deliver_message
from notifications.discord.messages import format_discord_message, prepend_pings
from notifications.discord.outbox import CHANNEL_NAME
from notifications.discord.pings import PING_ONLY_KINDS, PING_REASONS, list_user_ids
from notifications.discord.public_params import resolve_params
from notifications.models import DiscordUser, Notification, OutboxMessage, Webhook
from notifications.outbox.channels import Channel, DeliveryResult, register_channel
from notifications.outbox.queue import enqueue_message
from notifications.webhook_urls import add_thread_id


@register_channel
class DiscordChannel(Channel[DiscordPayload]):
    name = CHANNEL_NAME

    def enqueue_notifications(
        self, campaign_pk: int, notifications: Sequence[Notification]
    ) -> None:
        """Queue one message per cause. `build_payload` discards it unless the cause is public."""
        webhooks = Webhook.objects.filter(campaign=campaign_pk)
        if not (webhook := webhooks.exclude(trouble__in=PERMANENT_PROBLEMS).first()):
            return
        discord_users = DiscordUser.objects.filter(seat__campaign=campaign_pk)
        seat_uids_by_pk = dict(discord_users.values_list("seat", "seat__uid"))
        seat_uids_by_cause: dict[tuple[str, str], list[str]] = defaultdict(list)
        for row in notifications:
            if row.reason in PING_REASONS and row.seat_id in seat_uids_by_pk:
                seat_uids_by_cause[row.reason, row.subject].append(seat_uids_by_pk[row.seat_id])
        for (reason, event_uid), seat_uids in seat_uids_by_cause.items():
            params = {"event": event_uid, "seats": seat_uids}
            enqueue_message(self.name, str(webhook.pk), reason, params, campaign_pk=campaign_pk)

    def build_payload(
        self, destination: str, messages: Sequence[OutboxMessage]
    ) -> DiscordPayload | None:
        [message] = messages
        if not (webhook := _find_webhook(destination)):
            return None
        return run_with_snapshot(webhook.campaign.uid, partial(_build_payload, webhook, message))

    def send_payload(self, payload: DiscordPayload) -> DeliveryResult:
        return deliver_message(payload)

    def record_result(self, destination: str, result: DeliveryResult) -> None:
        """Write in a command transaction, so that the GM's settings page updates."""
        # An ordinary rate limit delivered nothing, so an earlier problem may still hold.
        is_inconclusive = result.should_retry and not result.error
        if is_inconclusive or not (webhook := _find_webhook(destination)):
            return
        fields = {"trouble": result.error, "error_code": 0, "address": webhook.address}
        if isinstance(result, DiscordResult):
            fields["error_code"] = result.error_code
            if result.thread_id:
                fields["address"] = add_thread_id(webhook.address, result.thread_id)
        if any(getattr(webhook, name) != value for name, value in fields.items()):
            with lock_campaign(webhook.campaign.uid):
                Webhook.objects.filter(pk=webhook.pk).update(**fields)


def _find_webhook(destination: str) -> Webhook | None:
    return Webhook.objects.select_related("campaign").filter(pk=destination).first()


def _build_payload(
    webhook: Webhook, message: OutboxMessage, snapshot: Snapshot
) -> DiscordPayload | None:
    campaign = get_campaign(snapshot)
    with translation.override(get_campaign_language(snapshot, webhook.language)):
        params = resolve_params(ViewContext(snapshot, PUBLIC), message.kind, message.params)
        if params is None:
            return None
        content = format_discord_message(message.kind, params, campaign.uid, campaign.name)
    user_ids = list_user_ids(snapshot, params.get("seats", ()))
    if message.kind in PING_ONLY_KINDS and not user_ids:
        return None
    content, pinged_ids = prepend_pings(content, user_ids)
    return DiscordPayload(webhook.address, content, pinged_ids, thread_name=campaign.name)
