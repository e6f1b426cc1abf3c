from django.contrib.auth import SESSION_KEY
from django.test import Client

from accounts.models import User
from campaigns.models import SeatRequest
from tests.support.users import SeatClient


def create_guest_seat(campaign_uid, name, role="player"):
    guest = SeatClient(name).join_campaign(campaign_uid, role)
    User.objects.filter(pk=guest.user.pk).update(is_guest=True)
    return guest


def request_seat(invite_url, name, client=None):
    """Request the seat `name` from `client` or a new device, and return the `SeatRequest`."""
    client = client or Client()
    assert client.post(invite_url, {"name": name, "request_seat": ""}).status_code == 302
    return SeatRequest.objects.get(user=client.session[SESSION_KEY])
