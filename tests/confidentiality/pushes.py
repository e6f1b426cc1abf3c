"""Subscribes every seat's device to Web Push, and collects what would be sent to it."""

from django.urls import reverse

from notifications.inbox.scanning import scan_changed_campaigns
from tests.confidentiality.discord_and_email import pop_payloads
from tests.notifications.mock_push import MockSubscription

# The test allows this origin. Payloads are only built, so nothing is sent to it.
PUSH_ORIGIN = "https://push.invalid"


class PushCollector:
    def __init__(self, game):
        self.game = game
        self.readers_by_endpoint = {}
        self.subscribed_clients = set()

    def derive_notifications(self):
        for reader in self.game.model.list_seats():
            if (client := reader.seat_client.client) not in self.subscribed_clients:
                fields = MockSubscription(PUSH_ORIGIN, server_key="").build_form_fields()
                assert client.post(reverse("push_subscription"), fields).status_code == 200
                self.subscribed_clients.add(client)
                self.readers_by_endpoint[fields["endpoint"]] = reader
        scan_changed_campaigns()

    def pop_pushes(self):
        """Yield the recipient and the data of each queued message, as if none were collapsed."""
        for _message, payload in pop_payloads(self.game, "push"):
            yield self.readers_by_endpoint[payload.endpoint], payload.data
