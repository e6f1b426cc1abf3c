import json
from itertools import pairwise
from random import Random

from hypothesis import given

from rulesets import engine
from rulesets.engine import effects
from rulesets.engine.prompts import list_able_actors
from rulesets.engine.reading import build_prism
from rulesets.engine.scoring import build_score
from rulesets.engine.state import RollState
from tests.rulesets.roll_helpers import (
    NO_DICE,
    SEEDS,
    choose_random_decision,
    generate_balances,
    play_random_roll,
    quick_settings,
)

MIXED_SOURCE_BALANCES = generate_balances(sources=("server", "typed"))


@quick_settings
@given(MIXED_SOURCE_BALANCES, SEEDS)
def test_score_excludes_vanished_dice(balance, seed):
    for contribution in engine.build_roll_view(
        play_random_roll(balance, seed)[-1].roll
    ).contributions:
        scoring_dice = [die for die, _ in contribution.count.scoring]
        scoring_dice += [die for group in contribution.count.groups for die in group.dice]
        assert not any(contribution.dice[die].vanished for die in scoring_dice)
        remaining_values = [
            die.face + contribution.count.bonus for die in contribution.dice if not die.vanished
        ]
        assert contribution.count.total == (
            sum(remaining_values) if contribution.count.divisor else 0
        )


@quick_settings
@given(MIXED_SOURCE_BALANCES, SEEDS)
def test_score_breakdown_sums_to_successes(balance, seed):
    roll_view = engine.build_roll_view(play_random_roll(balance, seed)[-1].roll)
    for count in (
        count
        for contribution in roll_view.contributions
        for count in (contribution.first, contribution.count)
    ):
        from_sum = count.total // count.divisor if count.divisor else 0
        from_groups = sum(group.worth for group in count.groups)
        assert (
            count.successes
            == sum(successes for _, successes in count.scoring) + from_groups + from_sum
        )
    assert roll_view.verdict.totals == tuple(side.total for side in roll_view.sides)


@quick_settings
@given(MIXED_SOURCE_BALANCES, SEEDS)
def test_replaying_steps_reproduces_stored_result(balance, seed):
    updates = play_random_roll(balance, seed)
    for before, after in pairwise(updates):
        assert after.roll.steps == before.roll.steps + after.steps
    roll = engine.deserialize_roll(json.loads(json.dumps(engine.serialize_roll(updates[-1].roll))))
    assert {engine.build_roll_view(roll)} == {engine.build_roll_view(updates[-1].roll)}
    roll_state = RollState(roll.balance, roll.steps)
    totals = (
        sum(effects.count_side_successes(*roll_state.get_hands(side))) for side in engine.SIDES
    )
    assert roll_state.verdict == roll.balance.compute_verdict(*totals)


def build_seeded_roll(balance, seed, shared_seed, revealed_keys):
    """Build a roll whose `revealed_keys` dice depend on `shared_seed`, and the others on `seed`."""
    roll = engine.start_roll(balance, NO_DICE).roll
    for contribution in balance.contributions:
        key = contribution.key
        generator = Random(f"{shared_seed if key in revealed_keys else seed}{key}")
        if key.endswith("1"):
            roll = engine.advance_roll(
                roll, engine.AutoThrowDecision(key), engine.build_random_dice(generator)
            ).roll
        # The typist may stop at any point after the first throw.
        while prompts := [
            prompt for prompt in engine.build_roll_view(roll, {key}).prompts if prompt.key == key
        ]:
            roll = engine.advance_roll(
                roll, choose_random_decision(prompts[0], generator), NO_DICE
            ).roll
            if generator.random() < 0.3:
                break
    return roll


@quick_settings
@given(generate_balances(sources=("typed",)), SEEDS)
def test_roll_view_is_independent_of_unrevealed_dice(balance, seed):
    keys = [contribution.key for contribution in balance.contributions]
    revealed_keys = Random(seed).sample(keys, len(keys) - 1)
    rolls = [build_seeded_roll(balance, seed + n, seed, revealed_keys) for n in (1, 2)]
    assert engine.build_roll_view(rolls[0]) == engine.build_roll_view(rolls[1])
    for key in revealed_keys:
        rolls = [
            engine.advance_roll(roll, engine.RevealDecision(key), NO_DICE).roll for roll in rolls
        ]
        assert engine.build_roll_view(rolls[0]) == engine.build_roll_view(rolls[1])


@quick_settings
@given(generate_balances(), SEEDS)
def test_roll_view_ignores_typist_for_server_thrown_dice(balance, seed):
    rolls = [
        engine.start_roll(balance, engine.build_random_dice(Random(seed + n))).roll for n in (0, 1)
    ]
    assert engine.build_roll_view(
        rolls[0], [contribution.key for contribution in balance.contributions]
    ) == engine.build_roll_view(rolls[1])


@quick_settings
@given(generate_balances(), SEEDS)
def test_play_suggested_matches_odds_simulation_play(balance, seed):
    roll = engine.start_roll(balance, engine.build_random_dice(Random(seed))).roll
    hands = RollState(roll.balance, roll.steps).get_hands(engine.LEFT)
    effects.play_suggested_effects(hands)
    update = engine.advance_roll(roll, engine.RevealDecision(), NO_DICE)
    if update.prompts:
        update = engine.advance_roll(update.roll, engine.PlaySuggestedDecision(), NO_DICE)
    totals = (sum(effects.count_side_successes(*sides)) for sides in (hands, hands[::-1]))
    assert engine.build_roll_view(update.roll).verdict == roll.balance.compute_verdict(*totals)


@quick_settings
@given(generate_balances(), SEEDS)
def test_find_suggested_target_maximizes_margin(balance, seed):
    roll = engine.start_roll(balance, engine.build_random_dice(Random(seed))).roll

    def compute_margin_after_strike(key, target_key, die):
        roll_state = RollState(roll.balance, roll.steps)
        actor, (own, opposing) = (
            roll_state.contribution_states[key].hand,
            roll_state.get_hands(roll_state.contribution_states[key].side),
        )
        target = effects.Target(roll_state.contribution_states[target_key].hand, die)
        effects.apply_strike(
            actor, effects.select_dice_to_spend(actor), target, actor.prism.cancel.absorbs
        )
        return sum(
            effects.count_side_successes(own, opposing)
            + [-n for n in effects.count_side_successes(opposing, own)]
        )

    roll_state = RollState(roll.balance, roll.steps)
    for state in list_able_actors(roll_state):
        own, opposing = roll_state.get_hands(state.side)
        targets = effects.list_targets(state.hand, opposing)
        margins = {
            target: compute_margin_after_strike(
                state.key, roll_state.get_hand_owner(target.hand).key, target.die
            )
            for target in targets
        }
        best = effects.find_suggested_target(state.hand, own, opposing)
        current_margin = sum(effects.count_side_successes(own, opposing)) - sum(
            effects.count_side_successes(opposing, own)
        )
        assert margins.get(best, current_margin) >= max(margins.values())


def test_circle_of_spirits_maximizes_pacts_and_minimizes_borrowing():
    circle = build_prism(engine.Reading("animism", "heroic"))
    groups = build_score(circle, [3, 3, 3, 5, 5, 1, 1], {3: 1, 5: 2, 1: 1}).groups
    borrowed = [(group.face, group.borrowed) for group in groups]
    assert borrowed == [(1, False), (3, False), (3, True), (5, True), (5, True)]
