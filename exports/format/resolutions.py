"""Records of resolutions, contributions, Bets and consequences."""

from typing import Annotated, Literal, TypedDict

from django.utils.translation import gettext as _
from pydantic import Field

from campaigns.commands import CommandRejectedError
from campaigns.value_types import Wording
from exports.format.field_types import (
    Audience,
    DiceCount,
    LongText,
    OptionalCharacterUid,
    OptionalPartId,
    OptionalResolutionUid,
    OptionalSceneUid,
    OptionalSessionUid,
    PrismCode,
    ResolutionUid,
    RoundNumber,
    SeatUid,
    Timestamp,
    Title,
    UidReference,
)
from exports.format.quotes import QuotingRecord
from exports.format.record import RecordWithUid
from exports.format.validation_state import ValidationState
from resolution.models import Bet, Consequence, Contribution, Resolution
from rulesets import engine
from sheets.document.limits import MAX_SCALE

OutcomeForm = Literal["yes_and", "yes", "yes_but", "as_is", "no_but", "no", "no_and"]
ConsequenceTarget = Literal["sheet", "scene", "world"]
ChangeKind = Literal["add", "transform", "remove", "illuminate"]
OutcomeText = Annotated[str, Field(max_length=200)]


class ResolutionRecord(RecordWithUid):
    """One resolution. Side 0 is `left_outcome`, and side 1 is `right_outcome`."""

    table = "resolutions"
    orm_model = Resolution

    scene: OptionalSceneUid
    session: OptionalSessionUid
    state: Literal["prepared", "open", "settled", "dropped", "discarded"]
    audience: Audience
    previous: OptionalResolutionUid
    """The resolution that this one follows on from, which is on an earlier line."""
    intentions: LongText
    stakes: LongText
    focus: Annotated[str, Field(max_length=300)]
    zoom: Literal["", "action", "sequence", "script"]
    left_outcome: OutcomeText
    right_outcome: OutcomeText
    frame_factors: LongText
    chaos_risk: bool
    illumination_possible: bool
    round: RoundNumber
    ready: list[SeatUid]
    left_form: Literal["", OutcomeForm]
    right_form: Literal["", OutcomeForm]
    created_at: Timestamp
    settled_at: Timestamp | None

    def validate_integrity(self, validation_state: ValidationState) -> None:
        validation_state.markers["round", self.uid] = self.round
        if self.state == "settled":
            message = _("The resolution “%(uid)s” is settled, but no roll gives it a verdict.")
            validation_state.expect_marker(
                ("verdict", self.uid, self.round), message % {"uid": self.uid}
            )
            if not self.settled_at:
                raise CommandRejectedError(_("“%(key)s” is missing.") % {"key": "settled_at"})


class ReadingOverride(TypedDict, total=False):
    """Reading options that override those from the sheet or the scene."""

    prism: PrismCode
    mode: engine.Mode
    scale: Annotated[int, Field(ge=1, le=MAX_SCALE)]
    moon: Literal["none", "full", "dark"]
    illuminated: Literal["yes", "no"]
    keep_ones: bool
    still_center: bool
    invoke_chaos: bool


class ContributionRecord(QuotingRecord):
    """The contribution of a character or an obstacle to one side."""

    table = "contributions"
    orm_model = Contribution

    resolution: ResolutionUid
    side: engine.Side
    obstacle: bool
    character: OptionalCharacterUid
    name: Title
    intention: Wording
    override: ReadingOverride
    unnamed_dice: Annotated[int, Field(ge=0, le=engine.MAX_DICE_COUNT)]
    fate_dice: DiceCount
    source: engine.DiceSource

    def validate_integrity(self, validation_state: ValidationState) -> None:
        validation_state.markers["contribution", self.uid] = self.resolution


class BetRecord(QuotingRecord):
    table = "bets"
    orm_model = Bet

    resolution: ResolutionUid
    contribution: Annotated[str, UidReference("contributions")]
    seat: SeatUid
    wording: Wording
    character: OptionalCharacterUid
    truth: OptionalPartId
    """The id of the source truth, which may no longer exist."""
    sheet: OptionalCharacterUid
    """The character that owns the source truth; null for a scene or world truth."""
    round: RoundNumber
    determination: bool
    set_aside: bool
    embodied: bool
    mattered: bool

    def validate_integrity(self, validation_state: ValidationState) -> None:
        require_contribution(validation_state, self.contribution, self.resolution)


class ConsequenceRecord(QuotingRecord):
    """A proposed, written or declined change that results from a resolution."""

    table = "consequences"
    orm_model = Consequence

    resolution: ResolutionUid
    seat: SeatUid
    place: ConsequenceTarget
    character: OptionalCharacterUid
    name: Title
    audience: Audience
    change: ChangeKind
    chapter: Title
    truth: OptionalPartId
    was: Wording
    wording: Wording
    trace: Literal["", engine.TraceKind]
    state: Literal["proposed", "written", "declined"]
    version: Annotated[str | None, UidReference("sheet_versions")]
    created_at: Timestamp

    def validate_integrity(self, validation_state: ValidationState) -> None:
        if requires_character(self.state, self.trace) and not self.character:
            raise CommandRejectedError(_("“%(key)s” is missing.") % {"key": "character"})


def requires_character(state: str, trace: str) -> bool:
    """Any other consequence is history, which a seat keeps after its character is hidden."""
    return state != "written" or trace == "illumination"


def require_contribution(
    validation_state: ValidationState, contribution_uid: str, resolution_uid: str
) -> None:
    if validation_state.markers.get(("contribution", contribution_uid)) != resolution_uid:
        message = _("The id “%(uid)s” is dangling: this resolution has no such contribution.")
        raise CommandRejectedError(message % {"uid": contribution_uid})
