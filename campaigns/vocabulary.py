"""The terms that a campaign's game uses in place of the site's defaults."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from campaigns.localized_text import LocalizedText, TextConstraints

STEP_COUNT = 8

# Each value but "gm" is a compiled variant of the message catalogues: see `campaigns.language`.
GmTitle = Literal["gm", "time"]
TermText = Annotated[LocalizedText, TextConstraints(40)]
StepNames = Annotated[tuple[TermText, ...], Field(min_length=STEP_COUNT, max_length=STEP_COUNT)]


class Vocabulary(BaseModel):
    """An omitted term keeps its default. Each reader gets the terms in their own language."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)

    gm: GmTitle = "gm"
    """The word for the GM in sentences. It is a fixed choice, because each must agree with it."""
    gm_label: TermText | None = None
    """The GM's title where it stands alone: in the top bar and on the People page."""
    standard_prism: TermText | None = None
    exploit: TermText | None = None
    fiasco: TermText | None = None
    steps: StepNames | None = None
    """The names of the eight steps of a resolution, which replace the board's four stages."""

    def serialize_terms(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)


DEFAULT_VOCABULARY = Vocabulary()
