"""Roll records. A stored roll is never recomputed, so validation only ensures that it renders."""

from collections.abc import Iterator
from typing import Annotated, Any

from django.utils.translation import gettext as _
from pydantic import Field, TypeAdapter

from campaigns.commands import CommandRejectedError
from campaigns.value_types import BoundedInt, Uid
from exports.format.field_types import (
    REVISION_MARKER,
    DiceCount,
    ResolutionUid,
    Revision,
    RoundNumber,
    SeatUid,
    Timestamp,
)
from exports.format.quotes import QuotingRecord
from exports.format.resolutions import require_contribution
from exports.format.validation_state import ValidationState
from resolution.data.rolls import RolledBet
from resolution.models import Roll
from rulesets import dice, engine
from rulesets.engine import steps
from rulesets.engine.correction import MAX_CORRECTION_COUNT
from rulesets.engine.prism import MAX_DIE_SIZE
from rulesets.engine.state import RollState
from rulesets.presentation import dice_layout, explanations, roll_descriptions

MAX_STEP_COUNT = 10_000

_UID_LIST_ADAPTER = TypeAdapter(list[Uid])
_NUMBER_LIST_ADAPTER = TypeAdapter(list[BoundedInt])
_PATTERN_ADAPTER: TypeAdapter[str] = TypeAdapter(
    Annotated[str, Field(pattern=r"^(ouroboros|stasis:[0-9]{1,2})$")]
)


class RollRecord(QuotingRecord):
    """The roll of one round. Ordered oldest first, including voided rolls."""

    table = "rolls"
    orm_model = Roll

    resolution: ResolutionUid
    round: RoundNumber
    state: engine.Roll
    bets: dict[Uid, list[RolledBet]]
    """The Bets at the time of the roll, by contribution uid."""
    typists: dict[Uid, SeatUid]
    """The seat that entered the physical dice, by contribution uid."""
    left_fate: DiceCount
    right_fate: DiceCount
    gauge_change: Annotated[int, Field(ge=-10_000, le=10_000)]
    created_at: Timestamp
    revision: Annotated[Revision, REVISION_MARKER]

    def build_column_values(self) -> dict[str, Any]:
        state = engine.serialize_roll(_throw_unrevealed_dice(self.state))
        return super().build_column_values() | self.model_dump(include={"bets"}) | {"state": state}

    def get_quoting_columns(self) -> dict[str, Any]:
        return self.model_dump(include={"quotes": True, "bets": True, "state": {"balance"}})

    def validate_integrity(self, validation_state: ValidationState) -> None:
        contribution_uids = _UID_LIST_ADAPTER.validate_python(
            [contribution.key for contribution in self.state.balance.contributions]
        )
        _UID_LIST_ADAPTER.validate_python([bet.uid for bets in self.bets.values() for bet in bets])
        try:
            roll_state = _replay_roll(self.state)
        except (
            LookupError,
            ValueError,
            ArithmeticError,
            StopIteration,
            engine.RulesError,
        ) as error:
            raise CommandRejectedError(_("The steps of this roll do not fit its dice.")) from error
        if not roll_state.is_finished:
            for contribution_uid in contribution_uids:
                require_contribution(validation_state, contribution_uid, self.resolution)
        if not roll_state.is_voided:
            self._register_round(validation_state, roll_state)

    def _register_round(self, validation_state: ValidationState, roll_state: RollState) -> None:
        last_round = validation_state.markers.get(("rolled", self.resolution), 0)
        if not last_round < self.round <= validation_state.markers["round", self.resolution]:
            raise CommandRejectedError(
                _("This roll is not in the order of its resolution’s rounds.")
            )
        validation_state.markers["rolled", self.resolution] = self.round
        if roll_state.verdict:
            validation_state.markers["verdict", self.resolution, self.round] = True


def _throw_unrevealed_dice(roll: engine.Roll) -> engine.Roll:
    """Throw again the dice that the export omits. Nobody saw them, so the odds are the same."""
    roll_state = RollState(roll.balance, roll.steps)
    if roll_state.is_finished:
        return roll
    for contribution_state in roll_state.list_active_contributions():
        has_dice = contribution_state.is_thrown or contribution_state.is_revealed
        if contribution_state.contribution.source == "server" and not has_dice:
            decision = engine.AutoThrowDecision(contribution_state.key)
            roll = engine.advance_roll(roll, decision, dice.throw_die).roll
    return roll


def _replay_roll(roll: engine.Roll) -> RollState:
    """Validate and apply each step, then render the roll both as stored and fully revealed."""
    if len(roll.steps) > MAX_STEP_COUNT or roll.balance != roll.balance.resolve_readings():
        raise ValueError
    roll_state = RollState(roll.balance)
    for step in roll.steps:
        if not all(_check_step(step, roll_state)):
            raise ValueError
        roll_state.append_step(step)
    _render_roll_view(engine.build_roll_view(roll, typist_of=roll_state.contribution_states))
    if not roll_state.is_finished:
        thrown_roll = _throw_unrevealed_dice(roll)
        voided_roll = engine.advance_roll(thrown_roll, engine.VoidDecision(), dice.throw_die).roll
        _render_roll_view(engine.build_roll_view(voided_roll))
    return roll_state


def _render_roll_view(roll_view: engine.RollView) -> None:
    roll_descriptions.describe_roll(roll_view)
    engine.list_interpretation_prompts(roll_view)
    for contribution_view in roll_view.contributions:
        dice_layout.build_dice_layout(contribution_view)
        explanations.format_score_explanation(contribution_view)


def _check_step(step: engine.Step, roll_state: RollState) -> Iterator[bool]:
    """Yield each condition that `step` must meet. A condition may assume the earlier ones."""
    yield not roll_state.is_voided
    if isinstance(step, steps.Judged):
        _NUMBER_LIST_ADAPTER.validate_python(step.verdict.totals)
    if isinstance(step, steps.Judged | steps.Voided):
        return
    contribution_state = roll_state.require_contribution(step.key)
    die_indexes = range(len(contribution_state.hand.faces))
    valid_faces = range(1, contribution_state.hand.prism.size + 1)
    yield isinstance(step, steps.Corrected) or not roll_state.is_finished
    yield isinstance(step, steps.ThrowStep | steps.Revealed) or contribution_state.is_revealed
    match step:
        case steps.Thrown():
            yield not contribution_state.is_thrown
            yield len(step.faces) == contribution_state.contribution.dice
            yield all(face in valid_faces for face in step.faces)
        case steps.Corrected():
            throw_count = len(engine.list_typed_throws(roll_state.steps, step.key))
            yield contribution_state.is_thrown and 0 < throw_count <= MAX_CORRECTION_COUNT
        case steps.Rerolled():
            yield step.die in die_indexes and step.face in valid_faces
            yield step.by is None or step.by in die_indexes
        case steps.Added():
            yield step.by in die_indexes and step.face in valid_faces
        case steps.Read():
            yield contribution_state.is_thrown and all(_check_count(step.count, die_indexes))
        case steps.Struck():
            target = roll_state.require_contribution(step.on)
            yield target.is_revealed and step.die in range(len(target.hand.faces))
            yield 0 < len(step.used) == len(step.used_faces) and set(step.used) <= set(die_indexes)
            yield 1 <= step.face <= MAX_DIE_SIZE
        case steps.PatternPlayed():
            _PATTERN_ADAPTER.validate_python(step.pattern)
        case steps.Stated():
            _NUMBER_LIST_ADAPTER.validate_python([step.successes])


def _check_count(count: engine.Count, die_indexes: range) -> Iterator[bool]:
    scores = [score for _die, score in count.scoring] + [group.worth for group in count.groups]
    _NUMBER_LIST_ADAPTER.validate_python([count.successes, count.total, count.divisor, *scores])
    yield all(die in die_indexes for die, _score in count.scoring)
    yield all(group.dice and set(group.dice) <= set(die_indexes) for group in count.groups)
