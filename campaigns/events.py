"""Event types for changes to seats."""

from typing import Annotated, NotRequired

from campaigns.choices import Role
from campaigns.event_types import NameParams, register_event_type
from campaigns.value_types import Wording, restrict_to_values

RoleCode = Annotated[str, restrict_to_values(Role.values)]


class SeatJoinedParams(NameParams):
    role: NotRequired[RoleCode]


class SeatRenamedParams(NameParams):
    was: Wording


class SeatRoleParams(NameParams):
    role: RoleCode


SEAT_JOINED = register_event_type(
    "seat.joined", SeatJoinedParams, "campaigns/events/seat.html#joined"
)
SEAT_CLAIMED = register_event_type("seat.claimed", NameParams, "campaigns/events/seat.html#claimed")
SEAT_DEVICE_ADDED = register_event_type(
    "seat.device_added", NameParams, "campaigns/events/seat.html#device_added"
)
SEAT_ADMITTED = register_event_type(
    "seat.admitted", NameParams, "campaigns/events/seat.html#admitted"
)
SEAT_SIGNED_OUT = register_event_type(
    "seat.signed_out", NameParams, "campaigns/events/seat.html#signed_out"
)
SEAT_RENAMED = register_event_type(
    "seat.renamed", SeatRenamedParams, "campaigns/events/seat.html#renamed"
)
SEAT_ROLE_CHANGED = register_event_type(
    "seat.role_changed", SeatRoleParams, "campaigns/events/seat.html#role_changed"
)
SEAT_GM_ASSIGNED = register_event_type(
    "seat.gm_assigned", NameParams, "campaigns/events/seat.html#gm_assigned"
)
SEAT_LEFT = register_event_type("seat.left", NameParams, "campaigns/events/seat.html#left")
SEAT_REMOVED = register_event_type("seat.removed", NameParams, "campaigns/events/seat.html#removed")
SEAT_RESTORED = register_event_type(
    "seat.restored", NameParams, "campaigns/events/seat.html#restored"
)
SEAT_AWAY = register_event_type("seat.away", NameParams, "campaigns/events/seat.html#away")
SEAT_RETURNED = register_event_type(
    "seat.returned", NameParams, "campaigns/events/seat.html#returned"
)
