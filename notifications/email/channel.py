"""The e-mail channels. A destination is the `uid` of an `EmailAddress`."""

from abc import abstractmethod
from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.core.mail import EmailMessage
from django.utils import translation

from accounts.devices import can_be_notified
from notifications.email import addresses
from notifications.email.delivery import REJECTED, build_email, deliver_email
from notifications.email.messages import format_confirmation, format_digest
from notifications.models import EmailAddress, Notification, OutboxMessage
from notifications.outbox import batching
from notifications.outbox.channels import Channel, DeliveryResult, register_channel
from notifications.selectors.messages import list_unread_messages


class EmailChannel(Channel[EmailMessage]):
    @abstractmethod
    def compose_email(
        self, row: EmailAddress, messages: Sequence[OutboxMessage]
    ) -> EmailMessage | None:
        """Called with the recipient's language active."""

    def build_payload(
        self, destination: str, messages: Sequence[OutboxMessage]
    ) -> EmailMessage | None:
        row = EmailAddress.objects.select_related("user").filter(uid=destination).first()
        if not row or not addresses.is_email_enabled() or not can_be_notified(row.user):
            return None
        with translation.override(row.user.language or row.language):
            return self.compose_email(row, messages)

    def send_payload(self, payload: EmailMessage) -> DeliveryResult:
        return deliver_email(payload)

    def record_result(self, destination: str, result: DeliveryResult) -> None:
        if not result.should_retry:
            EmailAddress.objects.filter(uid=destination).update(was_rejected=result == REJECTED)


@register_channel
class ConfirmationChannel(EmailChannel):
    name = addresses.CONFIRMATION_CHANNEL_NAME
    max_message_age = timedelta(days=1)

    def compose_email(self, row: EmailAddress, messages: Sequence[OutboxMessage]) -> EmailMessage:
        subject, body = format_confirmation(addresses.CONFIRMATION_LINK.build_url(row))
        return build_email(row.address, subject, body)


@register_channel
class DigestChannel(EmailChannel):
    name = "email"
    max_message_age = timedelta(days=2)

    def enqueue_notifications(
        self, campaign_pk: int, notifications: Sequence[Notification]
    ) -> None:
        if not addresses.is_email_enabled():
            return
        seat_pks = {notification.seat_id for notification in notifications}
        rows = EmailAddress.objects.filter(is_confirmed=True, user__seats__in=seat_pks)
        for uid, seat_pk in rows.values_list("uid", "user__seats"):
            batching.enqueue_seat_notifications(
                self.name,
                uid.hex,
                notifications,
                seat_pk=seat_pk,
                campaign_pk=campaign_pk,
                delay=timedelta(minutes=settings.EMAIL_DIGEST_DELAY_MINUTES),
            )

    def can_batch(self, oldest_message: OutboxMessage) -> bool:
        return batching.has_unread_notification(oldest_message)

    def compose_email(
        self, row: EmailAddress, messages: Sequence[OutboxMessage]
    ) -> EmailMessage | None:
        notification_pks = batching.list_notification_pks(messages)
        if not (unread_messages := list_unread_messages(row.user, notification_pks)):
            return None
        unsubscribe_url = addresses.UNSUBSCRIBE_LINK.build_url(row)
        subject, body = format_digest(unread_messages, unsubscribe_url, row.time_zone)
        return build_email(row.address, subject, body, unsubscribe_url)
