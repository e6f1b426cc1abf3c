"""Event types for settling a resolution and writing its consequences."""

from typing import Annotated, NotRequired, TypedDict

from campaigns.event_types import EventFlag, NotificationTopic, register_event_type
from campaigns.value_types import BoundedInt, Quote, Wording, restrict_to_values
from resolution.bets.events import StandInParams
from resolution.choices import ConsequenceChange, ConsequencePlace, ResultForm
from rulesets import engine

ResultFormCode = Annotated[str, restrict_to_values(ResultForm.values)]


class SettlementParams(TypedDict):
    focus: Wording
    outcomes: tuple[Wording, Wording]
    forms: tuple[ResultFormCode, ResultFormCode]
    winner: engine.Side | None
    # Set for a standalone result, which names no outcome.
    successes: NotRequired[BoundedInt]


class ConsequenceParams(StandInParams):
    place: Annotated[str, restrict_to_values(ConsequencePlace.values)]
    name: Quote
    change: Annotated[str, restrict_to_values(ConsequenceChange.values)]
    was: NotRequired[Quote]
    wording: NotRequired[Quote]


class ClosedProposalParams(TypedDict):
    name: Quote


RESOLUTION_SETTLED = register_event_type(
    "resolution.settled",
    SettlementParams,
    "resolution/consequences/events/resolution.html#settled",
    flags=EventFlag.RECAP,
    notification_topic=NotificationTopic.RESULTS,
)
CONSEQUENCE_WRITTEN = register_event_type(
    "consequence.written",
    ConsequenceParams,
    "resolution/consequences/events/consequence.html#written",
    flags=EventFlag.STORY | EventFlag.RECAP | EventFlag.OMIT_IF_MASKED,
)
CONSEQUENCE_DECLINED = register_event_type(
    "consequence.declined",
    ClosedProposalParams,
    "resolution/consequences/events/consequence.html#declined",
)
CONSEQUENCE_WITHDRAWN = register_event_type(
    "consequence.withdrawn",
    ClosedProposalParams,
    "resolution/consequences/events/consequence.html#withdrawn",
)
CONSEQUENCE_OBSOLETED = register_event_type(
    "consequence.obsoleted",
    ClosedProposalParams,
    "resolution/consequences/events/consequence.html#obsoleted",
)
