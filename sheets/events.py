"""Event types for characters and their truths."""

from typing import TypedDict

from campaigns.event_types import EventFlag, NameParams, register_event_type
from campaigns.value_types import Quote


class TruthParams(TypedDict):
    name: Quote
    wording: Quote


CHARACTER_ARRIVED = register_event_type(
    "character.arrived",
    NameParams,
    "sheets/events/character.html#arrived",
    flags=EventFlag.STORY,
    subject_field="character",
)
TRUTH_REVEALED = register_event_type(
    "truth.revealed",
    TruthParams,
    "sheets/events/truth.html#revealed",
    flags=EventFlag.STORY | EventFlag.OMIT_IF_MASKED,
)
