"""The limits and field types that the sections of a pack share."""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationInfo
from pydantic_core import PydanticCustomError

from campaigns.localized_text import LocalizedText, TextConstraints
from rulesets import engine

MAX_PACK_BYTES = 1024 * 1024
# `tests/packs` checks each of these against the limit of the app that stores the value.
MAX_TITLE_LENGTH = 120
MAX_TRUTH_LENGTH = 500
MAX_NOTE_LENGTH = 2_000
MAX_PROSE_LENGTH = 20_000
MAX_TRUTH_COUNT = 200
MAX_CHAPTER_COUNT = 200
MAX_SHEET_ENTRY_COUNT = 1_000
MAX_HANDOUT_COUNT = 50
MAX_SCENE_CAST_COUNT = 50

MAX_SCENE_COUNT = 100
MAX_SHEET_COUNT = 100
MAX_TEMPLATE_COUNT = 30
MAX_RESOLUTION_COUNT = 20
MAX_BET_COUNT = engine.MAX_DICE_COUNT
# Bounds the rows that an import writes for scenes, and so how long it holds the campaign's lock.
MAX_SCENE_ITEM_COUNT = 3_000

KEY_PATTERN = r"^[a-z][a-z0-9_]{0,39}$"

Key = Annotated[str, Field(pattern=KEY_PATTERN)]
Title = Annotated[LocalizedText, TextConstraints(MAX_TITLE_LENGTH)]
Line = Annotated[LocalizedText, TextConstraints(MAX_TRUTH_LENGTH)]
Note = Annotated[LocalizedText, TextConstraints(MAX_NOTE_LENGTH, multiline=True)]
Prose = Annotated[LocalizedText, TextConstraints(MAX_PROSE_LENGTH, multiline=True)]


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", strict=True, frozen=True, use_attribute_docstrings=True, defer_build=True
    )


def build_error(message: str, subkey: str = "") -> PydanticCustomError:
    """Return an error at the value being validated or, if given, at its key `subkey`."""
    return PydanticCustomError("pack", "{message}", {"message": message, "subkey": subkey})


def build_reference_validator(section: str, builtin_keys: Iterable[str] = ()) -> AfterValidator:
    """Require one of `builtin_keys` or a key of `section`, which the validation context lists."""

    def validate_reference(key: str, info: ValidationInfo) -> str:
        known_keys = [*builtin_keys, *(info.context or {}).get(section, ())]
        if key not in known_keys:
            expected = ", ".join(known_keys)[:200] or "none"
            raise build_error(f"“{key[:40]}” is not a key of [{section}]. Known keys: {expected}")
        return key

    return AfterValidator(validate_reference)


def expand_text_shorthand(value: Any) -> Any:
    """Read a bare text as `{text = …}`."""
    return value if isinstance(value, dict) and "text" in value else {"text": value}


WorldviewKey = Annotated[str, build_reference_validator("prisms", engine.WORLDVIEWS)]
PrismKey = Annotated[str, build_reference_validator("prisms", engine.PRISMS)]
