"""A roll as a state machine that stops at any choice and resumes from its stored steps."""

from dataclasses import replace
from typing import NamedTuple

from rulesets.engine import choice_phase, correction, decisions, throw_phase
from rulesets.engine import steps as roll_steps
from rulesets.engine.balance import Balance
from rulesets.engine.dice import DiceRoller
from rulesets.engine.errors import RulesError
from rulesets.engine.prompts import Prompt, list_open_prompts
from rulesets.engine.state import RollState

MAX_MANUAL_SUCCESSES = 999


class RollUpdate(NamedTuple):
    """The new roll, the appended steps and the open prompts. All may contain unrevealed dice."""

    roll: roll_steps.Roll
    steps: tuple[roll_steps.Step, ...]
    prompts: tuple[Prompt, ...]


def start_roll(balance: Balance, dice: DiceRoller) -> RollUpdate:
    """Throw each server-thrown contribution in order, including its rerolls."""
    roll_state = RollState(balance.resolve_readings())
    for state in roll_state.contribution_states.values():
        source = state.contribution.source
        has_no_dice = not state.contribution.dice
        if source == "server" or (source == "typed" and has_no_dice):
            throw_phase.throw_remaining_dice(roll_state, state, dice)
        if has_no_dice and source != "stated":
            roll_state.append_step(roll_steps.Revealed(state.key))
    return _build_update(roll_state, start_index=0)


def advance_roll(
    roll: roll_steps.Roll, decision: decisions.Decision, dice: DiceRoller
) -> RollUpdate:
    roll_state = RollState(roll.balance, roll.steps)
    is_override = isinstance(
        decision,
        decisions.ManualVerdictDecision | decisions.VoidDecision | decisions.CorrectDiceDecision,
    )
    if roll_state.is_voided or (roll_state.is_finished and not is_override):
        raise RulesError("roll_is_over")
    _apply_decision(roll_state, decision, dice)
    return _build_update(roll_state, start_index=len(roll.steps))


def _build_update(roll_state: RollState, start_index: int) -> RollUpdate:
    choice_phase.apply_automatic_steps(roll_state)
    roll = roll_steps.Roll(roll_state.balance, tuple(roll_state.steps))
    return RollUpdate(roll, roll.steps[start_index:], list_open_prompts(roll_state))


def _apply_decision(roll_state: RollState, decision: decisions.Decision, dice: DiceRoller) -> None:
    match decision:
        case decisions.TypeDiceDecision():
            state = roll_state.require_contribution(decision.key)
            throw_phase.apply_typed_dice(roll_state, state, decision)
        case decisions.CorrectDiceDecision():
            correction.correct_dice(roll_state, decision, dice)
        case decisions.KeepOnesDecision():
            throw_phase.keep_ones(roll_state, roll_state.require_contribution(decision.key))
        case decisions.AutoThrowDecision():
            state = roll_state.require_contribution(decision.key)
            throw_phase.require_dice_prompt(state)
            throw_phase.throw_remaining_dice(roll_state, state, dice)
        case decisions.RevealDecision():
            if not _reveal_contributions(roll_state, decision.key):
                raise RulesError("already_revealed")
        case decisions.PlayEffectDecision():
            state = roll_state.require_contribution(decision.key)
            choice_phase.play_effect(roll_state, state, decision)
        case decisions.DeclineDecision():
            choice_phase.decline_effects(roll_state, roll_state.require_contribution(decision.key))
        case decisions.PlayPatternDecision():
            state = roll_state.require_contribution(decision.key)
            choice_phase.play_pattern(roll_state, state, decision)
        case decisions.PlaySuggestedDecision():
            choice_phase.play_suggested_choices(roll_state, decision.key)
        case decisions.ManualSuccessesDecision():
            _set_manual_successes(roll_state, decision)
        case decisions.ManualVerdictDecision():
            _set_manual_verdict(roll_state, decision)
        case decisions.VoidDecision():
            _reveal_contributions(roll_state)
            roll_state.append_step(roll_steps.Voided())


def _reveal_contributions(roll_state: RollState, key: str = "") -> bool:
    if key:
        states = [roll_state.require_contribution(key)]
    else:
        states = list(roll_state.contribution_states.values())
    unrevealed = [state for state in states if not state.is_revealed]
    for state in unrevealed:
        roll_state.append_step(roll_steps.Revealed(state.key))
        choice_phase.score_revealed_contributions(roll_state)
    return bool(unrevealed)


def _set_manual_successes(
    roll_state: RollState, decision: decisions.ManualSuccessesDecision
) -> None:
    if not 0 <= decision.successes <= MAX_MANUAL_SUCCESSES:
        raise RulesError(
            "number_out_of_range", value=decision.successes, least=0, most=MAX_MANUAL_SUCCESSES
        )
    _reveal_contributions(roll_state, roll_state.require_contribution(decision.key).key)
    roll_state.append_step(roll_steps.Stated(decision.key, decision.successes, decision.note))


def _set_manual_verdict(roll_state: RollState, decision: decisions.ManualVerdictDecision) -> None:
    _reveal_contributions(roll_state)
    is_tie = decision.winner is None
    verdict = replace(
        roll_state.compute_verdict(),
        winner=decision.winner,
        dominated=decision.dominated and not is_tie,
        may_escalate=is_tie and roll_state.balance.ties == "escalate",
        stated=True,
        note=decision.note,
        standalone=False,
    )
    roll_state.append_step(roll_steps.Judged(verdict))
