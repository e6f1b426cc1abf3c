"""Event types that tell the table when it can be streamed."""

from campaigns.event_types import NoParams, register_event_type

OVERLAY_OPENED = register_event_type("overlay.opened", NoParams, "table/overlay/events.html#opened")
OVERLAY_CLOSED = register_event_type("overlay.closed", NoParams, "table/overlay/events.html#closed")
