"""Event types for opening a resolution and placing its Bets."""

from typing import NotRequired, TypedDict

from campaigns.event_types import NoParams, register_event_type
from campaigns.value_types import Quote, Wording
from rulesets import engine


class StandInParams(TypedDict):
    """`stood_in` is true if a GM acted for a character that another seat plays."""

    stood_in: NotRequired[bool]


class FocusParams(TypedDict):
    focus: Wording


class ContributionSideParams(StandInParams):
    name: Quote
    side: engine.Side
    outcome: Wording


class IntentionParams(StandInParams):
    name: Quote
    intention: Wording


class BetPlacementParams(StandInParams):
    """`name` is absent if the Bet has no character, or a hidden one."""

    wording: Quote
    side: engine.Side
    outcome: Wording
    name: NotRequired[Quote]


class BetRewordedParams(TypedDict):
    was: Quote
    wording: Quote


class BetParams(TypedDict):
    wording: Quote
    determination: NotRequired[bool]


RESOLUTION_OPENED = register_event_type(
    "resolution.opened", FocusParams, "resolution/bets/events/resolution.html#opened"
)
RESOLUTION_DROPPED = register_event_type(
    "resolution.dropped", FocusParams, "resolution/bets/events/resolution.html#dropped"
)
RESOLUTION_REOPENED = register_event_type(
    "resolution.reopened", NoParams, "resolution/bets/events/resolution.html#reopened"
)

CONTRIBUTION_BACKED = register_event_type(
    "contribution.backed", ContributionSideParams, "resolution/bets/events/contribution.html#backed"
)
CONTRIBUTION_INTENDED = register_event_type(
    "contribution.intended", IntentionParams, "resolution/bets/events/contribution.html#intended"
)

BET_ADDED = register_event_type(
    "bet.added", BetPlacementParams, "resolution/bets/events/bet.html#added"
)
BET_MOVED = register_event_type(
    "bet.moved", BetPlacementParams, "resolution/bets/events/bet.html#moved"
)
BET_REWORDED = register_event_type(
    "bet.reworded", BetRewordedParams, "resolution/bets/events/bet.html#reworded"
)
BET_WITHDRAWN = register_event_type(
    "bet.withdrawn", BetParams, "resolution/bets/events/bet.html#withdrawn"
)
BET_SET_ASIDE = register_event_type(
    "bet.set_aside", BetParams, "resolution/bets/events/bet.html#set_aside"
)
BET_RETAINED = register_event_type(
    "bet.retained", BetParams, "resolution/bets/events/bet.html#retained"
)
