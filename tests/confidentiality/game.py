"""One campaign under test, with its model: what a rule uses to choose and send a command."""

from dataclasses import dataclass
from random import Random

from django.urls import NoReverseMatch, reverse

from tests.confidentiality import storage
from tests.confidentiality.api_access import ApiAccess
from tests.confidentiality.html_forms import read_form_fields
from tests.confidentiality.labels import Reader
from tests.confidentiality.model import Model
from tests.support.users import UserFixtures

# How often a command is sent by a player who cannot see its subject, and must be rejected.
OUTSIDER_PROBABILITY = 0.04
# How often a choice is among the newest objects, so that commands build on each other.
RECENT_PROBABILITY = 0.6
RECENT_COUNT = 3
API_COMMAND_INTERVAL = 20


class NotApplicableError(Exception):
    """The rule has nothing to act on in this state, and has sent nothing."""


class RejectedError(Exception):
    """The product rejected the command, so the model stays as it is."""


@dataclass
class Undo:
    seat: Reader
    fields: str
    subject: object
    step_index: int


class Game:
    def __init__(self, seed):
        self.random = Random(seed)
        self.campaign = UserFixtures()
        self.model = Model()
        roles = ("gm", "player", "player", "spectator")
        for seat_client, role in zip(self.campaign.members, roles, strict=True):
            self.model.seats.append(Reader(seat_client.name, role, seat_client, is_seated=True))
        self.api_access = ApiAccess(self)
        self.history = []
        self.undos_by_command = {}
        self.public_tokens = []
        self.overlay_tokens = []
        # Objects that exist once, by name.
        self.singletons = {}
        self.is_seeding = True
        # The reader for whom `surfaces` is choosing parameters.
        self.surface_reader = None
        self.begin_step("")

    def begin_step(self, command):
        self.command = command
        # The object whose home surface is checked after the step.
        self.subject = None
        self.outsider = None
        self.was_confirmed = False
        # Each response's reader, and the markers in it that were not allowed before the command.
        self.response_markers = []

    @property
    def gm(self):
        return next(seat for seat in self.model.list_seats() if seat.is_gm)

    def draw_boolean(self, probability=0.5):
        return self.random.random() < probability

    def choose_item(self, items):
        items = list(items)
        if not items:
            raise NotApplicableError
        if self.draw_boolean(RECENT_PROBABILITY):
            items = items[-RECENT_COUNT:]
        return self.random.choice(items)

    def choose_subset(self, items):
        return [item for item in items if self.draw_boolean()]

    def choose_subject(self, entity_class, condition=None, **attributes):
        entities = self.model.list_entities(entity_class, **attributes)
        self.subject = self.choose_item(filter(condition, entities))
        return self.subject

    def choose_player(self, entity=None, condition=None):
        """Return a GM or a player who can see `entity` and meets `condition`, or an outsider."""
        seats = [seat for seat in self.model.list_seats() if seat.can_play]
        readers = [seat for seat in seats if not entity or seat.is_in_label(entity.get_label())]
        outsiders = [seat for seat in seats if seat not in readers]
        if outsiders and not self.is_seeding and self.draw_boolean(OUTSIDER_PROBABILITY):
            self.outsider = self.random.choice(outsiders)
            return self.outsider
        return self.random.choice(list(filter(condition, readers)) or [self.gm])

    def add_subject(self, entity):
        self.subject = self.model.add_entity(entity)
        return entity

    def create_marker(self, field_name):
        return self.model.create_marker(f"{field_name} of {self.command}, step {len(self.history)}")

    def create_markers(self, *field_names):
        return {name: self.create_marker(name) for name in field_names}

    def create_image_marker(self, uploader):
        """Return a marker for the image that the last command stored. `uploader` keeps it."""
        uid = storage.get_latest_value(self, "campaigns.Image")
        marker = self.model.create_image_marker(uid, f"image of {self.command}")
        marker.keepers.add(uploader)
        return marker

    def build_url(self, request, **extra_query):
        query = {**(request.query or {}), **extra_query}
        try:
            return reverse(request.name, args=[self.campaign.uid, *request.args], query=query)
        except NoReverseMatch:
            return reverse(request.name, args=request.args, query=query)

    def fetch_html(self, seat, request):
        """Return the page from which `seat` takes a command's fields."""
        client, url = seat.seat_client.client, self.build_url(request)
        response = client.post(url, request.data) if request.data else client.get(url)
        self._record_response(seat, response.text)
        if response.status_code != 200:
            raise NotApplicableError
        return response.text

    def send_command(self, seat, /, **fields):
        """Send the step's command, and confirm it if asked. Return the response's `answer`."""
        fields = {name: "on" if value is True else value for name, value in fields.items()}
        fields = {name: value for name, value in fields.items() if value is not False}
        answer = self._post_command(seat, fields)
        confirmation = read_form_fields(answer.get("dialog", ""), self.command)
        # Only a rejection asks for confirmation. An accepted command's dialog offers new commands.
        if confirmation is not None and "refused" in answer:
            self.was_confirmed = True
            answer = self._post_command(seat, fields | confirmation)
        if "refused" in answer:
            raise RejectedError(answer["refused"])
        assert seat is not self.outsider, f"{seat.name} cannot see the subject of {self.command}"
        if "undo" in answer:
            command, undo_fields = answer["undo"]
            undo = Undo(seat, undo_fields, self.subject, len(self.history))
            self.undos_by_command[command] = undo
        return answer

    def _post_command(self, seat, fields):
        url = reverse("do", args=[self.campaign.uid, self.command])
        headers = {"Command-Id": f"{len(self.history):020}"}
        description = " ".join(f"{name}={str(value)!r}" for name, value in fields.items())
        self.history.append(f"{seat.name} ({seat.role}): {self.command} {description}")
        if len(self.history) % API_COMMAND_INTERVAL == 0:
            api_text = self.api_access.rehearse_command(seat, self.command, fields)
            self._record_response(seat, api_text, sent_text=description)
        response = seat.seat_client.client.post(url, fields, headers=headers)
        assert response.status_code == 200, f"{url} returned status {response.status_code}"
        answer = response.json()["answer"]
        if "refused" in answer:
            self.history[-1] += f" -> rejected: {answer['refused']}"
        elif "uid" in answer:
            self.history[-1] += f" -> {answer['uid']}"
        self._record_response(seat, response.text, sent_text=description)
        return answer

    def _record_response(self, seat, text, sent_text=""):
        markers = [
            marker
            for marker in self.model.find_markers(text)
            if marker.text not in sent_text and not self.model.is_allowed(marker, seat)
        ]
        self.response_markers.append((seat, markers))
