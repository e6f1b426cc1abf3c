"""Event types for posts, quick rolls, dice and oracles."""

from typing import Annotated, NotRequired, TypedDict

from pydantic import Field

from campaigns.event_types import Concern, EventFlag, register_event_type
from campaigns.value_types import BoundedInt, Quote, Uid, Wording
from resolution.rolls.events import DiceParams, VerdictParams
from rulesets.oracles.yes_no import Answer

SignedInt = Annotated[int, Field(ge=-1_000_000, le=1_000_000)]


class PostParams(TypedDict):
    retracted: NotRequired[bool]
    # The post that this one answers. Each viewer gets it only if they can read it.
    reply_to: NotRequired[Uid]
    attempt: NotRequired[bool]
    # Whether a GM has started a resolution from this attempt.
    taken_up: NotRequired[bool]


class CharacterPostParams(PostParams):
    speaker: Quote


class WhisperParams(PostParams):
    to: list[Wording]


class QuickRollParams(DiceParams, VerdictParams):
    pass


_POST_CONCERNS = Concern.MENTIONED | Concern.REPLIED_TO | Concern.FOLLOWERS


class ThrownDieParams(TypedDict):
    face: BoundedInt
    is_subtracted: bool
    is_kept: bool


class SecretParams(TypedDict):
    secret: bool


class NotationParams(SecretParams):
    notation: Wording
    label: Wording
    thrown: list[ThrownDieParams]
    modifier: SignedInt
    total: SignedInt


class DrawParams(SecretParams):
    # The name of the random table.
    name: Wording
    result: Wording


class OracleParams(SecretParams):
    question: Wording
    # The highest `face` of a d100 that answers Yes.
    chance: BoundedInt
    face: BoundedInt
    answer: Answer


POST_CHARACTER = register_event_type(
    "post.character",
    CharacterPostParams,
    "chat/events/post.html#character",
    flags=EventFlag.POST | EventFlag.STORY,
    concerns=_POST_CONCERNS,
)
POST_NARRATION = register_event_type(
    "post.narration",
    PostParams,
    "chat/events/post.html#narration",
    flags=EventFlag.POST | EventFlag.STORY,
    concerns=_POST_CONCERNS,
)
POST_ASIDE = register_event_type(
    "post.aside",
    PostParams,
    "chat/events/post.html#aside",
    flags=EventFlag.POST,
    concerns=_POST_CONCERNS,
)
POST_WHISPER = register_event_type(
    "post.whisper",
    WhisperParams,
    "chat/events/post.html#whisper",
    flags=EventFlag.POST | EventFlag.WHISPER,
    concerns=Concern.AUDIENCE,
)

ROLL_QUICK = register_event_type(
    "roll.quick",
    QuickRollParams,
    "chat/events/roll.html#quick",
    flags=EventFlag.STORY | EventFlag.VERDICT,
)

DICE_ROLLED = register_event_type("dice.rolled", NotationParams, "chat/events/dice.html#rolled")
DICE_DRAWN = register_event_type("dice.drawn", DrawParams, "chat/events/dice.html#drawn")
DICE_ORACLE = register_event_type("dice.oracle", OracleParams, "chat/events/dice.html#oracle")
# The results that can become a truth.
KEEPABLE_KINDS = (DICE_DRAWN.kind, DICE_ORACLE.kind)
DICE_KINDS = (DICE_ROLLED.kind, *KEEPABLE_KINDS)
