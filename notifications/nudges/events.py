from campaigns.event_types import Concern, NameParams, register_event_type

# Its audience is the GM who sent it and the seat `name`.
SEAT_NUDGED = register_event_type(
    "seat.nudged", NameParams, "notifications/nudges.html#event", concerns=Concern.AUDIENCE
)
