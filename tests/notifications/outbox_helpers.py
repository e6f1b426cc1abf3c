"""Runs the notification worker's steps on demand."""

from django.utils import timezone

from notifications.inbox.scanning import scan_changed_campaigns
from notifications.models import DestinationLock, OutboxMessage
from notifications.outbox import sending
from notifications.outbox.queue import wakeup_event
from tooling.harness.dom_patching import parse_html


def drain_outbox():
    """Send every due message on the calling thread."""
    wakeup_event.set()
    while wakeup_event.is_set():
        wakeup_event.clear()
        for claim in sending.claim_due_messages():
            sending.send_claim(claim)


def make_messages_due():
    OutboxMessage.objects.update(due_at=timezone.now())
    DestinationLock.objects.all().delete()


def deliver_notifications():
    """Derive notifications, and send their messages without waiting for any delay."""
    scan_changed_campaigns()
    make_messages_due()
    drain_outbox()


def list_inbox_titles(seat_client):
    scan_changed_campaigns()
    titles = parse_html(seat_client.get_html("/inbox/")).select(".inbox-title")
    for title in titles:
        for unread_label in title.select(".unseen"):
            unread_label.decompose()
    return [title.text for title in titles]
