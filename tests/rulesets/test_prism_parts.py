"""Pairs across allies, named effects, outcome prompts and standalone results, in the engine."""

import json
from dataclasses import replace
from functools import cache
from itertools import combinations, product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulesets import engine
from rulesets.engine import effects
from rulesets.engine.hand import Hand
from rulesets.engine.json_lines import evaluate_odds_line, evaluate_roll_line
from rulesets.engine.reading import build_prism
from rulesets.presentation.explanations import format_score_explanation
from rulesets.presentation.roll_descriptions import describe_roll, describe_verdict
from tests.rulesets.roll_helpers import (
    SEEDS,
    apply_decisions,
    build_entry,
    build_revealed_roll,
    build_thrown_roll,
    play_random_roll,
    quick_settings,
)

RUN = engine.NamedEffect("Tide", "run", 3, "What shifts?")
EQUAL = engine.NamedEffect("Chorus", "equal", 3)
ECHO = engine.NamedEffect("Echo", "highest_opposing")
PAIRS = engine.OwnPrism("Kin", ally_pair_faces=(1, 3, 5))
OMENS = engine.OwnPrism(
    "Omens", named_effects=(RUN, EQUAL, ECHO), win_prompt="Gain", loss_prompt="Pay"
)
STANDALONE = replace(OMENS, name="Seer", standalone=True)
ALL_PARTS = replace(OMENS, ally_pair_faces=(1, 3, 4, 5))
PRISMS = {"pairs": PAIRS, "other": replace(PAIRS, name="Clan"), "omens": OMENS, "seer": STANDALONE}


def read_roll(left, right=(), **options):
    sides = [[{"prism": prism, "faces": faces} for prism, faces in side] for side in (left, right)]
    return evaluate_roll_line(json.dumps({"sides": sides, **options}), PRISMS)


def build_own_entry(key, faces, prism):
    return build_entry(key, faces, "own", own=prism)


def list_prompt_texts(roll):
    prompts = engine.list_interpretation_prompts(engine.build_roll_view(roll))
    return [(prompt.title, prompt.text) for prompt in prompts]


@pytest.mark.parametrize(
    ("left", "right", "expected_totals"),
    [
        ([("pairs", [3, 3, 4, 5]), ("pairs", [3, 2, 5, 5])], [], [4, 0]),
        ([("pairs", [3, 3, 5, 5])], [], [0, 0]),
        ([("pairs", [3]), ("pairs", [3]), ("pairs", [3])], [], [1, 0]),
        ([("pairs", [3]), ("pairs", [3]), ("pairs", [3, 3])], [], [2, 0]),
        ([("pairs", [3]), ("other", [3]), ("standard", [3])], [], [0, 0]),
        ([("pairs", [3])], [("pairs", [3])], [0, 0]),
        ([("pairs", [3]), ("pairs", [3])], [("mysticism", [1])], [0, 0]),
        ([("pairs", [1])], [("mirror", [5]), ("mirror", [5])], [0, 1]),
    ],
)
def test_read_pairs_dice_only_across_allies_with_same_prism(left, right, expected_totals):
    assert read_roll(left, right)["totals"] == expected_totals


@cache
def search_largest_matching(dice):
    """`dice` holds (contribution index, face) for each die on a pairing face."""
    sizes = [
        1 + search_largest_matching(dice[:first] + dice[first + 1 : second] + dice[second + 1 :])
        for first, second in combinations(range(len(dice)), 2)
        if dice[first][0] != dice[second][0] and dice[first][1] == dice[second][1]
    ]
    return max(sizes, default=0)


@quick_settings
@given(
    st.lists(st.lists(st.sampled_from([1, 2, 3]), min_size=1, max_size=3), min_size=1, max_size=4)
)
def test_roll_forms_largest_matching_and_uses_each_die_once(hands):
    entries = [build_own_entry(f"k{index}", faces, PAIRS) for index, faces in enumerate(hands)]
    roll_view = engine.build_roll_view(build_revealed_roll(entries))

    odd_dice = [(index, face) for index, faces in enumerate(hands) for face in faces if face % 2]
    pair_count = search_largest_matching(tuple(odd_dice))
    paired_dice = {
        (contribution.key, group.dice)
        for contribution in roll_view.contributions
        for group in contribution.count.groups
    }
    assert roll_view.verdict.totals[0] == pair_count + sum(faces.count(2) for faces in hands)
    assert len(paired_dice) == 2 * pair_count


def test_explanation_names_pairs_for_both_allies():
    entries = [build_own_entry("a", [3, 3, 4, 5], PAIRS), build_own_entry("b", [3, 2, 5, 5], PAIRS)]
    first, second = engine.build_roll_view(build_revealed_roll(entries)).contributions

    assert format_score_explanation(first) == (
        "The 4, a pair with an ally’s 3, and a pair with an ally’s 5. The first reading gave 1."
    )
    assert format_score_explanation(second) == (
        "The 2. The 3 and the 5 complete pairs that count for an ally."
    )


@pytest.mark.parametrize(
    ("faces", "opposing_faces", "expected_names"),
    [
        ([2, 3, 4], [6], ["Tide"]),
        ([5, 5, 5], [6], ["Chorus"]),
        ([2, 3, 5], [6], []),
        ([4, 2, 2, 3, 5], [1], ["Tide"]),
        ([5, 6, 1], [2], []),
        ([2, 5], [2, 5], ["Echo"]),
        ([2, 6], [2, 5], []),
    ],
)
def test_read_raises_named_effect_without_changing_count(faces, opposing_faces, expected_names):
    result = read_roll([("omens", faces)], [("standard", opposing_faces)])

    assert result["named_effects"] == [[expected_names], [[]]]
    assert result["totals"][0] == sum(face % 2 == 0 for face in faces)


def test_cancelled_die_does_not_count_in_named_effect():
    left = [build_own_entry("a", [2, 3, 4], OMENS)]

    assert ("Tide", "What shifts?") in list_prompt_texts(build_revealed_roll(left))
    roll = build_revealed_roll(left, [build_entry("b", [1], "mysticism")])
    assert list_prompt_texts(roll) == [("Omens", "Gain")]


@pytest.mark.parametrize(
    ("opposing_faces", "expected_prompts"),
    [([1], [("Omens", "Gain")]), ([6, 6, 6], [("Omens", "Pay")]), ([6, 6], [])],
)
def test_outcome_prompt_follows_verdict_and_effect_shows_regardless(
    opposing_faces, expected_prompts
):
    roll = build_revealed_roll(
        [build_own_entry("a", [2, 3, 4], OMENS)], [build_entry("b", opposing_faces)]
    )
    assert list_prompt_texts(roll) == [*expected_prompts, ("Tide", "What shifts?")]


def test_read_gives_no_outcome_prompt_to_mirror():
    assert read_roll([("omens", [2])], [("mirror", [1])])["outcome_prompts"] == [["Gain"], [""]]


@pytest.mark.parametrize(
    ("faces", "expected_answer", "expected_prompt"), [([2, 4, 6], 3, "Gain"), ([1], 0, "Pay")]
)
def test_standalone_result_is_count_without_dominance_or_tie(
    faces, expected_answer, expected_prompt
):
    roll = build_revealed_roll([build_own_entry("a", faces, STANDALONE)])
    verdict = engine.build_roll_view(roll).verdict

    assert not verdict.dominated
    assert not verdict.may_escalate
    assert describe_verdict(verdict) == f"The answer is {expected_answer} Successes."
    assert list_prompt_texts(roll) == [("Seer", expected_prompt)]
    assert read_roll([], [("seer", faces)])["answer"] == expected_answer


def test_standalone_prism_is_compared_when_opposed():
    result = read_roll([("seer", [2, 4, 6])], [("standard", [1])])

    assert result["dominated"]
    assert "answer" not in result


def test_roll_without_new_parts_serializes_no_new_key():
    plain_prism = engine.OwnPrism("Plain")
    stored = json.dumps(
        engine.serialize_roll(build_revealed_roll([build_own_entry("a", [2], plain_prism)]))
    )
    for key in ("raised_effects", "standalone", "named_effects", "ally_pair", "_prompt"):
        assert key not in stored


@quick_settings
@given(SEEDS, st.sampled_from(["a", "b", "c"]))
def test_view_is_independent_of_unrevealed_ally_or_opponent(seed, hidden_key):
    generator = Random(seed)
    faces_by_key = {key: generator.choices(range(1, 7), k=4) for key in "abc"}
    views = []
    for hidden_faces in ([1, 3, 4, 5], [2, 2, 2, 6]):
        entries = [
            build_own_entry(key, faces, ALL_PARTS)
            for key, faces in (faces_by_key | {hidden_key: hidden_faces}).items()
        ]
        reveals = [engine.RevealDecision(key) for key in "abc" if key != hidden_key]
        roll = apply_decisions(build_thrown_roll(entries[:2], entries[2:]), *reveals)
        views.append((roll, engine.build_roll_view(roll)))

    assert views[0][1] == views[1][1]
    revealed = [apply_decisions(roll, engine.RevealDecision()) for roll, _ in views]
    assert engine.build_roll_view(revealed[0]) != engine.build_roll_view(revealed[1])


CANCELLING_PRISM = replace(ALL_PARTS, cancel_faces=(1,), cancel_aim="any", add_faces=(6,))
READINGS = st.sampled_from(
    [
        engine.Reading("own", own=ALL_PARTS),
        engine.Reading("own", own=ALL_PARTS, illuminated=True),
        engine.Reading("own", own=CANCELLING_PRISM),
        engine.Reading("mysticism", "heroic"),
    ]
)
SIDES = st.lists(st.tuples(st.integers(1, 5), READINGS), min_size=1, max_size=3)


def build_balance(left, right):
    left, right = (
        tuple(engine.Contribution(f"{name}{index}", *entry) for index, entry in enumerate(side))
        for name, side in (("l", left), ("r", right))
    )
    return engine.Balance(left, right)


@quick_settings
@given(SIDES, SIDES, SEEDS)
def test_played_roll_round_trips_and_its_breakdown_sums_to_total(left, right, seed):
    roll = play_random_roll(build_balance(left, right), seed)[-1].roll
    stored_roll = engine.deserialize_roll(json.loads(json.dumps(engine.serialize_roll(roll))))
    roll_view = engine.build_roll_view(stored_roll)

    assert stored_roll == roll
    assert describe_roll(roll_view)
    for contribution in roll_view.contributions:
        count = contribution.count
        worths = [score for _, score in count.scoring] + [group.worth for group in count.groups]
        assert count.successes == sum(worths)
        assert not any(contribution.dice[group.dice[0]].vanished for group in count.groups)


@quick_settings
@given(SIDES, SIDES, SEEDS)
def test_suggested_target_maximizes_margin_with_ally_pairs(left, right, seed):
    def build_hands():
        generator = Random(seed)
        actor = Hand(CANCELLING_PRISM.build_prism(), [1, *generator.choices(range(1, 7), k=3)])
        own, opposing = (
            [
                Hand(build_prism(reading), generator.choices(range(1, 7), k=count))
                for count, reading in side
            ]
            for side in (left, right)
        )
        return [actor, *own], opposing

    def compute_margin(hand_index, die):
        own, opposing = build_hands()
        effects.apply_strike(own[0], [0], effects.Target(opposing[hand_index], die), absorbs=False)
        own_total = sum(effects.count_side_successes(own, opposing))
        return own_total - sum(effects.count_side_successes(opposing, own))

    own, opposing = build_hands()
    target = effects.find_suggested_target(own[0], own, opposing)
    margins = [
        compute_margin(index, die) for index, (count, _) in enumerate(right) for die in range(count)
    ]
    assert compute_margin(opposing.index(target.hand), target.die) == max(margins)


D4_PRISM = engine.OwnPrism(
    "Small",
    size=4,
    scores=(0, 1, 0, 1),
    ally_pair_faces=(1, 3, 4),
    named_effects=(replace(RUN, length=2), replace(EQUAL, length=2), ECHO),
)


@pytest.mark.parametrize(
    ("prism", "left_counts", "right_count"),
    [
        (D4_PRISM, (2, 1, 2), 1),
        (replace(D4_PRISM, divisor=3, set_faces=(1, 2)), (3, 2), 1),
        (replace(D4_PRISM, standalone=True), (2, 3), 0),
        (ALL_PARTS, (3, 1), 1),
    ],
)
def test_exact_odds_match_enumeration_of_every_throw(prism, left_counts, right_count):
    def build_line(key, left_values, right_value):
        left = [{"prism": "own", key: value} for value in left_values]
        return json.dumps({"sides": [left, [{"prism": "own", key: right_value}]]})

    faces = range(1, prism.size + 1)
    throws = product(*(product(faces, repeat=count) for count in (*left_counts, right_count)))
    results = [
        evaluate_roll_line(build_line("faces", throw[:-1], throw[-1]), {"own": prism})
        for throw in throws
    ]
    odds = evaluate_odds_line(build_line("dice", left_counts, right_count), {"own": prism})

    def compute_share(flags):
        return pytest.approx(sum(flags) / len(results))

    categories = [(0, True), (0, False), (None, False), (1, False), (1, True)]
    assert odds["exact"]
    assert odds["means"][0] == compute_share(result["totals"][0] for result in results)
    for category, chance in zip(categories, odds["chances"], strict=True):
        assert chance == compute_share(
            (each["winner"], each["dominated"]) == category for each in results
        )
    for answer, chance in enumerate(odds.get("answers", ())):
        assert chance == compute_share(result["answer"] == answer for result in results)
    assert len(odds["named_effects"]) == (6 if right_count else 3)
    for chance in odds["named_effects"]:
        assert chance["exact"]
        assert chance["probability"] == compute_share(
            any(chance["name"] in names for names in result["named_effects"][chance["side"]])
            for result in results
        )


def test_simulated_odds_agree_with_exact_odds_for_rethrown_faces(monkeypatch):
    reading = engine.Reading("own", own=replace(ALL_PARTS, again_faces=(1, 2)))
    balance = build_balance([(3, reading), (2, reading)], [(4, engine.Reading())])
    exact = engine.compute_odds(balance)
    monkeypatch.setattr("rulesets.engine.odds.are_sides_interdependent", lambda pools: True)
    simulated = engine.compute_odds(balance)

    assert exact.exact
    assert not simulated.exact
    assert simulated.chances == pytest.approx(exact.chances, abs=0.02)
    assert [chance.probability for chance in simulated.effect_chances] == pytest.approx(
        [chance.probability for chance in exact.effect_chances], abs=0.02
    )


def test_odds_stay_exact_when_only_named_effects_are_simulated():
    reading = engine.Reading("own", own=replace(OMENS, add_faces=(6,)))
    odds = engine.compute_odds(build_balance([(3, reading)], [(2, engine.Reading())]))

    assert odds.exact
    assert [chance.exact for chance in odds.effect_chances] == [False] * 3


@pytest.mark.parametrize(
    ("parts", "expected_code"),
    [
        ({"ally_pair_faces": (7,)}, "face_out_of_range"),
        ({"named_effects": (replace(RUN, length=7),)}, "run_too_long"),
        ({"named_effects": (RUN,) * 7}, "too_many_named_effects"),
        ({"win_prompt": "x" * 301}, "prompt_too_long"),
    ],
)
def test_own_prism_rejects_invalid_part(parts, expected_code):
    with pytest.raises(engine.RulesError, match=expected_code):
        engine.OwnPrism("x", **parts)
