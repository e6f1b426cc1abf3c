"""The references that a record keeps for the text that it copied from another object."""

from typing import Annotated, Any, Self, TypedDict

from pydantic import Field, model_validator

from campaigns.visibility.quotes import parse_quotes
from exports.format.field_types import UnrestrictedAudience
from exports.format.record import RecordWithUid

_INDEX = "[0-9]{1,5}"
_PATH_PATTERNS = (
    "name|was|wording|focus|scene_title",
    rf"(recap|text)\.{_INDEX}",
    rf"params\.(name|speaker|was|wording|dice\.{_INDEX}\.name)",
    rf"state\.balance\.(left|right)\.{_INDEX}\.name",
    rf"bets\.[a-z0-9]{{10}}\.{_INDEX}\.wording",
)
_SOURCE_PATTERN = (
    "^((character|entry|event|resolution|scene|scene_truth):[a-z0-9:]{0,27}|deleted:[@a-z0-9 ]*)$"
)


class QuoteReference(TypedDict):
    """The source of the text at `path`, and the seats that keep the text if it is hidden."""

    path: Annotated[str, Field(pattern=f"^({'|'.join(_PATH_PATTERNS)})$")]
    source: Annotated[str, Field(pattern=_SOURCE_PATTERN)]
    shown_to: UnrestrictedAudience


class QuotingRecord(RecordWithUid):
    quotes: list[QuoteReference]

    def get_quoting_columns(self) -> dict[str, Any]:
        """Return `quotes`, and the fields that its paths can lead into, as plain containers."""
        return vars(self)

    @model_validator(mode="after")
    def validate_quote_paths(self) -> Self:
        if self.quotes:
            try:
                parse_quotes(self.get_quoting_columns())
            except LookupError as error:
                raise ValueError("a path in `quotes` leads to no text") from error
        return self
