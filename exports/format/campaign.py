"""Records of the campaign and its rules, seats, sessions, images and custom Prisms."""

from dataclasses import asdict
from typing import Annotated, Any, Literal

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from pydantic import Field, TypeAdapter

from campaigns.actions.seats import MAX_SEAT_COUNT
from campaigns.commands import CommandRejectedError
from campaigns.models import Campaign, Image, NextSession, PlaySession, Seat
from campaigns.models.campaign import MAX_GAME_KEY_LENGTH
from campaigns.value_types import BoundedInt, TimeZoneName
from campaigns.visibility import TABLE
from campaigns.vocabulary import Vocabulary
from exports.format.field_types import (
    REVISION_MARKER,
    Audience,
    LongText,
    Name,
    Revision,
    SeatUid,
    Timestamp,
    Title,
    validate_prism_code,
)
from exports.format.quotes import QuotingRecord
from exports.format.record import Record, RecordWithUid
from exports.format.validation_state import ValidationState
from rulesets import engine
from rulesets.limits import MAX_PRISM_NAME_LENGTH
from rulesets.models import CustomPrism, TableRules
from sheets.document.limits import MAX_CHAPTER_COUNT

_PRISM_ADAPTER = TypeAdapter(engine.OwnPrism)


class CampaignRecord(Record):
    """The campaign. This table has exactly one line."""

    table = "campaign"
    orm_model = Campaign
    excluded_fields = {
        "uid": "each import creates a new campaign",
        "deleted_at": "an imported campaign is not deleted",
        "revision": "it counts hidden changes",
        "written": "a cache",
    }

    name: Annotated[Title, Field(min_length=1)]
    created_at: Timestamp
    game: Annotated[str, Field(pattern=r"^[-a-zA-Z0-9_]*$", max_length=MAX_GAME_KEY_LENGTH)]
    """The key of the last game pack applied, or empty."""
    vocabulary: Vocabulary
    starting_chapters: Annotated[list[Title], Field(max_length=MAX_CHAPTER_COUNT)]
    lines: LongText
    """One topic per line, as in `veils`."""
    veils: LongText
    read_only: bool

    def build_column_values(self) -> dict[str, Any]:
        return super().build_column_values() | {"vocabulary": self.vocabulary.serialize_terms()}

    def validate_integrity(self, validation_state: ValidationState) -> None:
        validation_state.add_unique_marker("campaign", _("This table has one line at most."))


class RulesRecord(Record):
    """The campaign's rule settings. If this table is empty, the defaults apply."""

    table = "rules"
    orm_model = TableRules

    worldviews: Annotated[list[str], Field(max_length=len(engine.WORLDVIEWS))]
    influences: bool
    ties: engine.TieRule
    dominance: bool
    embodied_bets: bool
    reveal_at_once: bool
    real_dice: bool
    players_see_odds: bool
    gm_writes_directly: bool
    fate_gauge: bool
    gauge: Annotated[int, Field(ge=-1_000_000, le=1_000_000)]
    """Dice held for the left side when positive, and for the right when negative."""

    def validate_integrity(self, validation_state: ValidationState) -> None:
        validation_state.add_unique_marker("rules", _("This table has one line at most."))
        for code in self.worldviews:
            validate_prism_code(code, validation_state)


class SeatRecord(RecordWithUid):
    """A current or removed seat. Other records reference seats as their authors."""

    table = "seats"
    orm_model = Seat
    excluded_fields = {
        "holders": "accounts belong to the installation",
        "inherited_revision": "the importer can read every whisper in the file anyway",
    }

    name: Name
    role: Literal["gm", "player", "spectator"]
    created_at: Timestamp
    removed_at: Timestamp | None
    is_away: bool = False

    def validate_integrity(self, validation_state: ValidationState) -> None:
        if self.removed_at:
            return
        seat_count = validation_state.markers.get("seat_count", 0) + 1
        validation_state.markers["seat_count"] = seat_count
        if seat_count > MAX_SEAT_COUNT:
            raise CommandRejectedError(
                _("A table has %(count)d seats at most.") % {"count": MAX_SEAT_COUNT}
            )
        if self.role == "gm":
            validation_state.markers["gm"] = True


class SessionRecord(QuotingRecord):
    table = "sessions"
    orm_model = PlaySession

    number: Annotated[BoundedInt, Field(ge=1)]
    audience: Audience = TABLE
    is_imported: bool = False
    title: Title
    recap: LongText
    backstage: LongText
    started_at: Timestamp
    ended_at: Timestamp | None
    ended_revision: Annotated[Revision | None, REVISION_MARKER]

    def validate_integrity(self, validation_state: ValidationState) -> None:
        message = _("The session number %(number)d is repeated.") % {"number": self.number}
        validation_state.add_unique_marker(("session", self.number), message)
        if self.ended_at is None:
            validation_state.add_unique_marker("running", _("Only one session can be under way."))
        elif self.ended_revision is None:
            raise CommandRejectedError(_("“%(key)s” is missing.") % {"key": "ended_revision"})


class NextSessionRecord(RecordWithUid):
    """The date of the next session. This table has at most one line."""

    table = "next_session"
    orm_model = NextSession
    first_format_version = 2

    starts_at: Timestamp
    time_zone: TimeZoneName
    remind_at: Timestamp | None
    """Null if no reminder is pending."""
    sequence: Annotated[int, Field(ge=0, le=1_000_000)]
    """The number of times that `starts_at` has changed."""
    accepted: list[SeatUid]
    declined: list[SeatUid]

    def validate_integrity(self, validation_state: ValidationState) -> None:
        validation_state.add_unique_marker(self.table, _("This table has one line at most."))


class ImageRecord(RecordWithUid):
    """Image metadata. The file is images/<uid>.webp."""

    table = "images"
    orm_model = Image
    excluded_fields = dict.fromkeys(
        ("file", "width", "height", "size"), "derived from the image file"
    )

    seat: SeatUid
    created_at: Timestamp


class PrismRecord(RecordWithUid):
    """A custom Prism. Other records reference it as own:<uid>."""

    table = "prisms"
    orm_model = CustomPrism
    excluded_fields = dict.fromkeys(("name", "parts"), "exported as `definition`")

    definition: engine.OwnPrism
    removed: bool

    @classmethod
    def serialize_row(cls, row: CustomPrism) -> dict[str, Any]:
        definition = _PRISM_ADAPTER.dump_python(row.parse_definition())
        return super().serialize_row(row) | {"definition": definition}

    def build_column_values(self) -> dict[str, Any]:
        parts = asdict(self.definition)
        return super().build_column_values() | {"name": parts.pop("name"), "parts": parts}

    def validate_integrity(self, validation_state: ValidationState) -> None:
        if not 0 < len(self.definition.name) <= MAX_PRISM_NAME_LENGTH:
            raise CommandRejectedError(
                _("A Prism’s name has from 1 to %d characters.") % MAX_PRISM_NAME_LENGTH
            )
        try:
            CustomPrism(**self.build_column_values()).clean()
        except ValidationError as error:
            raise CommandRejectedError(error.messages[0]) from error
