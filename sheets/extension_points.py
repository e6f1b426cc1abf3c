"""The interface through which sheets query the game.

`resolution` registers its implementation at startup.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol
from urllib.parse import urlencode

from campaigns.access import ViewContext
from campaigns.registry import Registry
from sheets.change_origin import ChangeOrigin
from sheets.character_data import CharacterData


@dataclass(frozen=True)
class TruthBet:
    """One Bet on a truth, with the truth's wording at that time."""

    wording: str
    timestamp: datetime
    origin: ChangeOrigin


@dataclass(frozen=True)
class JoinCommand:
    """The command that adds a character to an open resolution."""

    focus: str
    command: str
    fields: tuple[tuple[str, str], ...]

    @property
    def request(self) -> str:
        return f"{self.command}?{urlencode(self.fields)}"


class GameProvider(Protocol):
    def list_truth_bets(
        self, context: ViewContext, character: str, truth: str
    ) -> Sequence[TruthBet]:
        """Return the Bets on the truth that the viewer can see."""

    def list_join_commands(
        self, context: ViewContext, character: CharacterData
    ) -> Sequence[JoinCommand]: ...

    def get_resolution_url(self, campaign: str, resolution: str) -> str:
        """Return the URL of the resolution's page."""


_providers = Registry[str, GameProvider]("Provider")


def register_game_provider(provider: GameProvider) -> None:
    _providers.add_entry("game", provider)


def get_game_provider() -> GameProvider:
    return _providers["game"]
