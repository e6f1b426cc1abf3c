"""The visible part of a roll.

Unrevealed steps are filtered out before the view is built, so it cannot depend on a hidden die.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from rulesets.engine import steps as roll_steps
from rulesets.engine.balance import Balance, DiceSource
from rulesets.engine.prompts import Prompt, list_open_prompts
from rulesets.engine.reading import Reading
from rulesets.engine.scoring import Count
from rulesets.engine.state import ContributionState, RollState
from rulesets.engine.verdict import SIDES, Side, Verdict


@dataclass(frozen=True, slots=True)
class DieView:
    id: str
    # The most recent face, even if the die has vanished.
    face: int
    # Earlier faces, oldest first.
    previous_faces: tuple[int, ...] = ()
    added: bool = False
    vanished: bool = False
    # True if its last change was absorbing an opposing die's face rather than a reroll.
    absorbed: bool = False


@dataclass(frozen=True, slots=True)
class ContributionView:
    key: str
    name: str
    side: Side
    reading: Reading
    size: int
    # Dice in the first throw; this many are rendered face down while `dice` is empty.
    dice_count: int
    source: DiceSource
    # True until its first throw is typed in or its Successes are entered.
    waiting: bool
    # True once the roll has a verdict or is voided, even if its dice are incomplete.
    is_finished: bool
    typed: bool
    revealed: bool
    dice: tuple[DieView, ...]
    first: Count | None
    count: Count | None
    successes: int | None
    stated: roll_steps.Stated | None
    # (pattern, played as Wyrm) for each decided pattern.
    patterns: tuple[tuple[str, bool], ...]
    # Its own rerolls, and the effects that it played or was targeted by.
    events: tuple[roll_steps.Rerolled | roll_steps.Added | roll_steps.Struck, ...]


@dataclass(frozen=True, slots=True)
class SideView:
    contributions: tuple[ContributionView, ...]
    embodied: bool
    # The running total of what is revealed, with the Embodied Bet.
    total: int
    # Whether every contribution of the side has been read.
    complete: bool


@dataclass(frozen=True, slots=True)
class RollView:
    sides: tuple[SideView, SideView]
    prompts: tuple[Prompt, ...]
    verdict: Verdict | None
    voided: bool
    # The visible steps, superseded ones included. A contribution's throws follow its `Revealed`.
    steps: tuple[roll_steps.Step, ...]
    balance: Balance

    def rewind_steps(self, step_count: int) -> RollView:
        """Return the public view after the first `step_count` steps."""
        return build_roll_view(roll_steps.Roll(self.balance, self.steps[:step_count]))

    @property
    def contributions(self) -> tuple[ContributionView, ...]:
        return self.sides[0].contributions + self.sides[1].contributions

    def get_contribution(self, key: str) -> ContributionView:
        return next(contribution for contribution in self.contributions if contribution.key == key)


def build_roll_view(roll: roll_steps.Roll, typist_of: Collection[str] = ()) -> RollView:
    """Build the view. `typist_of` has the keys of contributions whose dice this viewer typed."""
    is_typed_by_key = {
        step.key: step.typed for step in roll.steps if isinstance(step, roll_steps.Thrown)
    }
    known_keys = [key for key in typist_of if is_typed_by_key.get(key)]
    roll_state = RollState(roll.balance, _filter_visible_steps(roll.steps, known_keys))
    hidden_keys = {
        key for key in is_typed_by_key if not roll_state.contribution_states[key].is_thrown
    }
    left, right = (_build_side_view(roll_state, side, is_typed_by_key) for side in SIDES)
    prompts = tuple(
        prompt for prompt in list_open_prompts(roll_state) if prompt.key not in hidden_keys
    )
    return RollView(
        (left, right),
        prompts,
        roll_state.verdict,
        roll_state.is_voided,
        tuple(roll_state.steps),
        roll.balance,
    )


def remove_unrevealed_steps(roll: roll_steps.Roll) -> roll_steps.Roll:
    """Return `roll` with only the steps of its public view."""
    return roll_steps.Roll(roll.balance, tuple(_filter_visible_steps(roll.steps, ())))


def _filter_visible_steps(
    steps: Sequence[roll_steps.Step], known_keys: Collection[str]
) -> list[roll_steps.Step]:
    visible_steps: list[roll_steps.Step] = []
    deferred_steps: dict[str, list[roll_steps.Step]] = {}
    visible_keys = set(known_keys)
    for step in steps:
        if isinstance(step, roll_steps.ThrowStep) and step.key not in visible_keys:
            deferred_steps.setdefault(step.key, []).append(step)
            continue
        visible_steps.append(step)
        if isinstance(step, roll_steps.Revealed):
            visible_keys.add(step.key)
            visible_steps += deferred_steps.pop(step.key, [])
    return visible_steps


def _build_side_view(
    roll_state: RollState, side: Side, is_typed_by_key: dict[str, bool]
) -> SideView:
    states = [state for state in roll_state.contribution_states.values() if state.side == side]
    embodied = roll_state.balance.embodied[side]
    return SideView(
        contributions=tuple(
            _build_contribution_view(roll_state, state, is_typed_by_key) for state in states
        ),
        embodied=embodied,
        total=roll_state.sum_successes(side) + embodied,
        complete=all(state.successes is not None for state in states),
    )


def _build_contribution_view(
    roll_state: RollState, state: ContributionState, is_typed_by_key: dict[str, bool]
) -> ContributionView:
    contribution = state.contribution
    effective_steps = roll_steps.list_effective_steps(roll_state.steps)
    steps = [step for step in effective_steps if state.key in get_affected_keys(step)]
    return ContributionView(
        key=state.key,
        name=contribution.name,
        side=state.side,
        reading=contribution.reading,
        size=state.hand.prism.size,
        dice_count=contribution.dice,
        source=contribution.source,
        waiting=state.key not in is_typed_by_key and not state.manual_step,
        is_finished=roll_state.is_finished,
        typed=is_typed_by_key.get(state.key, False),
        revealed=state.is_revealed,
        dice=_build_die_views(state, steps),
        first=state.first_count,
        count=state.count,
        successes=state.successes,
        stated=state.manual_step,
        patterns=tuple(state.patterns.items()),
        events=tuple(
            step
            for step in steps
            if isinstance(step, roll_steps.Rerolled | roll_steps.Added | roll_steps.Struck)
        ),
    )


def get_affected_keys(step: roll_steps.Step) -> tuple[str, ...]:
    if isinstance(step, roll_steps.Judged | roll_steps.Voided):
        return ()
    return (step.key, step.on) if isinstance(step, roll_steps.Struck) else (step.key,)


def _build_die_views(
    state: ContributionState, steps: Sequence[roll_steps.Step]
) -> tuple[DieView, ...]:
    dice: list[DieView] = []
    for step in steps:
        match step:
            case roll_steps.Thrown():
                dice = [
                    DieView(state.format_die_id(die), face) for die, face in enumerate(step.faces)
                ]
            case roll_steps.Added():
                dice.append(DieView(state.format_die_id(len(dice)), step.face, added=True))
            case roll_steps.Rerolled():
                dice[step.die] = _replace_face(dice[step.die], step.face)
            case roll_steps.Struck() if step.on == state.key:
                dice[step.die] = replace(dice[step.die], vanished=True)
            case roll_steps.Struck() if step.absorbed:
                die = step.used[0]
                dice[die] = replace(_replace_face(dice[die], step.face), absorbed=True)
            case roll_steps.Struck():
                for die in step.used:
                    dice[die] = replace(dice[die], vanished=True)
    return tuple(dice)


def _replace_face(die: DieView, face: int) -> DieView:
    return replace(die, face=face, previous_faces=(*die.previous_faces, die.face))
