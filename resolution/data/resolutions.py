"""A resolution, as an immutable value."""

from dataclasses import dataclass

from resolution.data.scenes import SceneData
from sheets.change_origin import ChangeOrigin


@dataclass(frozen=True)
class ResolutionFrame:
    intentions: str
    stakes: str
    focus: str
    zoom: str
    outcomes: tuple[str, str]
    frame_factors: str
    chaos_risk: bool
    illumination_possible: bool


@dataclass(frozen=True)
class ResolutionData:
    pk: int
    uid: str
    scene: SceneData | None
    state: str
    # The effective audience, which the scene's limits.
    audience: str
    frame: ResolutionFrame
    round: int
    ready_seat_uids: tuple[str, ...]
    forms: tuple[str, str]
    previous_uid: str

    @property
    def scene_uid(self) -> str:
        return self.scene.uid if self.scene else ""

    @property
    def change_origin(self) -> ChangeOrigin:
        """The reference to this resolution that is stored with a sheet version."""
        title = self.scene.title if self.scene else ""
        return ChangeOrigin(self.uid, self.frame.focus, title, self.audience)
