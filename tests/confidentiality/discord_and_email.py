"""Collects what would be sent to Discord, and to an e-mail address of each seat."""

import re

from notifications.models import EmailAddress
from notifications.outbox.channels import CHANNELS
from notifications.outbox.sending import query_sendable_messages
from tests.confidentiality.entities import Post, Resolution
from tests.confidentiality.labels import Reader

# It is in a label only if every seat is.
UNRELATED_SEAT = Reader("an unrelated seat", "spectator")


def pop_payloads(game, channel_name):
    """Yield each queued message with its payload, as if none were batched."""
    # Hypothesis replays a failed sequence, whose first campaign still has messages.
    messages = query_sendable_messages().filter(
        channel=channel_name, campaign__uid=game.campaign.uid
    )
    for message in messages.order_by("pk"):
        if payload := CHANNELS[channel_name].build_payload(message.destination, [message]):
            yield message, payload
    messages.delete()


def iter_ping_problems(model, message, payload):
    """A ping has no marker, but discloses that its subject exists and concerns its seat."""
    known_ids = {seat.discord_user_id for seat in model.list_seats()}
    if re.findall(r"<@(\d+)>", payload.content) != payload.user_ids:
        yield "its mentions differ from the allowed ones"
    if not known_ids.issuperset(payload.user_ids):
        yield "it pings someone who has no seat, or who gave no id"
    subject_uid = message.params.get("event") or message.params.get("resolution")
    for entity_class in (Post, Resolution) if subject_uid else ():
        for subject in model.list_entities(entity_class, uid=subject_uid):
            if not UNRELATED_SEAT.is_in_label(subject.get_label()):
                yield f"its subject {subject_uid} is not table-wide"


class EmailCollector:
    def __init__(self, game):
        self.game = game
        self.readers_by_address = {}

    def confirm_addresses(self):
        """A seat's new holder gets an address too, and its former holder keeps one."""
        for reader in self.game.model.list_seats():
            user = reader.seat_client.user
            if (address := f"user{user.pk}@example.invalid") not in self.readers_by_address:
                EmailAddress.objects.create(
                    user=user, address=address, language="en", is_confirmed=True
                )
                self.readers_by_address[address] = reader

    def pop_emails(self):
        for _message, email in pop_payloads(self.game, "email"):
            yield self.readers_by_address[email.to[0]], f"{email.subject}\n{email.body}"
