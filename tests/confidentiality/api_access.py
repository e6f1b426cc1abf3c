"""Gives each reader an API token, which it keeps using after it loses its seat."""

from unittest.mock import patch

from api.authentication import Credentials
from api.selectors.tokens import find_token
from api.streaming import EventStream
from tests.api.helpers import ApiClient, convert_to_json
from tests.authorization.helpers import roll_back_changes
from tests.confidentiality.entities import Character, Page, Resolution, Scene
from tests.confidentiality.markers import Request

URL_NAMES_BY_CLASS = {
    Character: "api_get_character",
    Page: "api_get_page",
    Resolution: "api_get_resolution",
    Scene: "api_get_scene",
}


def is_api_url(name):
    return name.startswith("api_")


def build_api_request(entity):
    """Return the request for `entity`, or for its nearest ancestor that is a resource."""
    for entity_class, name in URL_NAMES_BY_CLASS.items():
        if isinstance(entity, entity_class):
            return Request(name, (entity.uid,))
    return entity.parent and build_api_request(entity.parent)


class ApiAccess:
    def __init__(self, game):
        self.game = game
        self.clients_by_reader = {}
        self.streams_by_reader = {}

    def fetch_url(self, reader, url):
        client = self._get_client(reader)
        response = (client.http if client else self.game.campaign.anonymous_client).get(url)
        is_seated = self.game.model.has_access(reader)
        assert response.status_code in ((200, 404) if is_seated else (401,)), response.text
        return response

    def read_stream(self, reader):
        """A new stream replays the log from its start."""
        self._get_client(reader)
        stream = self.streams_by_reader.get(reader)
        return (stream and stream.read_events()) or []

    def rehearse_command(self, reader, name, fields):
        """Return the body of the API's response, and roll the command back."""
        client = self._get_client(reader)
        if not client:
            return ""
        # Open pages must not receive a revision that is rolled back.
        with roll_back_changes(), patch("campaigns.transactions._publish_revision"):
            return client.send_command(name, **convert_to_json(name, fields)).text

    def _get_client(self, reader):
        """Replace a revoked token only if the model says that `reader` has a seat."""
        client = self.clients_by_reader.get(reader)
        if self.game.model.has_access(reader) and not (client and find_token(client.secret)):
            client = self.clients_by_reader[reader] = ApiClient(reader.seat_client)
            credentials = Credentials(client.secret, find_token(client.secret))
            self.streams_by_reader[reader] = EventStream(credentials, cursor="")
        return client
