from random import Random

import pytest
from hypothesis import assume, given

from rulesets import engine
from rulesets.engine import steps
from rulesets.engine.correction import MAX_CORRECTION_COUNT
from rulesets.presentation.roll_descriptions import describe_roll
from tests.rulesets.roll_helpers import (
    NO_DICE,
    SEEDS,
    apply_decisions,
    build_entry,
    build_thrown_roll,
    choose_random_decision,
    generate_balances,
    play_random_roll,
    quick_settings,
)

MIXED_SOURCE_BALANCES = generate_balances(sources=("server", "typed"))


def correct_random_dice(roll, generator):
    """Replace the faces of one typed contribution, and play on to the verdict."""
    typed = [item for item in engine.build_roll_view(roll).contributions if item.typed]
    assume(typed)
    contribution = generator.choice(typed)
    texts = (
        " ".join(str(generator.randint(1, contribution.size)) for _ in range(count))
        for count in (contribution.dice_count, generator.randint(0, 3))
    )
    decision = engine.CorrectDiceDecision(contribution.key, *texts)
    update = engine.advance_roll(roll, decision, NO_DICE)
    while update.prompts:
        decision = choose_random_decision(generator.choice(update.prompts), generator)
        update = engine.advance_roll(update.roll, decision, NO_DICE)
    return update.roll, contribution.key


def list_throw_steps(roll, excluded_key):
    return [
        step
        for step in steps.list_effective_steps(roll.steps)
        if isinstance(step, steps.ThrowStep) and step.key != excluded_key
    ]


def start_typed_roll(faces, **reading):
    entry = build_entry("ada", faces.split(), "theism", source="typed", **reading)
    roll = build_thrown_roll([entry], [build_entry("rain", [2])])
    return apply_decisions(roll, engine.TypeDiceDecision("ada", faces))


def list_faces(roll):
    contribution = engine.build_roll_view(roll, ["ada"]).get_contribution("ada")
    return [die.face for die in contribution.dice]


@quick_settings
@given(MIXED_SOURCE_BALANCES, SEEDS)
def test_correction_preserves_earlier_steps_their_descriptions_and_other_dice(balance, seed):
    roll = play_random_roll(balance, seed)[-1].roll
    corrected, key = correct_random_dice(roll, Random(seed))

    assert corrected.steps[: len(roll.steps)] == roll.steps
    assert list_throw_steps(corrected, key) == list_throw_steps(roll, key)
    sentences = describe_roll(engine.build_roll_view(roll))
    assert describe_roll(engine.build_roll_view(corrected))[: len(sentences)] == sentences
    assert engine.deserialize_roll(engine.serialize_roll(corrected)) == corrected


@quick_settings
@given(MIXED_SOURCE_BALANCES, SEEDS)
def test_correction_with_same_faces_gives_result_of_uncorrected_roll(balance, seed):
    updates = play_random_roll(balance, seed)
    first_read_roll = next(
        update.roll
        for update in updates
        if not any(prompt.kind == "dice" for prompt in update.prompts) and update is not updates[0]
    )
    roll = updates[-1].roll
    typed = [item.key for item in balance.contributions if item.source == "typed"]
    assume(typed)
    [throw] = engine.list_typed_throws(roll.steps, typed[0])
    decision = engine.CorrectDiceDecision(
        typed[0],
        " ".join(map(str, throw.faces)),
        " ".join(str(reroll.face) for reroll in throw.rerolls),
    )

    actual = engine.build_roll_view(apply_decisions(roll, decision))

    expected = engine.build_roll_view(first_read_roll)
    assert actual.sides == expected.sides
    assert (actual.prompts, actual.verdict) == (expected.prompts, expected.verdict)
    assert engine.compute_traces([actual]) == engine.compute_traces([expected])


@quick_settings
@given(generate_balances(), SEEDS)
def test_playing_all_suggested_choices_always_reaches_verdict(balance, seed):
    for update in play_random_roll(balance, seed)[1:-1]:
        roll = apply_decisions(update.roll, engine.PlaySuggestedDecision())
        assert engine.build_roll_view(roll).verdict


def test_unrevealed_correction_does_not_change_public_view():
    roll = start_typed_roll("6 3")
    corrected = apply_decisions(roll, engine.CorrectDiceDecision("ada", "6 5", "2"))

    assert list_faces(corrected) == [6, 2]
    assert engine.build_roll_view(corrected) == engine.build_roll_view(roll)


def test_correction_reuses_server_faces_even_after_they_were_unused():
    roll = start_typed_roll("6 3 1")
    roll = engine.advance_roll(roll, engine.AutoThrowDecision("ada"), engine.ScriptedDice([4])).roll

    roll = apply_decisions(roll, engine.CorrectDiceDecision("ada", "2 3 1"))
    assert list_faces(roll) == [2, 3, 1]
    roll = apply_decisions(roll, engine.CorrectDiceDecision("ada", "6 5 1", "6 6"))
    assert list_faces(roll) == [6, 4, 1]
    decision = engine.CorrectDiceDecision("ada", "6 6 1")
    roll = engine.advance_roll(roll, decision, engine.ScriptedDice([2])).roll
    assert list_faces(roll) == [6, 6, 4, 2]


def test_correction_keeps_full_moon_ones_that_were_kept():
    roll = apply_decisions(start_typed_roll("1 3", moon="full"), engine.KeepOnesDecision("ada"))
    roll = apply_decisions(roll, engine.CorrectDiceDecision("ada", "1 4"), engine.RevealDecision())

    assert engine.build_roll_view(roll).verdict.totals == (1, 1)


def test_correction_rejects_server_dice():
    with pytest.raises(engine.RulesError, match="not_typed"):
        apply_decisions(start_typed_roll("2"), engine.CorrectDiceDecision("rain", "1"))


def test_correction_is_rejected_above_max_count():
    decision = engine.CorrectDiceDecision("ada", "4")
    roll = apply_decisions(start_typed_roll("2"), *[decision] * MAX_CORRECTION_COUNT)
    with pytest.raises(engine.RulesError, match="too_many_corrections"):
        apply_decisions(roll, decision)
