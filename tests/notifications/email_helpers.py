"""Gives a user an e-mail address, with the requests that a browser sends."""

from django.test import Client

from tests.notifications.mock_smtp import list_link_paths
from tests.notifications.outbox_helpers import drain_outbox

ADDRESS = "edith@example.org"


def save_address(seat_client, address=ADDRESS, **fields):
    response = seat_client.client.post(
        "/account/email/", {"address": address, **fields}, follow=True
    )
    drain_outbox()
    return response.text


def confirm_address(seat_client, smtp, **fields):
    save_address(seat_client, **fields)
    [path] = list_link_paths(smtp.messages[-1])
    assert "is confirmed" in Client().post(path).text
    smtp.envelopes.clear()
