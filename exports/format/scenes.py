"""Records of scenes, scene truths, cast members and handouts."""

from typing import Literal

from django.utils.translation import gettext as _

from campaigns.value_types import BoundedInt, Wording
from exports.format.field_types import (
    Audience,
    CharacterUid,
    HandoutUid,
    LongText,
    OptionalImageUid,
    OptionalResolutionUid,
    OptionalSceneUid,
    OptionalSessionUid,
    PrismCode,
    SceneTruthUid,
    SceneUid,
    SessionUid,
    Timestamp,
    Title,
)
from exports.format.record import RecordWithUid
from exports.format.validation_state import ValidationState
from resolution.models import (
    CastMember,
    Handout,
    PlayedHandout,
    PlayedScene,
    PlayedTruth,
    Scene,
    SceneTruth,
)


class SceneRecord(RecordWithUid):
    table = "scenes"
    orm_model = Scene

    title: Title
    former_titles: list[tuple[Title, Audience]]
    description: LongText
    image: OptionalImageUid
    state: Literal["prepared", "live", "closed"]
    audience: Audience
    intended_audience: Audience
    """The audience that applies once `state` is no longer "prepared"."""
    session: OptionalSessionUid
    moon: Literal["", "full", "dark", "glowline"]
    place_prism: PrismCode
    created_at: Timestamp
    opened_at: Timestamp | None
    position: BoundedInt
    archived: bool
    for_next_session: bool
    notes: LongText
    forces: LongText
    pressures: LongText
    if_nobody_acts: LongText
    promises: LongText


class SceneTruthRecord(RecordWithUid):
    """A truth of a scene, or of the world if `scene` is null."""

    table = "scene_truths"
    orm_model = SceneTruth
    excluded_fields = {"removed": "a removed truth is not exported"}

    scene: OptionalSceneUid
    wording: Wording
    former_wordings: list[tuple[Wording, Audience]]
    frame_factor: bool
    audience: Audience
    resolution: OptionalResolutionUid


class CastRecord(RecordWithUid):
    """A character in a scene's cast."""

    table = "cast"
    orm_model = CastMember
    excluded_fields = {"removed": "a removed member is not exported"}

    scene: SceneUid
    character: CharacterUid
    audience: Audience
    showed_sheet: bool

    def validate_integrity(self, validation_state: ValidationState) -> None:
        message = _("The id “%(uid)s” is repeated.") % {"uid": self.character}
        validation_state.add_unique_marker(("cast", self.scene, self.character), message)


class HandoutRecord(RecordWithUid):
    table = "handouts"
    orm_model = Handout

    scene: SceneUid
    title: Title
    text: LongText
    image: OptionalImageUid
    audience: Audience


class PlayedVersionRecord(RecordWithUid):
    first_format_version = 2

    session: SessionUid
    audience: Audience


class PlayedSceneRecord(PlayedVersionRecord):
    """A scene as `session` played it, if it was edited after that session ended."""

    table = "played_scenes"
    orm_model = PlayedScene

    subject: SceneUid
    title: Title
    description: LongText
    image: OptionalImageUid


class PlayedHandoutRecord(PlayedVersionRecord):
    """A handout as `session` played it."""

    table = "played_handouts"
    orm_model = PlayedHandout

    subject: HandoutUid
    title: Title
    text: LongText
    image: OptionalImageUid


class PlayedTruthRecord(PlayedVersionRecord):
    """A scene's truth as `session` played it."""

    table = "played_truths"
    orm_model = PlayedTruth

    subject: SceneTruthUid
    wording: Wording
    frame_factor: bool
