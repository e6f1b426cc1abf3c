"""A consequence, as an immutable value."""

from dataclasses import dataclass

from campaigns.value_types import Quote
from resolution.data.resolutions import ResolutionData


@dataclass(frozen=True)
class ConsequenceData:
    uid: str
    resolution: ResolutionData
    audience: str
    place: str
    character: str
    name: str
    change: str
    chapter: str
    truth: str
    was: str
    wording: str
    trace: str
    state: str
    quotes: tuple[Quote, ...]

    @property
    def secret(self) -> bool:
        return self.audience != self.resolution.audience
