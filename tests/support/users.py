"""Test users: a GM, an English player, a French player, a spectator and two non-members."""

from functools import cached_property

from django.conf import settings
from django.http import QueryDict
from django.test import Client
from django.urls import reverse
from django.utils import translation
from django.utils.http import urlencode

from accounts.models import User
from campaigns.access import ViewContext, build_viewer
from campaigns.actions.creation import create_campaign
from campaigns.cache import get_latest_snapshot
from campaigns.choices import Role
from campaigns.commands import execute_command
from campaigns.models import Seat, generate_uid
from campaigns.transactions import lock_campaign


class DownloadingClient(Client):
    """Reads each streamed response to its end, as a browser does, which closes its file."""

    def request(self, **request):
        response = super().request(**request)
        if response.streaming:
            response.streaming_content = [b"".join(response.streaming_content)]
        return response


class SeatClient:
    def __init__(self, name, language="en"):
        self.name = name
        self.language = language
        self.user = User.objects.create_user(f"user-{generate_uid()}", name=name, language=language)
        self.campaign_uid = self.seat_uid = None

    def set_language(self, language):
        self.language = self.user.language = language
        self.user.save(update_fields=["language"])

    def join_campaign(self, campaign_uid, role):
        with lock_campaign(campaign_uid) as context:
            seat = context.create_row(Seat, name=self.name, role=role)
            seat.holders.add(self.user)
        self.campaign_uid, self.seat_uid = campaign_uid, seat.uid
        return self

    def create_campaign(self, name):
        seat = create_campaign(name, self.user, self.name)
        self.campaign_uid, self.seat_uid = seat.campaign.uid, seat.uid
        return self

    def run_command(self, name, /, *, command_id=None, **fields):
        """Run the command `name`. Return its `CommandResult`, or raise `CommandRejectedError`."""
        files = {key: fields.pop(key) for key in list(fields) if hasattr(fields[key], "read")}
        data = QueryDict(urlencode(fields, doseq=True))
        with translation.override(self.language):
            return execute_command(
                self.campaign_uid, self.seat_uid, name, data, files=files, command_id=command_id
            )

    def build_context(self, **params):
        snapshot = get_latest_snapshot(self.campaign_uid)
        return ViewContext(snapshot, build_viewer(snapshot, self.seat_uid), params)

    @cached_property
    def client(self):
        client = DownloadingClient(headers={"accept-language": self.language})
        client.force_login(self.user)
        client.cookies[settings.LANGUAGE_COOKIE_NAME] = self.language
        return client

    def get_html(self, url):
        response = self.client.get(url)
        assert response.status_code == 200, f"{url} returned status {response.status_code}"
        return response.text


class UserFixtures:
    def __init__(self):
        self.gm = SeatClient("Greta").create_campaign("The Salt Road")
        self.uid = self.gm.campaign_uid
        self.english = SeatClient("Edith").join_campaign(self.uid, Role.PLAYER)
        self.french = SeatClient("François", "fr").join_campaign(self.uid, Role.PLAYER)
        self.spectator = SeatClient("Sam").join_campaign(self.uid, Role.SPECTATOR)
        self.members = [self.gm, self.english, self.french, self.spectator]

    @cached_property
    def outsider(self):
        """The GM of another campaign."""
        return SeatClient("Otto").create_campaign("Elsewhere")

    @cached_property
    def anonymous_client(self):
        return Client()

    def build_url(self, name, *args, **query):
        return reverse(name, args=[self.uid, *args], query=query)
