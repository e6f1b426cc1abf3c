"""A character as an immutable value, with the rules for who plays it."""

from dataclasses import dataclass

from campaigns.choices import Role
from campaigns.visibility import GMS, TABLE, Viewer
from sheets.document.sheet import Secrecy, Worldview


@dataclass(frozen=True)
class CharacterData:
    pk: int
    uid: str
    name: str
    portrait: str
    worldview: Worldview
    players: tuple[str, ...]
    audience: str
    shared: bool
    retired: bool

    @property
    def hidden(self) -> bool:
        return self.audience != TABLE

    @property
    def is_player_character(self) -> bool:
        return self.shared or bool(self.players)

    def is_played_by(self, viewer: Viewer) -> bool:
        if self.shared and viewer.role == Role.PLAYER and viewer.can_view(self.audience):
            return True
        return viewer.can_play and viewer.seat_uid in self.players

    def get_clearance(self, viewer: Viewer) -> Secrecy:
        if viewer.can_view(GMS):
            return Secrecy.GM
        return Secrecy.OWNER if self.is_played_by(viewer) else Secrecy.TABLE
