"""The second phase of a roll: effects on opposing dice, then patterns, then the verdict."""

from rulesets.engine import effects, steps
from rulesets.engine.ally_pairs import add_ally_pairs, list_ally_pairs
from rulesets.engine.decisions import PlayEffectDecision, PlayPatternDecision
from rulesets.engine.errors import RulesError
from rulesets.engine.hand import Hand
from rulesets.engine.prompts import (
    find_throw_prompt,
    get_targets_by_id,
    list_able_actors,
    list_open_patterns,
)
from rulesets.engine.scoring import build_score
from rulesets.engine.state import ContributionState, RollState
from rulesets.engine.verdict import LEFT, RIGHT


def score_revealed_contributions(roll_state: RollState) -> None:
    for state in roll_state.list_active_contributions():
        if state.is_revealed and not state.first_count and not find_throw_prompt(state):
            # Use no other hand: a Circle of Spirits, a pair across allies or a named effect would
            # leak unrevealed dice.
            count = build_score(state.hand.prism, state.hand.faces, {})
            roll_state.append_step(steps.Read(state.key, count))


def rescore_contributions(roll_state: RollState) -> None:
    opposing_tallies = {
        side: effects.tally_hands(roll_state.get_hands(side)[1]) for side in (LEFT, RIGHT)
    }
    ally_pairs = {side: list_ally_pairs(roll_state.get_hands(side)[0]) for side in (LEFT, RIGHT)}
    for state in roll_state.list_active_contributions():
        count = build_score(state.hand.prism, state.hand.faces, opposing_tallies[state.side])
        count = add_ally_pairs(count, state.hand, ally_pairs[state.side])
        if count != state.count:
            roll_state.append_step(steps.Read(state.key, count, first=False))


def apply_automatic_steps(roll_state: RollState) -> None:
    """Apply forced effects, forced patterns and the verdict, stopping at the first open choice."""
    score_revealed_contributions(roll_state)
    if roll_state.is_finished or not roll_state.is_fully_read:
        return
    while forced_play := _find_forced_play(roll_state):
        actor_hand, target = forced_play
        _record_strike(roll_state, roll_state.get_hand_owner(actor_hand), target)
    rescore_contributions(roll_state)
    if list_able_actors(roll_state):
        return
    for state in roll_state.list_active_contributions():
        if not state.contribution.reading.chooses_patterns:
            _play_patterns_as_wyrm(roll_state, state)
    if not any(list_open_patterns(state) for state in roll_state.list_active_contributions()):
        roll_state.append_step(steps.Judged(roll_state.compute_verdict()))


def _find_forced_play(roll_state: RollState) -> tuple[Hand, effects.Target] | None:
    able_hands = [actor.hand for actor in list_able_actors(roll_state)]
    return effects.find_forced_play(roll_state.get_hands(LEFT), able_hands)


def play_effect(
    roll_state: RollState, state: ContributionState, decision: PlayEffectDecision
) -> None:
    _require_playable_effect(roll_state, state)
    targets_by_id = get_targets_by_id(roll_state, state)
    usable_dice_by_id = {
        state.format_die_id(die): die for die in effects.list_usable_dice(state.hand)
    }
    if decision.target not in targets_by_id:
        raise RulesError("illegal_target")
    if decision.die and decision.die not in usable_dice_by_id:
        raise RulesError("cannot_act")
    _record_strike(
        roll_state, state, targets_by_id[decision.target], usable_dice_by_id.get(decision.die)
    )


def decline_effects(roll_state: RollState, state: ContributionState) -> None:
    _require_playable_effect(roll_state, state)
    if not effects.get_cancel_rule(state.hand).optional:
        raise RulesError("not_optional")
    roll_state.append_step(steps.Declined(state.key))


def play_pattern(
    roll_state: RollState, state: ContributionState, decision: PlayPatternDecision
) -> None:
    _require_fully_read(roll_state)
    if list_able_actors(roll_state) or decision.pattern not in list_open_patterns(state):
        raise RulesError("no_such_choice")
    _record_pattern(roll_state, state, decision.pattern, decision.wyrm)


def play_suggested_choices(roll_state: RollState, key: str) -> None:
    _require_fully_read(roll_state)
    if key:
        states = [roll_state.require_contribution(key)]
    else:
        states = roll_state.list_active_contributions()
    initial_step_count = len(roll_state.steps)
    has_pending_effects = bool(list_able_actors(roll_state))
    for state in states:
        _play_suggested_effects(roll_state, state)
    if not key:
        # A contribution that gained a target only from a later effect has already had its turn.
        for state in list_able_actors(roll_state):
            decline_effects(roll_state, state)
    # Accepting one contribution's suggested effect must not also skip its Wyrm or Utuma choice.
    if not (key and has_pending_effects):
        rescore_contributions(roll_state)
        for state in states:
            _play_patterns_as_wyrm(roll_state, state)
    if len(roll_state.steps) == initial_step_count:
        raise RulesError("no_such_choice")


def _play_suggested_effects(roll_state: RollState, state: ContributionState) -> None:
    while state in list_able_actors(roll_state):
        if target := effects.find_suggested_target(state.hand, *roll_state.get_hands(state.side)):
            _record_strike(roll_state, state, target)
        else:
            roll_state.append_step(steps.Declined(state.key))


def _play_patterns_as_wyrm(roll_state: RollState, state: ContributionState) -> None:
    if state.manual_step:
        return
    for pattern in list_open_patterns(state):
        _record_pattern(roll_state, state, pattern, wyrm=True)


def _record_pattern(
    roll_state: RollState, state: ContributionState, pattern: str, wyrm: bool
) -> None:
    attaches = wyrm and state.contribution.reading.wyrm_attaches
    roll_state.append_step(steps.PatternPlayed(state.key, pattern, wyrm, attaches))


def _record_strike(
    roll_state: RollState,
    state: ContributionState,
    target: effects.Target,
    preferred_die: int | None = None,
) -> None:
    used_dice = effects.select_dice_to_spend(state.hand, preferred_die)
    faces = tuple(state.hand.faces[die] for die in used_dice)
    target_key = roll_state.get_hand_owner(target.hand).key
    absorbs = effects.get_cancel_rule(state.hand).absorbs
    roll_state.append_step(
        steps.Struck(state.key, used_dice, faces, target_key, target.die, target.face, absorbs)
    )


def _require_fully_read(roll_state: RollState) -> None:
    if not roll_state.is_fully_read:
        raise RulesError("not_all_revealed")


def _require_playable_effect(roll_state: RollState, state: ContributionState) -> None:
    _require_fully_read(roll_state)
    if state not in list_able_actors(roll_state):
        raise RulesError("no_such_choice")
