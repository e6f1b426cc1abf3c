"""Records of random tables."""

from typing import Annotated, Literal

from pydantic import Field

from campaigns.commands import CommandRejectedError
from exports.format.field_types import Name
from exports.format.record import RecordWithUid
from exports.format.validation_state import ValidationState
from rulesets.engine import RulesError
from rulesets.models import RandomTable
from rulesets.oracles.table_parser import MAX_TABLE_TEXT_LENGTH, parse_table
from rulesets.presentation.error_messages import format_rules_error


class RandomTableRecord(RecordWithUid):
    """A list to roll on."""

    table = "random_tables"
    orm_model = RandomTable
    first_format_version = 2

    name: Name
    text: Annotated[str, Field(max_length=MAX_TABLE_TEXT_LENGTH)]
    """One entry per line, as pasted."""
    audience: Literal["@table", "@gm"]
    removed: bool

    def validate_integrity(self, validation_state: ValidationState) -> None:
        try:
            parse_table(self.text)
        except RulesError as error:
            raise CommandRejectedError(format_rules_error(error)) from error
