"""Event types for sessions, scenes and scene content."""

from typing import NotRequired, TypedDict

from campaigns.event_types import Concern, EventFlag, NotificationTopic, register_event_type
from campaigns.value_types import BoundedInt, Quote, Uid, Wording


class SessionStartedParams(TypedDict):
    number: BoundedInt
    title: NotRequired[Wording]


class SessionEndedParams(TypedDict):
    number: BoundedInt
    title: Wording


class SceneParams(TypedDict):
    title: Wording


class SceneContentParams(TypedDict):
    """`subject` is the uid of the truth, cast member or handout."""

    subject: Uid


class SceneTruthParams(SceneContentParams):
    wording: Wording


class TransformedTruthParams(SceneTruthParams):
    before: Wording


class CastParams(SceneContentParams):
    name: Quote


class HandoutParams(SceneContentParams):
    title: Wording


_SCENE_FLAGS = EventFlag.STORY | EventFlag.RECAP


SESSION_STARTED = register_event_type(
    "session.started",
    SessionStartedParams,
    "resolution/scenes/events/session.html#started",
    flags=EventFlag.DIVIDER,
    concerns=Concern.AUDIENCE,
)
SESSION_ENDED = register_event_type(
    "session.ended",
    SessionEndedParams,
    "resolution/scenes/events/session.html#ended",
    flags=EventFlag.DIVIDER,
)

SCENE_OPENED = register_event_type(
    "scene.opened",
    SceneParams,
    "resolution/scenes/events/scene.html#opened",
    flags=_SCENE_FLAGS | EventFlag.DIVIDER,
    notification_topic=NotificationTopic.SCENES,
    subject_field="scene",
)
SCENE_TRUTH_REVEALED = register_event_type(
    "scene_truth.revealed",
    SceneTruthParams,
    "resolution/scenes/events/scene_truth.html#revealed",
    flags=_SCENE_FLAGS,
)
SCENE_TRUTH_WRITTEN = register_event_type(
    "scene_truth.written",
    SceneTruthParams,
    "resolution/scenes/events/scene_truth.html#written",
    flags=_SCENE_FLAGS,
)
SCENE_TRUTH_TRANSFORMED = register_event_type(
    "scene_truth.transformed",
    TransformedTruthParams,
    "resolution/scenes/events/scene_truth.html#transformed",
    flags=_SCENE_FLAGS,
)
SCENE_TRUTH_ENDED = register_event_type(
    "scene_truth.ended",
    SceneTruthParams,
    "resolution/scenes/events/scene_truth.html#ended",
    flags=_SCENE_FLAGS,
)
CAST_REVEALED = register_event_type(
    "cast.revealed",
    CastParams,
    "resolution/scenes/events/cast.html#revealed",
    flags=_SCENE_FLAGS | EventFlag.OMIT_IF_MASKED,
)
HANDOUT_REVEALED = register_event_type(
    "handout.revealed",
    HandoutParams,
    "resolution/scenes/events/handout.html#revealed",
    flags=_SCENE_FLAGS,
)
