from typing import TypedDict

from campaigns.event_types import Concern, NotificationTopic, register_event_type
from campaigns.value_types import TimeZoneName, UnixTime


class SessionDateParams(TypedDict):
    starts_at: UnixTime
    time_zone: TimeZoneName


SESSION_SCHEDULED = register_event_type(
    "session.scheduled",
    SessionDateParams,
    "notifications/events/schedule.html#scheduled",
    concerns=Concern.AUDIENCE,
    notification_topic=NotificationTopic.SCENES,
)
SESSION_CANCELLED = register_event_type(
    "session.cancelled",
    SessionDateParams,
    "notifications/events/schedule.html#cancelled",
    concerns=Concern.AUDIENCE,
    notification_topic=NotificationTopic.SCENES,
)
SESSION_REMINDER = register_event_type(
    "session.reminder",
    SessionDateParams,
    "notifications/events/schedule.html#reminder",
    concerns=Concern.AUDIENCE,
    notification_topic=NotificationTopic.SCENES,
)
