"""Records of characters and sheet versions."""

from typing import Annotated, Any, Literal

from django.utils.translation import gettext as _
from pydantic import TypeAdapter

from campaigns.commands import CommandRejectedError
from exports.format.field_types import (
    REVISION_MARKER,
    Audience,
    CharacterUid,
    LongText,
    OptionalImageUid,
    OptionalResolutionUid,
    OptionalSeatUid,
    PartId,
    Revision,
    SeatUid,
    Timestamp,
    Title,
    UidReference,
    UnrestrictedAudience,
    validate_prism_code,
)
from exports.format.quotes import QuotingRecord
from exports.format.record import RecordWithUid
from exports.format.validation_state import ValidationState
from sheets.document.limits import MAX_SCALE, SheetError, validate_lengths
from sheets.document.sheet import Secrecy, Sheet, Worldview, dump_sheet
from sheets.error_messages import format_sheet_error
from sheets.models import Character, CharacterImage, SheetVersion

_PART_ID_LIST_ADAPTER = TypeAdapter(list[PartId])
_TITLE_LIST_ADAPTER = TypeAdapter(list[Title])


class CharacterRecord(RecordWithUid):
    """A character and its players. Name, portrait and Worldview match its latest sheet version."""

    table = "characters"
    orm_model = Character

    name: Title
    portrait: OptionalImageUid
    worldview: Worldview
    players: list[SeatUid]
    shared: bool
    audience: Audience
    retired: bool

    @classmethod
    def serialize_row(cls, row: Character) -> dict[str, Any]:
        players = row.players.order_by("pk").values_list("uid", flat=True)
        return super().serialize_row(row) | {"players": list(players)}

    def validate_integrity(self, validation_state: ValidationState) -> None:
        _validate_worldview(self.worldview, validation_state)
        message = _("The character “%(uid)s” has no version of its sheet.") % {"uid": self.uid}
        validation_state.expect_marker(("sheet", self.uid), message)


class CharacterImageRecord(RecordWithUid):
    """An image in a sheet's prose, visible to those who can read the passage that shows it."""

    table = "character_images"
    orm_model = CharacterImage
    first_format_version = 2

    character: CharacterUid
    image: Annotated[str, UidReference("images")]


class SheetVersionRecord(QuotingRecord):
    """The complete sheet after one change. Ordered oldest first."""

    table = "sheet_versions"
    orm_model = SheetVersion
    excluded_fields = dict.fromkeys(("name", "portrait"), "derived from `document`")

    character: CharacterUid
    document: Sheet
    touched: dict[PartId, Secrecy]
    """The chapters and entries that this version changed."""
    audience: Audience
    """The character's audience when this version was created."""
    seat: OptionalSeatUid
    created_at: Timestamp
    revision: Annotated[Revision, REVISION_MARKER]
    cause: Literal["creation", "edit", "import", "copy", "restore", "showing", "resolution", "bet"]
    resolution: OptionalResolutionUid
    focus: LongText
    scene_title: LongText
    resolution_audience: UnrestrictedAudience
    needs_review: bool = False
    """A GM's edit that no player of the character has kept or undone."""

    def build_column_values(self) -> dict[str, Any]:
        return super().build_column_values() | {
            "name": self.document.name,
            "portrait": self.document.portrait,
            "document": dump_sheet(self.document),
        }

    def validate_integrity(self, validation_state: ValidationState) -> None:
        validation_state.markers["sheet", self.character] = True
        validate_sheet(self.document, validation_state)
        if self.document.portrait:
            validation_state.require_uid("images", self.document.portrait)
        if self.resolution_audience and not self.resolution:
            raise CommandRejectedError(_("“%(key)s” is missing.") % {"key": "resolution"})


def _validate_worldview(worldview: Worldview, validation_state: ValidationState) -> None:
    validate_prism_code(worldview.prism, validation_state)
    if not 1 <= worldview.scale <= MAX_SCALE:
        raise CommandRejectedError(_("A heroic scale goes from 1 to %d.") % MAX_SCALE)


def validate_sheet(sheet: Sheet, validation_state: ValidationState) -> None:
    _validate_worldview(sheet.worldview, validation_state)
    part_ids = _PART_ID_LIST_ADAPTER.validate_python([part.id for part in sheet.iter_parts()])
    _TITLE_LIST_ADAPTER.validate_python(
        [sheet.name, *(chapter.title for chapter in sheet.chapters)]
    )
    part_registry = ValidationState()
    for part_id in part_ids:
        part_registry.register_uid("parts", part_id)
    try:
        validate_lengths(sheet)
    except SheetError as error:
        raise CommandRejectedError(format_sheet_error(error)) from error
