"""Event types for table rules and custom Prisms."""

from typing import Annotated, TypedDict

from campaigns.event_types import NameParams, NoParams, register_event_type
from campaigns.value_types import BoundedInt, restrict_to_values
from rulesets.packs.shipped import get_presets


class GameParams(TypedDict):
    game: Annotated[str, restrict_to_values(get_presets())]


class FateGaugeParams(TypedDict):
    left: BoundedInt
    right: BoundedInt


RULES_CHOSEN = register_event_type("rules.chosen", GameParams, "rulesets/events/rules.html#chosen")
RULES_RESTORED = register_event_type(
    "rules.restored", NoParams, "rulesets/events/rules.html#restored"
)
RULES_GAUGE_CORRECTED = register_event_type(
    "rules.gauge_corrected", FateGaugeParams, "rulesets/events/rules.html#gauge_corrected"
)

PRISM_BUILT = register_event_type("prism.built", NameParams, "rulesets/events/prism.html#built")
PRISM_CHANGED = register_event_type(
    "prism.changed", NameParams, "rulesets/events/prism.html#changed"
)
PRISM_REMOVED = register_event_type(
    "prism.removed", NameParams, "rulesets/events/prism.html#removed"
)
PRISM_RESTORED = register_event_type(
    "prism.restored", NameParams, "rulesets/events/prism.html#restored"
)
