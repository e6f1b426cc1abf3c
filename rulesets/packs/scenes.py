"""The `[[scenes]]` section of a pack, and the truths that it shares with `world`."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from campaigns.localized_text import LocalizedText, TextConstraints
from rulesets import engine
from rulesets.packs import fields
from rulesets.packs.fields import Line, Note, PrismKey, Prose, Section, Title, build_error

RESOLUTION_TEXT_FIELDS = (
    "focus",
    "zoom",
    "intentions",
    "stakes",
    "frame_factors",
    "left_outcome",
    "right_outcome",
)
RESOLUTION_FLAG_FIELDS = ("chaos_risk", "illumination_possible")

CastKey = Annotated[str, fields.build_reference_validator("cast")]
Outcome = Annotated[LocalizedText, TextConstraints(200)]


class PackTruth(Section):
    text: Line
    secret: bool = False
    """If true, only the GM reads it until it is revealed."""
    frame_factor: bool = False


Truths = Annotated[
    list[
        Annotated[
            PackTruth,
            BeforeValidator(fields.expand_text_shorthand, json_schema_input_type=Line | PackTruth),
        ]
    ],
    Field(max_length=fields.MAX_TRUTH_COUNT),
]


class PackHandout(Section):
    """It is hidden until the GM reveals it."""

    title: Title
    text: Prose | None = None


class PackObstacle(Section):
    name: Title | None = None
    side: Literal["left", "right"] = "right"
    prism: PrismKey | None = None
    """By default, the scene's Prism."""
    bets: list[Line] = []
    """A Bet that repeats a truth of the scene or the world is a Bet on that truth."""


class PackResolution(Section):
    """A prepared resolution, which the GM opens in one click."""

    focus: Annotated[LocalizedText, TextConstraints(300)] | None = None
    zoom: Literal["action", "sequence", "script"] | None = None
    intentions: Note | None = None
    stakes: Note | None = None
    frame_factors: Note | None = None
    left_outcome: Outcome | None = None
    right_outcome: Outcome | None = None
    chaos_risk: bool = False
    illumination_possible: bool = False
    obstacles: Annotated[list[PackObstacle], Field(max_length=engine.MAX_CONTRIBUTION_COUNT)] = []

    @model_validator(mode="after")
    def validate_bet_count(self) -> Self:
        if sum(len(obstacle.bets) for obstacle in self.obstacles) > fields.MAX_BET_COUNT:
            raise build_error(f"Expected {fields.MAX_BET_COUNT} Bets at most", "obstacles")
        return self


class PackScene(Section):
    """A prepared scene. The GM alone reads `notes` and the four fields after it."""

    title: Title
    description: Prose | None = None
    truths: Truths = []
    prism: PrismKey | None = None
    """The Prism of the obstacles that have none."""
    moon: Literal["full", "dark", "glowline"] | None = None
    cast: Annotated[list[CastKey], Field(max_length=fields.MAX_SCENE_CAST_COUNT)] = []
    notes: Prose | None = None
    forces: Prose | None = None
    pressures: Prose | None = None
    if_nobody_acts: Prose | None = None
    promises: Prose | None = None
    handouts: Annotated[list[PackHandout], Field(max_length=fields.MAX_HANDOUT_COUNT)] = []
    resolutions: Annotated[list[PackResolution], Field(max_length=fields.MAX_RESOLUTION_COUNT)] = []

    def count_items(self) -> int:
        """Count the truths, cast members, handouts, resolutions, obstacles and Bets."""
        obstacles = [each for resolution in self.resolutions for each in resolution.obstacles]
        bets = [bet for obstacle in obstacles for bet in obstacle.bets]
        return len([*self.truths, *self.cast, *self.handouts, *self.resolutions, *obstacles, *bets])
