"""A scene and its contents, as immutable values."""

from dataclasses import dataclass
from datetime import datetime

from campaigns.visibility import TABLE


@dataclass(frozen=True)
class SceneData:
    pk: int
    uid: str
    title: str
    state: str
    audience: str
    intended_audience: str
    moon: str
    place_prism: str


@dataclass(frozen=True)
class ImageData:
    uid: str
    width: int
    height: int


@dataclass(frozen=True)
class SceneNotes:
    notes: str
    forces: str
    pressures: str
    if_nobody_acts: str
    promises: str

    def __bool__(self) -> bool:
        return any(vars(self).values())


@dataclass(frozen=True)
class SceneDetails:
    description: str
    image: ImageData | None


@dataclass(frozen=True)
class Illustration:
    """A scene or a handout, as the story displays it."""

    title: str
    text: str
    image: ImageData | None


@dataclass(frozen=True)
class IllustrationVersion:
    content: Illustration
    # The effective audience, which includes those of its parents.
    audience: str
    # None for the current content.
    session_ended_at: datetime | None


@dataclass(frozen=True)
class HandoutData:
    uid: str
    title: str
    text: str
    image: ImageData | None
    # Its own audience. The selectors also check the scene's.
    audience: str

    @property
    def hidden(self) -> bool:
        return self.audience != TABLE


@dataclass(frozen=True)
class CastMemberData:
    uid: str
    character: str
    # Its own audience. The selectors also check the scene's.
    audience: str

    @property
    def hidden(self) -> bool:
        return self.audience != TABLE


@dataclass(frozen=True)
class SceneTruthData:
    uid: str
    scene_uid: str
    wording: str
    # Its own audience. The selectors also check the scene's.
    audience: str
    frame_factor: bool

    @property
    def hidden(self) -> bool:
        return self.audience != TABLE


@dataclass(frozen=True)
class SceneSummary:
    uid: str
    title: str
    state: str
    intended_audience: str
    archived: bool
    session_number: int | None
    for_next_session: bool
