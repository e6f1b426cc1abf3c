"""Records of what a game pack added to a campaign."""

from typing import Annotated, Any, Literal

from django.utils.translation import gettext as _
from pydantic import Field

from campaigns.commands import CommandRejectedError
from exports.format.field_types import OptionalCharacterUid
from exports.format.record import RecordWithUid
from exports.format.sheets import validate_sheet
from exports.format.validation_state import ValidationState
from packs.models import CharacterTemplate
from rulesets.packs.fields import MAX_TRUTH_LENGTH
from sheets.document.sheet import Sheet, dump_sheet


class CharacterTemplateRecord(RecordWithUid):
    """A ready-made character, an archetype, or the prompts of the starting chapters."""

    table = "character_templates"
    orm_model = CharacterTemplate
    first_format_version = 2

    kind: Literal["ready_made", "archetype", "prompts"]
    summary: Annotated[str, Field(max_length=MAX_TRUTH_LENGTH)]
    document: Sheet
    character: OptionalCharacterUid
    """The character last created from a ready-made one."""
    removed: bool

    def build_column_values(self) -> dict[str, Any]:
        return super().build_column_values() | {"document": dump_sheet(self.document)}

    def validate_integrity(self, validation_state: ValidationState) -> None:
        validate_sheet(self.document, validation_state)
        if self.document.portrait or any(part.secrecy for part in self.document.iter_parts()):
            raise CommandRejectedError(_("A character template has no portrait and no secret."))
