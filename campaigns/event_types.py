"""Event type declarations. Each app declares its own in `events.py`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Flag, StrEnum, auto
from functools import cache
from typing import Any, Literal, NamedTuple, TypedDict

from campaigns.registry import Registry
from campaigns.value_types import Wording


class EventFlag(Flag):
    NONE = 0
    # Text that a seat wrote. It is searchable, counts as unread, and its author can edit it.
    POST = auto()
    # Addressed to seats by uid. Locked when a seat's holders change: see `WhisperLock`.
    WHISPER = auto()
    # Shown in the chronicle's story, which can be published. Its params must not name a seat.
    STORY = auto()
    # The chronicle shows a resolution's card at its last event with this flag.
    VERDICT = auto()
    # Included in the draft of a session recap.
    RECAP = auto()
    # Rendered as a divider in the log.
    DIVIDER = auto()
    # Omitted, instead of masked, for a viewer who cannot read one of its quotes.
    OMIT_IF_MASKED = auto()


class Concern(Flag):
    """The seats that an event notifies, among those that can view it and did not cause it."""

    NOBODY = 0
    # All of them. The kind needs a message: see `register_event_message` in `notifications`.
    AUDIENCE = auto()
    # Those that the event's text mentions, by their own name or their character's.
    MENTIONED = auto()
    # The author of the post that the param `reply_to` names.
    REPLIED_TO = auto()
    # Those that chose to be notified of every post.
    FOLLOWERS = auto()


class NotificationTopic(StrEnum):
    """A group of event types to which a Discord webhook can subscribe."""

    SCENES = auto()
    RESULTS = auto()


class NoParams(TypedDict):
    pass


class NameParams(TypedDict):
    name: Wording


class EventPayload(NamedTuple):
    """The result of calling an `EventType`, and the argument of `create_event`."""

    kind: str
    params: Mapping[str, object]


@dataclass(frozen=True)
class EventType[**Params]:
    kind: str
    # A TypedDict. It is typed as its constructor so that mypy checks the keywords of `__call__`.
    params_schema: Callable[Params, Mapping[str, object]]
    template: str
    flags: EventFlag
    concerns: Concern
    notification_topic: NotificationTopic | None
    subject_field: str | None

    def __call__(self, *args: Params.args, **kwargs: Params.kwargs) -> EventPayload:
        return EventPayload(self.kind, self.params_schema(*args, **kwargs))


EVENT_TYPES = Registry[str, EventType[Any]]("Event type")


def register_event_type[**Params](
    kind: str,
    params_schema: Callable[Params, Mapping[str, object]],
    template: str,
    *,
    flags: EventFlag = EventFlag.NONE,
    concerns: Concern = Concern.NOBODY,
    notification_topic: NotificationTopic | None = None,
    subject_field: Literal["scene", "character"] | None = None,
) -> EventType[Params]:
    """Declare the event type that is stored as `kind` and rendered by `template`.

    The export schema derives from the TypedDict `params_schema`. A key added after a release must
    be `NotRequired`, because stored events and exports lack it.

    A param that copies another object's text is a `Quote`, unless the event announces that object.

    `subject_field` is the Event field that `template` links to; an export requires it.
    """
    event_type = EventType(
        kind, params_schema, template, flags, concerns, notification_topic, subject_field
    )
    EVENT_TYPES.add_entry(kind, event_type)
    return event_type


def list_event_kinds(flags: EventFlag) -> list[str]:
    """Return the kinds that have all of `flags`.

    Do not call it at import time, when the registry may be incomplete.
    """
    return [kind for kind, event_type in EVENT_TYPES.items() if flags in event_type.flags]


@cache
def get_post_kinds() -> frozenset[str]:
    """For a test of each entry, which is slower with flags."""
    return frozenset(list_event_kinds(EventFlag.POST))
