"""Records of map pins and in-world dates."""

from typing import Annotated

from django.utils.translation import gettext as _
from pydantic import Field

from campaigns.commands import CommandRejectedError
from campaigns.value_types import Uid
from exports.format.field_types import OptionalSessionUid, UidReference
from exports.format.record import RecordWithUid
from exports.format.validation_state import ValidationState
from journal.limits import MAX_PIN_COORDINATE, MAX_SORT_KEY_LENGTH, MAX_WORLD_DATE_LENGTH
from journal.models import MapPin, WorldDate
from journal.timeline.sort_keys import SORT_KEY_PATTERN

PIN_TARGET_TABLES = ("pages", "scenes", "characters")

Coordinate = Annotated[int, Field(ge=0, le=MAX_PIN_COORDINATE)]


class MapPinRecord(RecordWithUid):
    """A pin on an image of a page, visible to those who can view both the page and the target."""

    table = "map_pins"
    orm_model = MapPin
    first_format_version = 2

    page: Annotated[str, UidReference("pages")]
    image: Annotated[str, UidReference("images")]
    target: Uid
    """A uid in pages.jsonl, scenes.jsonl or characters.jsonl."""
    x: Coordinate
    """In thousandths of the image's width, from its left edge."""
    y: Coordinate
    """In thousandths of the image's height, from its top edge."""

    def validate_integrity(self, validation_state: ValidationState) -> None:
        if not any(self.target in validation_state.uids[table] for table in PIN_TARGET_TABLES):
            message = _("The pin “%(uid)s” links to no page, scene or character.")
            raise CommandRejectedError(message % {"uid": self.uid})


class WorldDateRecord(RecordWithUid):
    """The in-world date of either a page or a session."""

    table = "world_dates"
    orm_model = WorldDate
    first_format_version = 2

    page: Annotated[str | None, UidReference("pages")]
    session: OptionalSessionUid
    text: Annotated[
        str, Field(min_length=1, max_length=MAX_WORLD_DATE_LENGTH, pattern=r"^[^\r\n]*$")
    ]
    sort_key: Annotated[str, Field(max_length=MAX_SORT_KEY_LENGTH, pattern=SORT_KEY_PATTERN)]
    """Numbers from the largest unit to the smallest, such as "1625-3-12". May be empty."""

    def validate_integrity(self, validation_state: ValidationState) -> None:
        message = _("The date “%(uid)s” must be the only one of one page or one session.")
        message %= {"uid": self.uid}
        if bool(self.page) == bool(self.session):
            raise CommandRejectedError(message)
        validation_state.add_unique_marker(("world_date", self.page, self.session), message)
