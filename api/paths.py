"""The paths that code outside the URL configuration must recognize."""

EVENT_STREAM_PATH = "/events/stream"
