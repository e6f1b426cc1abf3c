"""An entry of the log: a post or a game event."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from zlib import crc32

from campaigns.components.base import Component
from campaigns.event_types import EVENT_TYPES, EventFlag

# The number of `.tone-N` classes in entries.css.
AVATAR_TONE_COUNT = 6


@dataclass(frozen=True)
class PostExcerpt:
    """The start of the post that a reply answers. `text` is empty if it was retracted."""

    uid: str
    # It can be a lazy mask, whose hash depends on the language.
    speaker: str = field(hash=False)
    author: str
    text: str
    private: bool


@dataclass(frozen=True)
class LogEntry(Component):
    template = "campaigns/log_entry.html"
    uid: str
    kind: str
    at: datetime
    scene: str
    resolution: str
    character: str
    text: str
    params: Mapping[str, Any] = field(hash=False)
    seat: str
    author: str
    edited: bool
    private: bool
    # The uid of the speaker's image, if the viewer can view that character.
    portrait: str = ""
    editable: bool = False
    # Whether it is an attempt, and the viewer a GM.
    resolvable: bool = False
    original: PostExcerpt | None = None

    @property
    def is_post(self) -> bool:
        return self.has_flag(EventFlag.POST)

    @property
    def css_class(self) -> str:
        if self.is_post:
            return f"post {self.kind.replace('.', '-')}"
        return "event divider" if self.has_flag(EventFlag.DIVIDER) else "event"

    @property
    def speaker(self) -> str:
        """The name of the character who speaks; empty unless this is a post in character."""
        return str(self.params.get("speaker", ""))

    @property
    def avatar_tone(self) -> int:
        return compute_avatar_tone(self.speaker)

    @property
    def event_template(self) -> str:
        return EVENT_TYPES[self.kind].template

    def has_flag(self, flag: EventFlag) -> bool:
        return flag in EVENT_TYPES[self.kind].flags


def compute_avatar_tone(name: str) -> int:
    return crc32(name.encode()) % AVATAR_TONE_COUNT
