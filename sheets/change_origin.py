"""The reference from a sheet version to the resolution that caused it."""

from dataclasses import dataclass, field

from campaigns.value_types import Quote


@dataclass(frozen=True)
class ChangeOrigin:
    """The resolution that changed a sheet."""

    resolution: str
    focus: str
    scene_title: str
    audience: str
    # Those of `focus` and `scene_title`, if they were read from a sheet version.
    quotes: tuple[Quote, ...] = field(default=(), compare=False)

    @property
    def source_ref(self) -> str:
        return f"resolution:{self.resolution}"
