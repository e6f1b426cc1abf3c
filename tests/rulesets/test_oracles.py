"""Dice notation, random tables and the yes/no oracle, as pure functions."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulesets.engine import RulesError, ScriptedDice, build_random_dice
from rulesets.oracles.notation import parse_labeled_expression, roll_expression
from rulesets.oracles.table_parser import parse_table
from rulesets.oracles.table_references import roll_table, validate_table_references
from rulesets.oracles.yes_no import compute_answer, parse_question
from rulesets.presentation.error_messages import format_rules_error
from tests.rulesets.roll_helpers import SEEDS, quick_settings


@pytest.mark.parametrize(
    ("text", "faces", "expected"),
    [
        ("2d8+1", [3, 8], ("2d8+1", 12, "")),
        ("D% Loot", [100], ("1d100", 100, "Loot")),
        ("4d6kh3 # Strength", [1, 6, 2, 6], ("4d6kh3", 14, "Strength")),
        ("2d20kl - 2: sneak past", [17, 4], ("2d20kl1-2", 2, "sneak past")),
        ("3 + d6 − d4", [1, 4], ("1d6-1d4+3", 0, "")),
        ("2d6 - the guards", [1, 2], ("2d6", 3, "the guards")),
        ("d6 3 guards", [5], ("1d6", 5, "3 guards")),
    ],
)
def test_notation_rolls_total_and_keeps_label(text, faces, expected):
    expression, label = parse_labeled_expression(text)
    total = roll_expression(expression, ScriptedDice(faces)).total
    assert (expression.format_notation(), total, label) == expected


@pytest.mark.parametrize("text", ["", "3 2", "7", "dragon", "2d", "2d6!", "d6x2", "٢d6"])
def test_notation_parser_returns_none_without_dice(text):
    assert parse_labeled_expression(text) is None


@pytest.mark.parametrize(
    "text",
    [
        *("0d6", "101d6", "d1", "d1001", "2d6kh3", "d6+10000", "60d6+60d6", "d6" + "+1" * 10),
        *("2d6+", "2d6 * 2", "2d6 1d4", "2d6+1d", "2d6 kh1", "2d6-"),
    ],
)
def test_notation_parser_rejects_oversized_or_incomplete_expression(text):
    with pytest.raises(RulesError) as error:
        parse_labeled_expression(text)
    assert format_rules_error(error.value)


@quick_settings
@given(
    st.from_regex(r"[1-9]?d(%|[2-9])(k[hl]1)?([-+]([1-9]|[1-9]d[2-9])){0,3}", fullmatch=True), SEEDS
)
def test_notation_round_trips_and_total_stays_in_bounds(text, seed):
    expression, _label = parse_labeled_expression(text)
    lowest, highest = expression.compute_bounds()

    assert lowest <= roll_expression(expression, build_random_dice(Random(seed))).total <= highest
    assert parse_labeled_expression(expression.format_notation())[0].compute_bounds() == (
        lowest,
        highest,
    )


@pytest.mark.parametrize(
    ("text", "expected_entries"),
    [
        ("- Rain\n\n* Fog\n---\nHail", [(1, 1, "Rain"), (2, 2, "Fog"), (3, 3, "Hail")]),
        ("3x Rain\nFog (x2)\nHail", [(1, 3, "Rain"), (4, 5, "Fog"), (6, 6, "Hail")]),
        ("1-3 Rain\n4: Fog\n5 Hail", [(1, 3, "Rain"), (4, 4, "Fog"), (5, 5, "Hail")]),
        ("01–95\tRain\n96-00\tFog", [(1, 95, "Rain"), (96, 100, "Fog")]),
        ("1. Rain\n1. Fog", [(1, 1, "Rain"), (2, 2, "Fog")]),
        ("| Roll | Sky |\n|--|--|\n| 1-2 | Rain | cold |", [(1, 2, "Rain · cold")]),
        ("| d4 | Sky |\n|--|--|\n| 1-4 | Rain |", [(1, 4, "Rain")]),
        ("3 wolves\n7 bandits", [(1, 1, "3 wolves"), (2, 2, "7 bandits")]),
        ("2 wolves\n3 bandits", [(1, 1, "2 wolves"), (2, 2, "3 bandits")]),
        ("1 Rain\n2 Fog", [(1, 1, "Rain"), (2, 2, "Fog")]),
        ("2d6 goblins\nA bear", [(1, 1, "2d6 goblins"), (2, 2, "A bear")]),
        ("d3\nRain\nFog\nHail", [(1, 1, "Rain"), (2, 2, "Fog"), (3, 3, "Hail")]),
    ],
)
def test_parse_table_reads_pasted_list(text, expected_entries):
    entries = parse_table(text).entries
    assert [(entry.low, entry.high, entry.text) for entry in entries] == expected_entries


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("\n- \n", "from 1 to 1000 entries"),
        ("1-3 Rain\n\n5-6 Fog", "Line 3 should start at 4"),
        ("1-3 Rain\n3-6 Fog", "Line 2 should start at 4"),
        ("3-1 Rain", "ends before it starts"),
        ("1-3 Rain\nFog\n4-6 Hail", "Line 2 needs a number"),
        ("1-3 Rain\nFog", "Line 2 needs a number"),
        ("2d6\n2-6 Rain\n7-11 Fog", "must cover 2 to 12"),
        ("0x Rain", "weight of line 1"),
        ("x" * 301, "longer than 300"),
        ("{999d6} rats", "out of range"),
    ],
)
def test_parse_table_names_line_of_error(text, expected_message):
    with pytest.raises(RulesError) as error:
        parse_table(text)
    assert expected_message in format_rules_error(error.value)


@quick_settings
@given(st.text("0123-|x d{}.:\na", max_size=30), SEEDS)
def test_accepted_table_can_always_be_rolled(text, seed):
    tables = {}
    with suppress(RulesError):
        tables = {"Table": parse_table(text)}
    for name in tables:
        assert roll_table(name, tables, build_random_dice(Random(seed))).text


def parse_tables(**texts):
    return {name: parse_table(text) for name, text in texts.items()}


def test_roll_table_expands_dice_and_references():
    tables = parse_tables(
        Road="2d6\n2-6 Dust\n7-12 {2d4} {betes} near {Nowhere}", Bêtes="3x rats\nwolves"
    )

    result = roll_table("Road", tables, ScriptedDice([3, 4, 1, 2, 4]))

    assert (result.text, result.table_names) == ("3 wolves near Nowhere", ("Road", "Bêtes"))


@pytest.mark.parametrize(
    ("texts", "expected_message"),
    [
        ({"A": "{a}"}, "A → A"),
        ({"A": "{B}", "B": "x\n{C}", "C": "{A}"}, "A → B → C → A"),
        ({"A": "{B}" * 7, "B": "{C}" * 7, "C": "x"}, "more than 50 entries"),
    ],
)
def test_references_reject_cycle_or_too_many_draws(texts, expected_message):
    with pytest.raises(RulesError) as error:
        validate_table_references(parse_tables(**texts))
    assert expected_message in format_rules_error(error.value)


def test_roll_table_stops_on_unvalidated_cycle():
    with pytest.raises(RulesError, match="table_too_many_draws"):
        roll_table("A", parse_tables(A="{A}"), lambda size: 1)


@pytest.mark.parametrize("chance", [1, 10, 50, 75, 99])
def test_oracle_answers_yes_with_given_chance(chance):
    counts = Counter(compute_answer(chance, face) for face in range(1, 101))

    assert counts["yes"] + counts["yes_and"] + counts["yes_but"] == chance
    assert counts["yes_and"] == counts["yes_but"] == chance // 5
    assert counts["no_and"] == counts["no_but"] == (100 - chance) // 5


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Is it locked?", (50, "Is it locked?")),
        ("70 % Is it locked?", (70, "Is it locked?")),
        ("Very unlikely: a trap?", (10, "a trap?")),
        ("très probable : un piège ?", (90, "un piège ?")),
        ("", (50, "")),
    ],
)
def test_parse_question_reads_leading_chance(text, expected):
    assert parse_question(text) == expected
