"""The names of outcomes."""

import pytest

from rulesets.presentation.outcomes import split_outcomes
from rulesets.presentation.roll_descriptions import describe_embodied_bets, describe_result


@pytest.mark.parametrize(
    ("outcomes", "expected_prefix", "expected_suffixes"),
    [
        (("We cross in time", "We cross too late"), "We cross ", ["in time", "too late"]),
        (("We cross", "We cross too late"), "We ", ["cross", "cross too late"]),
        (("Caught", "Calm"), "", ["Caught", "Calm"]),
        (
            ("我们在天黑之前越过山口", "我们在天黑之前越不过"),
            "我们在天黑之前越",
            ["过山口", "不过"],
        ),
        (("The fog lifts", ""), "", ["The fog lifts", "The second outcome"]),
        (("", ""), "", ["The first outcome", "The second outcome"]),
    ],
)
def test_split_outcomes_separates_common_words(outcomes, expected_prefix, expected_suffixes):
    assert split_outcomes(outcomes) == [(expected_prefix, suffix) for suffix in expected_suffixes]


def test_descriptions_name_outcome_by_text_or_neutrally():
    assert describe_result("We cross", 0, dominated=True) == "“We cross” dominates"
    assert describe_result("", 1, dominated=False) == "The second outcome wins"
    assert describe_embodied_bets((False, True), ("Over", "Caught")).endswith("to “Caught”.")
    assert describe_embodied_bets((True, False), ("", "")).endswith("to the first outcome.")
