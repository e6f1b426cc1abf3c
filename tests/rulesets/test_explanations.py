import re
from pathlib import Path

import pytest
from hypothesis import given

from campaigns.vocabulary import Vocabulary
from rulesets import engine
from rulesets.presentation import display_names, error_messages, explanations, roll_descriptions
from tests.rulesets.roll_helpers import (
    CUSTOM_PRISM,
    SEEDS,
    apply_decisions,
    build_entry,
    build_revealed_roll,
    build_thrown_roll,
    generate_balances,
    play_random_roll,
    quick_settings,
)


def format_explanation(roll, key="a"):
    contribution = engine.build_roll_view(roll).get_contribution(key)
    headline = explanations.format_score_headline(contribution)
    return f"{headline} {explanations.format_score_explanation(contribution)}".strip()


@pytest.mark.parametrize(
    ("contribution", "sentence"),
    [
        (build_entry("a", [2, 1]), "1 Success. The 2 is even."),
        (build_entry("a", [4, 4, 2]), "3 Successes. The 2 and two 4s are even."),
        (build_entry("a", [3]), "0 Successes. No die is even."),
        (
            build_entry("a", [2, 4, 5, 5], "animism"),
            "3 Successes. The 2, the 4, and a Spiritual Pact of two 5s.",
        ),
        (
            build_entry("a", [1] * 4, "animism", moon="full"),
            "4 Successes. Two Spiritual Pacts of 1s (worth 2).",
        ),
        (
            build_entry("a", [6, 3], "theism", [4]),
            "2 Successes. The 4 and the 6 are even. The 6 is divine support: it rerolled the 3 "
            "into a 4.",
        ),
        (
            build_entry("a", [2, 3, 5, 6], "logic"),
            "3 Successes. The dice add up to 16, and 16 ÷ 5 gives 3.",
        ),
        (
            build_entry("a", [8, 1, 1], "draconic", mode="heroic"),
            "3 Successes. The 8, an Egg’s Stasis of two 1s, and an Ouroboros.",
        ),
        (
            build_entry("a", [10, 3, 3], "own", [3], own=CUSTOM_PRISM),
            "4 Successes. The 10 (worth 2) and a set of three 3s (worth 2). The 10 added a die, "
            "which gave 3.",
        ),
    ],
)
def test_explanation_describes_score_for_each_prism(contribution, sentence):
    assert format_explanation(build_revealed_roll([contribution])) == sentence


def test_explanation_describes_effect_on_both_sides():
    roll = build_revealed_roll(
        [build_entry("a", [5, 5, 2], "animism")], [build_entry("m", [1], "mysticism")]
    )
    assert format_explanation(roll) == (
        "1 Success. The 2 is even. The other side took away the 5. "
        "The effect broke a Spiritual Pact of two 5s. The first reading gave 2."
    )
    assert format_explanation(roll, "m").endswith("The 1 vanished with the 5 of the other side.")


def test_explanation_reports_unrevealed_contribution():
    assert format_explanation(build_thrown_roll([build_entry("a", [2])])) == "Not revealed yet."


def test_describe_roll_follows_reveal_order():
    roll = build_thrown_roll(
        [build_entry("sage", [1, 2], "mysticism")], [build_entry("drake", [3, 3, 8], "draconic")]
    )
    roll = apply_decisions(
        roll,
        engine.RevealDecision("drake"),
        engine.RevealDecision(),
        engine.PlayPatternDecision("drake", "stasis:3", False),
    )
    assert roll_descriptions.describe_roll(engine.build_roll_view(roll)) == [
        "Drake: Threw 3 · 3 · 8.",
        "Drake: 2 Successes. The 8 and an Egg’s Stasis of two 3s.",
        "Sage: Threw 1 · 2.",
        "Sage: 1 Success. The 2 is even.",
        "Sage: The 1 vanished with an opposing 8 (Drake).",
        "Drake: Read again, 1 Success. An Egg’s Stasis of two 3s.",
        "Drake: Egg’s Stasis of 3s, renounced as Utuma.",
        "Drake: Read again, 0 Successes. No even die is left. Utuma renounces an Egg’s Stasis of "
        "two 3s.",
        "1 against 0. The first outcome wins.",
    ]


@quick_settings
@given(generate_balances(sources=("server", "typed")), SEEDS)
def test_descriptions_are_complete_sentences_for_any_roll(balance, seed):
    updates = play_random_roll(balance, seed)
    roll_view = engine.build_roll_view(updates[-1].roll)
    descriptions = [
        *roll_descriptions.describe_roll(roll_view),
        *map(explanations.format_score_explanation, roll_view.contributions),
    ]
    descriptions += [
        roll_descriptions.describe_prompt(prompt) for update in updates for prompt in update.prompts
    ]
    assert all(re.fullmatch(r"[^%]+[.?]", sentence) for sentence in descriptions)


def test_format_reading_label_lists_prism_mode_and_influences():
    reading = engine.resolve_reading(
        engine.Reading("mirror", "heroic", 2, "full"), [engine.Reading("theism")]
    )
    assert (
        display_names.format_reading_label(reading)
        == "Mirror · Theism · Walking the Myth, scale 2 · Full Moon"
    )
    vocabulary = Vocabulary(standard_prism="Middle World")
    assert display_names.format_reading_label(engine.Reading(), vocabulary) == "Middle World"


def test_every_rules_error_code_has_message():
    source = "".join(path.read_text() for path in Path(engine.__file__).parent.rglob("*.py"))
    codes = set(re.findall(r'RulesError\(\s*"(\w+)"', source))
    assert set() < codes <= set(error_messages.ERROR_MESSAGES)
    with pytest.raises(engine.RulesError) as exc_info:
        engine.parse_faces("6 4", 1, 6)
    assert error_messages.format_rules_error(exc_info.value) == "This needs 1 face, and you gave 2."
