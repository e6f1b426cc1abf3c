import pytest

from rulesets import engine
from tests.rulesets.roll_helpers import (
    CUSTOM_PRISM,
    apply_decisions,
    build_entry,
    build_revealed_roll,
    build_thrown_roll,
)


def get_error_code(roll, *decisions):
    with pytest.raises(engine.RulesError) as exc_info:
        apply_decisions(roll, *decisions)
    return exc_info.value.code


def test_last_reveal_produces_verdict():
    roll = build_thrown_roll(
        [build_entry("a", [2, 3], "theism"), build_entry("b", [4, 5, 5], "animism")],
        [build_entry("c", [2])],
    )
    roll = apply_decisions(roll, engine.RevealDecision("b"), engine.RevealDecision("c"))
    roll_view = engine.build_roll_view(roll)
    assert [(side.total, side.complete) for side in roll_view.sides] == [(2, False), (1, True)]
    assert (roll_view.verdict, roll_view.get_contribution("a").dice) == (None, ())
    assert get_error_code(roll, engine.RevealDecision("b")) == "already_revealed"
    roll = apply_decisions(roll, engine.RevealDecision("a"))
    assert engine.build_roll_view(roll).verdict == engine.Verdict((3, 1), engine.LEFT, True)
    assert get_error_code(roll, engine.RevealDecision()) == "roll_is_over"


def test_circle_of_spirits_borrows_only_after_opposing_reveal():
    roll = build_thrown_roll(
        [build_entry("a", [5], "animism", mode="heroic")], [build_entry("b", [5])]
    )
    roll = apply_decisions(roll, engine.RevealDecision("a"))
    assert engine.build_roll_view(roll).get_contribution("a").successes == 0
    circle = engine.build_roll_view(
        apply_decisions(roll, engine.RevealDecision("b"))
    ).get_contribution("a")
    assert (circle.first.successes, circle.successes) == (0, 1)


def test_reroll_prompt_is_visible_only_to_typist_before_reveal():
    roll = apply_decisions(
        build_thrown_roll([build_entry("a", [0] * 3, "theism", source="typed")]),
        engine.TypeDiceDecision("a", "615"),
    )
    expected_prompt = engine.DicePrompt("a", "reroll", 1, 6, "a-2", 5, ("a-1", "a-2"), by_face=6)
    assert (engine.build_roll_view(roll).prompts, engine.build_roll_view(roll, {"a"}).prompts) == (
        (),
        (expected_prompt,),
    )
    roll = apply_decisions(roll, engine.RevealDecision())
    assert engine.build_roll_view(roll).prompts == (expected_prompt,)
    assert get_error_code(roll, engine.TypeDiceDecision("a", "4", die="a-0")) == "cannot_reroll"
    assert get_error_code(roll, engine.KeepOnesDecision("a")) == "not_optional"
    contribution = engine.build_roll_view(
        apply_decisions(roll, engine.TypeDiceDecision("a", "4", die="a-1"))
    ).get_contribution("a")
    assert [(die.previous_faces, die.face) for die in contribution.dice] == [
        ((), 6),
        ((1,), 4),
        ((), 5),
    ]
    assert (contribution.typed, contribution.successes) == (True, 2)


def test_keep_ones_skips_remaining_full_moon_rerolls():
    roll = build_thrown_roll([build_entry("a", [0] * 2, "theism", source="typed", moon="full")])
    roll = apply_decisions(
        roll,
        engine.TypeDiceDecision("a", "1 1"),
        engine.TypeDiceDecision("a", "2"),
        engine.KeepOnesDecision("a"),
    )
    assert get_error_code(roll, engine.TypeDiceDecision("a", "2")) == "no_dice_awaited"
    assert [
        die.face
        for die in engine.build_roll_view(apply_decisions(roll, engine.RevealDecision()))
        .get_contribution("a")
        .dice
    ] == [2, 1]


def test_play_effect_requires_all_readings_and_legal_target():
    roll = build_thrown_roll(
        [build_entry("m", [1], "mysticism")],
        [build_entry("a", [6, 2]), build_entry("b", [6], "logic")],
    )
    roll = apply_decisions(roll, engine.RevealDecision("m"), engine.RevealDecision("a"))
    assert get_error_code(roll, engine.PlayEffectDecision("m", "a-0")) == "not_all_revealed"
    roll = apply_decisions(roll, engine.RevealDecision())
    assert engine.build_roll_view(roll).prompts == (
        engine.EffectPrompt("m", ("m-0",), ("a-0", "b-0"), False),
    )
    assert get_error_code(roll, engine.PlayEffectDecision("m", "a-1")) == "illegal_target"
    assert get_error_code(roll, engine.PlayEffectDecision("m", "a-0", die="a-0")) == "cannot_act"
    assert get_error_code(roll, engine.PlayEffectDecision("a", "m-0")) == "no_such_choice"
    assert get_error_code(roll, engine.DeclineDecision("m")) == "not_optional"
    target = engine.build_roll_view(
        apply_decisions(roll, engine.PlayEffectDecision("m", "b-0"))
    ).get_contribution("b")
    assert (target.first.successes, target.successes, target.dice[0].vanished) == (1, 0, True)


@pytest.mark.parametrize(
    ("left", "right", "expected_keys"),
    [
        ([build_entry("m", [1], "mysticism")], [build_entry("a", [6, 6])], ""),
        (
            [build_entry("m", [1, 1], "mysticism")],
            [build_entry("a", [6]), build_entry("b", [6])],
            "",
        ),
        (
            [build_entry("m", [1], "mysticism"), build_entry("n", [1], "mysticism")],
            [build_entry("a", [6, 4])],
            "",
        ),
        ([build_entry("m", [1, 4], "mysticism")], [build_entry("n", [1, 6], "mysticism")], ""),
        ([build_entry("m", [1, 4], "mysticism")], [build_entry("n", [1], "mysticism")], "mn"),
        ([build_entry("m", [1], "mysticism", mode="heroic")], [build_entry("a", [6, 3])], "m"),
        ([build_entry("m", [1], illuminated=True)], [build_entry("a", [6])], "m"),
        ([build_entry("m", [1], illuminated=True)], [build_entry("a", [4])], ""),
        ([build_entry("m", [1, 8], "own", own=CUSTOM_PRISM)], [build_entry("a", [4])], "m"),
    ],
)
def test_effect_prompt_appears_only_when_play_is_not_forced(left, right, expected_keys):
    roll_view = engine.build_roll_view(build_revealed_roll(left, right))
    assert "".join(prompt.key for prompt in roll_view.prompts) == expected_keys
    assert (roll_view.verdict is None) == bool(expected_keys)


def test_empty_mirror_absorbs_eight_and_acts_once():
    mystic = build_entry("m", [1], "mysticism", mode="heroic", scale=2)
    roll = build_revealed_roll([mystic], [build_entry("d", [8, 1], "draconic")])
    assert engine.build_roll_view(
        apply_decisions(roll, engine.PlayEffectDecision("m", "d-0"))
    ).verdict.totals == (1, 0)
    assert engine.build_roll_view(
        apply_decisions(roll, engine.PlayEffectDecision("m", "d-1"))
    ).verdict.totals == (0, 1)


def test_pattern_prompt_excludes_patterns_broken_by_effects():
    roll = build_revealed_roll(
        [build_entry("m", [1], "mysticism")], [build_entry("d", [1, 4, 4, 8], "draconic")]
    )
    assert engine.build_roll_view(roll).prompts == (engine.PatternPrompt("d", "stasis:4"),)
    assert (
        get_error_code(roll, engine.PlayPatternDecision("d", "ouroboros", True)) == "no_such_choice"
    )
    assert engine.build_roll_view(
        apply_decisions(roll, engine.PlayPatternDecision("d", "stasis:4", False))
    ).verdict.totals == (0, 2)
    assert engine.build_roll_view(
        apply_decisions(roll, engine.PlaySuggestedDecision("d"))
    ).verdict.totals == (0, 3)


def test_manual_successes_deactivate_contribution_dice():
    roll = build_thrown_roll(
        [build_entry("m", [1], "mysticism")],
        [build_entry("a", [6]), build_entry("c", [], source="stated")],
    )
    assert engine.build_roll_view(roll).prompts == (engine.SuccessesPrompt("c"),)
    assert get_error_code(roll, engine.ManualSuccessesDecision("c", -1)) == "number_out_of_range"
    roll = apply_decisions(
        roll,
        engine.ManualSuccessesDecision("a", 1),
        engine.RevealDecision(),
        engine.ManualSuccessesDecision("c", 3, "The Tower"),
    )
    roll_view = engine.build_roll_view(roll)
    assert (roll_view.verdict.totals, roll_view.get_contribution("c").stated.note) == (
        (0, 4),
        "The Tower",
    )
    assert not roll_view.get_contribution("m").dice[0].vanished


def test_manual_verdict_replaces_computed_verdict():
    roll = apply_decisions(
        build_revealed_roll([build_entry("a", [2])]),
        engine.ManualVerdictDecision(engine.RIGHT, True, "An omen"),
    )
    assert engine.build_roll_view(roll).verdict == engine.Verdict(
        (1, 0), engine.RIGHT, True, stated=True, note="An omen"
    )


def test_void_reveals_dice_and_clears_verdict():
    roll = apply_decisions(
        build_thrown_roll([build_entry("a", [2])], [build_entry("b", [3])]), engine.VoidDecision()
    )
    roll_view = engine.build_roll_view(roll)
    assert (roll_view.voided, roll_view.verdict, roll_view.get_contribution("b").dice[0].face) == (
        True,
        None,
        3,
    )
    assert get_error_code(roll, engine.ManualVerdictDecision(engine.LEFT)) == "roll_is_over"


def test_build_roll_view_uses_stored_score_without_recomputing():
    stored = engine.serialize_roll(build_revealed_roll([build_entry("a", [2])]))
    next(step for step in stored["steps"] if step["kind"] == "read")["count"]["successes"] = 7
    assert (
        engine.build_roll_view(engine.deserialize_roll(stored)).get_contribution("a").successes == 7
    )


def test_absorbing_effect_is_not_forced_when_it_exposes_die():
    mirror = build_entry("b", [1, 1], "mysticism", mode="heroic", scale=2)
    roll = build_revealed_roll([build_entry("a", [6, 1], illuminated=True)], [mirror])
    assert engine.build_roll_view(
        apply_decisions(roll, engine.PlaySuggestedDecision())
    ).verdict.totals == (
        0,
        1,
    )


def test_play_suggested_without_key_resolves_all_choices():
    mirror = build_entry("b", [1], "mysticism", mode="heroic", scale=2)
    roll = build_revealed_roll([build_entry("a", [1, 6, 3], illuminated=True)], [mirror])
    assert engine.build_roll_view(
        apply_decisions(roll, engine.PlaySuggestedDecision())
    ).verdict.totals == (
        0,
        1,
    )
