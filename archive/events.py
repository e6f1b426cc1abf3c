"""Event types for finishing and publishing a campaign."""

from campaigns.event_types import NoParams, register_event_type

CHRONICLE_FINISHED = register_event_type(
    "chronicle.finished", NoParams, "archive/events/chronicle.html#finished"
)
CHRONICLE_REOPENED = register_event_type(
    "chronicle.reopened", NoParams, "archive/events/chronicle.html#reopened"
)
CHRONICLE_PUBLISHED = register_event_type(
    "chronicle.published", NoParams, "archive/events/chronicle.html#published"
)
CHRONICLE_WITHDRAWN = register_event_type(
    "chronicle.withdrawn", NoParams, "archive/events/chronicle.html#withdrawn"
)
