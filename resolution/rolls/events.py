"""Event types for the steps of a roll."""

from typing import NotRequired, TypedDict

from campaigns.event_types import EventFlag, NoParams, NotificationTopic, register_event_type
from campaigns.value_types import BoundedInt, Quote, Wording
from resolution.bets.events import StandInParams
from rulesets import engine


class RevealedDice(TypedDict):
    """One contribution's dice: each face, and whether it scores."""

    name: Quote
    side: engine.Side
    size: BoundedInt
    faces: list[tuple[BoundedInt, bool]]


class ThrowParams(TypedDict):
    left: BoundedInt
    right: BoundedInt
    round: NotRequired[BoundedInt]


class ReadingParams(RevealedDice, StandInParams):
    successes: BoundedInt
    typed: NotRequired[bool]


class ActorParams(StandInParams):
    """The contribution that a step applies to."""

    name: Quote
    side: engine.Side


class SuccessCountParams(ActorParams):
    successes: BoundedInt


class StatedCountParams(SuccessCountParams):
    note: Wording


class StrikeParams(ActorParams):
    used: BoundedInt
    face: BoundedInt
    absorbed: bool
    paired: NotRequired[bool]


class PatternParams(ActorParams):
    pattern: Wording
    wyrm: bool


class VerdictParams(TypedDict):
    """The fields of `engine.Verdict`."""

    totals: tuple[BoundedInt, BoundedInt]
    winner: engine.Side | None
    dominated: bool
    may_escalate: bool
    stated: bool
    note: Wording
    standalone: NotRequired[bool]


class DecisionParams(VerdictParams):
    focus: Wording
    outcomes: tuple[Wording, Wording]
    # Whether each side's total includes an Embodied Bet.
    embodied: NotRequired[tuple[bool, bool]]


class DiceParams(TypedDict):
    dice: list[RevealedDice]


class EscalationParams(TypedDict):
    left: bool
    right: bool
    outcomes: NotRequired[tuple[Wording, Wording]]


class CancellationParams(TypedDict):
    """What was added during the escalation, and is removed with it."""

    bet_count: NotRequired[BoundedInt]
    fate_dice: NotRequired[BoundedInt]


ROLL_THROWN = register_event_type(
    "roll.thrown", ThrowParams, "resolution/rolls/events/roll.html#thrown"
)
ROLL_READ = register_event_type(
    "roll.read", ReadingParams, "resolution/rolls/events/roll.html#read"
)
ROLL_REREAD = register_event_type(
    "roll.reread", SuccessCountParams, "resolution/rolls/events/roll.html#reread"
)
ROLL_STRUCK = register_event_type(
    "roll.struck", StrikeParams, "resolution/rolls/events/roll.html#struck"
)
ROLL_DECLINED = register_event_type(
    "roll.declined", ActorParams, "resolution/rolls/events/roll.html#declined"
)
ROLL_PATTERNED = register_event_type(
    "roll.patterned", PatternParams, "resolution/rolls/events/roll.html#patterned"
)
ROLL_STATED = register_event_type(
    "roll.stated", StatedCountParams, "resolution/rolls/events/roll.html#stated"
)
ROLL_DECIDED = register_event_type(
    "roll.decided",
    DecisionParams,
    "resolution/rolls/events/roll.html#decided",
    flags=EventFlag.STORY | EventFlag.VERDICT,
    notification_topic=NotificationTopic.RESULTS,
)
ROLL_VOIDED = register_event_type(
    "roll.voided",
    DiceParams,
    "resolution/rolls/events/roll.html#voided",
    notification_topic=NotificationTopic.RESULTS,
)
ROLL_ESCALATED = register_event_type(
    "roll.escalated", EscalationParams, "resolution/rolls/events/roll.html#escalated"
)
ROLL_STOOD_DOWN = register_event_type(
    "roll.stood_down", CancellationParams, "resolution/rolls/events/roll.html#stood_down"
)
ROLL_RESUMED = register_event_type(
    "roll.resumed", NoParams, "resolution/rolls/events/roll.html#resumed"
)
ROLL_CORRECTED = register_event_type(
    "roll.corrected",
    RevealedDice,
    "resolution/rolls/events/roll.html#corrected",
    notification_topic=NotificationTopic.RESULTS,
)
