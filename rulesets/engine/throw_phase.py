"""The first phase of a roll: each contribution is thrown and resolves its own rerolls."""

from rulesets.engine import steps
from rulesets.engine.decisions import TypeDiceDecision
from rulesets.engine.dice import DiceRoller, parse_faces
from rulesets.engine.errors import RulesError
from rulesets.engine.hand import PendingThrow
from rulesets.engine.prompts import DicePrompt, find_throw_prompt
from rulesets.engine.state import ContributionState, RollState


def throw_remaining_dice(roll_state: RollState, state: ContributionState, dice: DiceRoller) -> None:
    size = state.hand.prism.size
    if not state.is_thrown:
        faces = tuple(dice(size) for _ in range(state.contribution.dice))
        roll_state.append_step(steps.Thrown(state.key, faces))
    else:
        roll_state.append_step(steps.Delegated(state.key))
    while throw := state.hand.find_next_throw():
        _record_throw(roll_state, state, throw, dice(size))


def require_dice_prompt(state: ContributionState) -> DicePrompt:
    prompt = find_throw_prompt(state)
    if not isinstance(prompt, DicePrompt):
        raise RulesError("no_dice_awaited")
    return prompt


def apply_typed_dice(
    roll_state: RollState, state: ContributionState, decision: TypeDiceDecision
) -> None:
    prompt = require_dice_prompt(state)
    faces = parse_faces(decision.text, prompt.count, prompt.size)
    throw = state.hand.find_next_throw()
    if throw is None:
        roll_state.append_step(steps.Thrown(state.key, faces, typed=True))
        return
    if decision.die and decision.die != prompt.die:
        if decision.die not in prompt.dice:
            raise RulesError("cannot_reroll")
        selected_die = state.hand.list_failed_dice()[prompt.dice.index(decision.die)]
        throw = PendingThrow(selected_die, throw.by)
    _record_throw(roll_state, state, throw, faces[0])


def keep_ones(roll_state: RollState, state: ContributionState) -> None:
    if not require_dice_prompt(state).may_keep:
        raise RulesError("not_optional")
    roll_state.append_step(steps.OnesKept(state.key))


def _record_throw(
    roll_state: RollState, state: ContributionState, throw: PendingThrow, face: int
) -> None:
    faces = state.hand.faces
    by_face = 0 if throw.by is None else faces[throw.by]
    if throw.die is not None:
        roll_state.append_step(
            steps.Rerolled(state.key, throw.die, faces[throw.die], face, throw.by, by_face)
        )
    elif throw.by is not None:
        roll_state.append_step(steps.Added(state.key, face, throw.by, by_face))
