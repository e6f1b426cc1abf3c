"""Corrects mistyped dice by appending steps, and reuses every face that the server threw."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from rulesets.engine import steps, throw_phase
from rulesets.engine.decisions import CorrectDiceDecision, TypeDiceDecision
from rulesets.engine.dice import DiceRoller, parse_face_sequence, parse_faces
from rulesets.engine.errors import RulesError
from rulesets.engine.prompts import DicePrompt, find_throw_prompt
from rulesets.engine.state import ContributionState, RollState

MAX_CORRECTION_COUNT = 20


@dataclass
class TypedThrow:
    """One version of a contribution's typed dice: the original, or a correction."""

    faces: tuple[int, ...]
    rerolls: list[steps.Rerolled | steps.Added] = field(default_factory=list)
    has_kept_ones: bool = False
    # The later faces that the server threw, in order.
    server_faces: list[int] = field(default_factory=list)


def list_typed_throws(roll_steps: Iterable[steps.Step], key: str) -> list[TypedThrow]:
    """Return each version of the dice of `key`, oldest first; none if the server threw them all."""
    throws: list[TypedThrow] = []
    is_delegated = False
    for step in roll_steps:
        if not isinstance(step, steps.ThrowStep) or step.key != key:
            continue
        match step:
            case steps.Thrown(typed=True):
                throws.append(TypedThrow(step.faces))
                is_delegated = False
            case _ if not throws:
                break
            case steps.Delegated():
                is_delegated = True
            case steps.OnesKept():
                throws[-1].has_kept_ones = True
            case steps.Rerolled() | steps.Added() if is_delegated:
                throws[-1].server_faces.append(step.face)
            case steps.Rerolled() | steps.Added():
                throws[-1].rerolls.append(step)
    return throws


def correct_dice(roll_state: RollState, decision: CorrectDiceDecision, dice: DiceRoller) -> None:
    state = roll_state.require_contribution(decision.key)
    throws = list_typed_throws(roll_state.steps, state.key)
    if not throws or state.manual_step:
        raise RulesError("not_typed")
    if len(throws) > MAX_CORRECTION_COUNT:
        raise RulesError("too_many_corrections", most=MAX_CORRECTION_COUNT)
    size = state.hand.prism.size
    faces = parse_faces(decision.text, state.contribution.dice, size)
    reroll_faces = parse_face_sequence(decision.reroll_text, size)
    delegated_throws = [throw for throw in throws if throw.server_faces]
    if delegated_throws:
        # An extra typed face would replace one that the server threw.
        reroll_faces = reroll_faces[: len(delegated_throws[0].rerolls)]
    roll_state.append_step(steps.Corrected(state.key))
    roll_state.append_step(steps.Thrown(state.key, faces, typed=True))
    state = roll_state.require_contribution(state.key)
    _apply_typed_rerolls(roll_state, state, reroll_faces, throws[-1])
    if delegated_throws and state.hand.find_next_throw():
        # Each version used a prefix of the same sequence, so the longest has every face.
        longest_throw = max(throws, key=lambda throw: len(throw.server_faces))
        server_faces = deque(longest_throw.server_faces)
        throw_phase.throw_remaining_dice(
            roll_state, state, lambda size: server_faces.popleft() if server_faces else dice(size)
        )


def _apply_typed_rerolls(
    roll_state: RollState, state: ContributionState, faces: Iterable[int], previous: TypedThrow
) -> None:
    """Use as many `faces` as the rules require, with the choices of `previous` that are legal."""
    remaining_faces = deque(faces)
    rerolls = [step for step in previous.rerolls if isinstance(step, steps.Rerolled)]
    selected_dice = deque(state.format_die_id(step.die) for step in rerolls if step.by is not None)
    remaining_rethrow_count = len(rerolls) - len(selected_dice)
    while isinstance(prompt := find_throw_prompt(state), DicePrompt):
        if prompt.may_keep and previous.has_kept_ones and not remaining_rethrow_count:
            throw_phase.keep_ones(roll_state, state)
            continue
        if not remaining_faces:
            return
        if prompt.reason == "again":
            remaining_rethrow_count -= 1
        die = selected_dice.popleft() if prompt.reason == "reroll" and selected_dice else ""
        decision = TypeDiceDecision(
            state.key, str(remaining_faces.popleft()), die if die in prompt.dice else ""
        )
        throw_phase.apply_typed_dice(roll_state, state, decision)
