from resolution.models.balance import Bet, Contribution, Resolution
from resolution.models.consequences import Consequence
from resolution.models.played_versions import PlayedHandout, PlayedScene, PlayedTruth
from resolution.models.rolls import Roll
from resolution.models.scenes import CastMember, Handout, Scene, SceneTruth

__all__ = [
    "Bet",
    "CastMember",
    "Consequence",
    "Contribution",
    "Handout",
    "PlayedHandout",
    "PlayedScene",
    "PlayedTruth",
    "Resolution",
    "Roll",
    "Scene",
    "SceneTruth",
]
