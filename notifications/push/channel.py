"""The Web Push channel. A destination is one subscription and one campaign."""

from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.templatetags.static import static
from django.utils import translation
from django.utils.crypto import salted_hmac
from django.utils.translation import ngettext

from notifications.choices import Reason
from notifications.models import Notification, OutboxMessage, PushSubscription
from notifications.outbox import batching
from notifications.outbox.channels import Channel, DeliveryResult, register_channel
from notifications.push.delivery import TIME_TO_LIVE, PushPayload, deliver_push
from notifications.push.endpoints import find_allowed_origin
from notifications.push.subscriptions import find_active_subscription
from notifications.push.vapid import build_authorization_header
from notifications.selectors.messages import Message, build_messages, query_notifications

# A page that shows the table marks a notification as read within this time, which cancels its push.
READ_TIMEOUT = timedelta(seconds=5)
# In code points. At 6 bytes each in JSON, they fit in the 3,993 bytes that RFC 8291 leaves.
MAX_TITLE_LENGTH = 160
MAX_BODY_LENGTH = 400
# RFC 8030 allows 32 characters of the base64url alphabet.
TOPIC_LENGTH = 32


@register_channel
class PushChannel(Channel[PushPayload]):
    name = "push"
    max_message_age = TIME_TO_LIVE

    def enqueue_notifications(
        self, campaign_pk: int, notifications: Sequence[Notification]
    ) -> None:
        seat_pks = {notification.seat_id for notification in notifications}
        subscriptions = PushSubscription.objects.filter(device__user__seats__in=seat_pks)
        for subscription_pk, seat_pk in subscriptions.values_list("pk", "device__user__seats"):
            batching.enqueue_seat_notifications(
                self.name,
                f"{subscription_pk} {campaign_pk}",
                notifications,
                seat_pk=seat_pk,
                campaign_pk=campaign_pk,
                delay=READ_TIMEOUT,
            )

    def can_batch(self, oldest_message: OutboxMessage) -> bool:
        return batching.has_unread_notification(oldest_message)

    def build_payload(
        self, destination: str, messages: Sequence[OutboxMessage]
    ) -> PushPayload | None:
        subscription_pk, campaign_pk = map(int, destination.split())
        subscription = find_active_subscription(subscription_pk)
        # Validated again, because the host may have removed the origin from `PUSH_ORIGINS`.
        if not subscription or not (origin := find_allowed_origin(subscription.endpoint)):
            return None
        user = subscription.device.user
        unread_rows = query_notifications(user).filter(seat__campaign=campaign_pk, is_read=False)
        queued_pks = batching.list_notification_pks(messages)
        with translation.override(user.language or subscription.language):
            if not (queued_messages := build_messages(unread_rows.filter(pk__in=queued_pks))):
                return None
            # The newest one, unless it is a mere post and another concerns the user.
            lead_message = min(queued_messages, key=lambda message: message.reason == Reason.POST)
            data = _build_push_data(
                lead_message, len(build_messages(unread_rows)), subscription.time_zone
            )
        return PushPayload(
            endpoint=subscription.endpoint,
            keys={"p256dh": subscription.p256dh, "auth": subscription.auth},
            authorization=build_authorization_header(origin),
            # Opaque, so that the push service cannot link the members of a campaign.
            topic=salted_hmac("push-topic", destination, algorithm="sha256").hexdigest()[
                :TOPIC_LENGTH
            ],
            urgency="normal" if lead_message.reason == Reason.POST else "high",
            data=data,
        )

    def send_payload(self, payload: PushPayload) -> DeliveryResult:
        return deliver_push(payload)

    def record_result(self, destination: str, result: DeliveryResult) -> None:
        if result.is_gone:
            PushSubscription.objects.filter(pk=destination.split()[0]).delete()


def _build_push_data(message: Message, unread_count: int, time_zone: str) -> dict[str, str]:
    """`unread_count` covers the campaign, since this replaces its earlier push on the device."""
    content = message.content
    heading = message.campaign_name
    if unread_count > 1:
        count_format = ngettext("%(count)d notification", "%(count)d notifications", unread_count)
        heading += " · " + count_format % {"count": unread_count}
    body = heading if content.is_private or not content.text else f"{heading}\n{content.text}"
    return {
        "title": content.format_title(time_zone)[:MAX_TITLE_LENGTH],
        "body": body[:MAX_BODY_LENGTH],
        "url": settings.PUBLIC_URL + content.path,
        "tag": message.campaign_uid,
        "icon": static("icon-192.png"),
    }
