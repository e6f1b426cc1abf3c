import json

import pytest

from rulesets.engine import RulesError
from rulesets.engine.json_lines import evaluate_odds_line, evaluate_roll_line

MYSTIC = {"prism": "mysticism", "faces": [1]}
OBSTACLE = {"prism": "standard", "faces": [6, 2]}


def build_line(left, right=OBSTACLE, **extra_fields):
    return json.dumps({"sides": [[left], [right]], **extra_fields})


INVALID_LINES = [
    ("{", "not_a_roll"),
    ("[]", "not_a_roll"),
    ("{}", "missing_key"),
    ('{"sides": [[], []]}', "no_dice"),
    (build_line(MYSTIC, colour="red"), "unknown_key"),
    (build_line({"prism": "logic", "face": [1]}), "unknown_key"),
    (build_line({"prism": "logic", "faces": [True]}), "bad_value"),
    (build_line({"prism": "logic", "faces": [7]}), "face_out_of_range"),
    (build_line({"prism": "logic", "faces": [1] * 41}), "too_many_dice"),
    (build_line({"prism": "tarot", "faces": [1]}), "unknown_prism"),
    (build_line(MYSTIC | {"mode": "heroic", "scale": 3}), "scale_out_of_range"),
    (build_line({"prism": "theism", "faces": [6]}), "missing_draws"),
    (build_line({"prism": "theism", "faces": [6], "draws": [9]}), "face_out_of_range"),
    (build_line({"prism": "theism", "faces": [6], "draws": [2, 2]}), "surplus_draws"),
    (build_line({"prism": "draconic", "faces": [6], "utuma": ["egg"]}), "unknown_pattern"),
    (build_line(MYSTIC, effects=[]), "unplayed_one"),
    (build_line(MYSTIC, effects=[{"by": [0, -1], "on": 0, "face": 6}]), "effect_without_actor"),
    (build_line(MYSTIC, effects=[{"by": [1, 0], "on": 0, "face": 1}]), "effect_without_die"),
    (build_line(MYSTIC, effects=[{"by": [0, 0], "on": 0, "face": 2}]), "effect_without_target"),
]


@pytest.mark.parametrize(("text", "code"), INVALID_LINES)
def test_evaluate_roll_line_rejects_invalid_input_with_error_code(text, code):
    with pytest.raises(RulesError, match=code):
        evaluate_roll_line(text)


def test_evaluate_roll_line_ignores_utuma_outside_normal_mode():
    weakened_draconic = {
        "prism": "draconic",
        "faces": [3, 3],
        "utuma": ["stasis:3"],
        "mode": "weakened",
    }
    assert evaluate_roll_line(build_line(weakened_draconic))["successes"] == [[1], [2]]


def test_evaluate_odds_line_is_exact_only_for_independent_contributions():
    single_die = {"prism": "standard", "dice": 1}
    assert evaluate_odds_line(build_line(single_die, single_die)) == {
        "chances": [0, 0.25, 0.5, 0.25, 0],
        "means": [0.5, 0.5],
        "exact": True,
    }
    assert not evaluate_odds_line(build_line(single_die | {"illuminated": True}, single_die))[
        "exact"
    ]
