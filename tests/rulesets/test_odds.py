from collections import Counter
from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulesets import engine
from rulesets.engine.distribution import compute_distribution
from rulesets.engine.hand import Hand
from rulesets.engine.reading import build_prism
from rulesets.engine.scoring import build_score
from tests.rulesets.roll_helpers import (
    apply_decisions,
    build_entry,
    build_revealed_roll,
    generate_readings,
    quick_settings,
)

EXPECTED_MEANS = {
    "animism": [0.50, 1.08, 1.72, 2.40, 3.10, 3.82, 4.54, 5.28, 6.02, 6.76],
    "logic": [0.33, 1.00, 1.70, 2.40, 3.10, 3.80, 4.50, 5.20, 5.90, 6.60],
    "theism": [0.60, 1.20, 1.80, 2.40, 3.00, 3.60, 4.20, 4.80, 5.40, 6.00],
    "draconic": [0.50, 1.16, 1.93, 2.77, 3.68, 4.61, 5.56, 6.52, 7.48, 8.42],
}


def build_two_sided_balance(left, right, dice_count, **rules):
    return engine.Balance(
        (engine.Contribution("a", dice_count, left),),
        (engine.Contribution("b", dice_count, right),),
        **rules,
    )


@pytest.mark.parametrize("prism", EXPECTED_MEANS)
def test_compute_mean_successes_matches_reference_values(prism):
    means = [
        engine.compute_mean_successes(engine.Reading(prism), dice_count)
        for dice_count in range(1, 11)
    ]
    assert means == pytest.approx(EXPECTED_MEANS[prism], abs=0.005)


def compute_brute_force_distribution(prism, dice_count):
    """Enumerate every throw and reroll, merging only hands whose dice are identical."""
    probabilities, faces = Counter(), range(1, prism.size + 1)
    hands = [
        (Hand(prism, first_faces), prism.size**-dice_count)
        for first_faces in product(faces, repeat=dice_count)
    ]
    while hands:
        next_hands = {}
        for hand, probability in hands:
            if (throw := hand.find_next_throw()) is None:
                probabilities[build_score(prism, hand.faces, {}).successes] += probability
            for face in faces if throw and probability > 1e-6 else ():
                next_hand = Hand(prism, hand.faces)
                next_hand.pending_rethrows, next_hand.unspent_dice = (
                    hand.pending_rethrows,
                    {*hand.unspent_dice},
                )
                next_hand.apply_throw(throw, face)
                die_flags = [
                    (die in next_hand.unspent_dice, die in next_hand.pending_rethrows)
                    for die in range(len(next_hand.faces))
                ]
                key = tuple(sorted(zip(next_hand.faces, die_flags, strict=True)))
                next_hands[key] = (
                    next_hand,
                    next_hands.get(key, (None, 0))[1] + probability / prism.size,
                )
        hands = next_hands.values()
    return probabilities


def assert_agrees_with_brute_force(prism, dice_count):
    expected = compute_brute_force_distribution(prism, dice_count)
    # Brute force prunes long reroll chains; the pruned probability is the tolerance.
    pruned_probability = 1 - sum(expected.values())
    assert pruned_probability < 0.01
    for successes, probability in enumerate(compute_distribution(prism, dice_count)):
        assert -1e-9 < probability - expected[successes] < pruned_probability + 1e-9


@settings(quick_settings, max_examples=40)
@given(generate_readings(), st.integers(1, 3))
def test_compute_distribution_matches_brute_force(reading, dice_count):
    if reading.own:
        dice_count = min(dice_count, 2)
    assert_agrees_with_brute_force(build_prism(engine.resolve_reading(reading)), dice_count)


def test_compute_odds_is_exact_for_twenty_heroic_dice():
    odds = engine.compute_odds(
        build_two_sided_balance(
            engine.Reading("theism", "heroic", 3), engine.Reading("draconic"), 20
        )
    )
    assert odds.exact
    assert sum(odds.chances) == pytest.approx(1, abs=1e-9)


def test_compute_odds_applies_dominance_tie_and_embodied_rules():
    default_balance = build_two_sided_balance(engine.Reading(), engine.Reading(), 2)
    assert engine.compute_odds(default_balance).chances == pytest.approx(
        [n / 16 for n in (1, 4, 6, 4, 1)]
    )
    house_rules_balance = replace(
        default_balance, dominance=False, ties="right", embodied=(True, False)
    )
    assert engine.compute_odds(house_rules_balance).chances == pytest.approx(
        [n / 16 for n in (0, 11, 0, 5, 0)]
    )
    assert engine.compute_odds(house_rules_balance).means == pytest.approx((2, 1))


def test_simulated_odds_are_within_margin_of_exhaustive_play():
    win_count = 0
    for a, b, c, die in product(range(1, 7), repeat=4):
        roll = build_revealed_roll(
            [build_entry("a", [a, b], "mysticism", mode="heroic")], [build_entry("b", [c, die])]
        )
        roll = apply_decisions(
            roll, *[engine.PlaySuggestedDecision()] * bool(engine.build_roll_view(roll).prompts)
        )
        win_count += engine.build_roll_view(roll).verdict.winner == engine.LEFT
    odds = engine.compute_odds(
        build_two_sided_balance(engine.Reading("mysticism", "heroic"), engine.Reading(), 2)
    )
    assert 0 < odds.margin <= 0.02
    assert sum(odds.chances[:2]) == pytest.approx(win_count / 6**4, abs=odds.margin)


@pytest.mark.parametrize(
    "trigger_options",
    [
        {"add_faces": (6,)},
        {"add_faces": (1, 6)},
        {"add_faces": (6,), "again_faces": (1,)},
        {"reroll_faces": (4, 6)},
        {"reroll_faces": (6,), "add_faces": (6,)},
        {"reroll_faces": (6,), "add_faces": (1,)},
    ],
    ids=str,
)
@pytest.mark.parametrize("scoring_options", [{"divisor": 5}, {"set_faces": (1, 3, 6)}], ids=str)
def test_compute_odds_is_exact_for_custom_prism_with_rerolls(trigger_options, scoring_options):
    reading = engine.Reading(
        "own", own=engine.OwnPrism("Surge", **trigger_options, **scoring_options)
    )
    assert_agrees_with_brute_force(build_prism(reading), 2 if "add_faces" in trigger_options else 4)

    odds = engine.compute_odds(
        build_two_sided_balance(
            reading, engine.Reading(), 6 if "reroll_faces" in trigger_options else 20
        )
    )
    assert odds.exact
    assert sum(odds.chances) == pytest.approx(1, abs=1e-9)


def test_compute_odds_simulates_when_step_limit_is_exceeded(monkeypatch):
    monkeypatch.setattr("rulesets.engine.distribution._MAX_STEP_COUNT", 1000)
    prism = engine.OwnPrism("Maze", divisor=7, reroll_faces=(6,))
    odds = engine.compute_odds(
        build_two_sided_balance(engine.Reading("own", own=prism), engine.Reading(), 3)
    )
    assert 0 < odds.margin <= 0.02
