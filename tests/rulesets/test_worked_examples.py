import json

import pytest

from rulesets import engine
from rulesets.engine.json_lines import evaluate_roll_line
from rulesets.engine.steps import Struck
from tests.rulesets.roll_helpers import EXAMPLES, apply_decisions, build_entry, build_thrown_roll

parametrize_examples = pytest.mark.parametrize(
    "example", EXAMPLES, ids=lambda example: example["name"]
)


@parametrize_examples
def test_evaluate_roll_line_matches_example(example):
    assert evaluate_roll_line(json.dumps(example["roll"])) == example["expect"]


@parametrize_examples
@pytest.mark.parametrize("source", ["server", "typed"])
def test_advance_roll_matches_example(example, source):
    roll_input = example["roll"]
    entries = {
        f"{side_index}.{index}": contribution
        for side_index in (0, 1)
        for index, contribution in enumerate(roll_input["sides"][side_index])
    }
    left, right = (
        [
            build_example_entry(key, contribution, source)
            for key, contribution in entries.items()
            if key[0] == side_index
        ]
        for side_index in "01"
    )
    roll = build_thrown_roll(
        left, right, embodied=tuple(roll_input.get("embodied", (False, False)))
    )
    for key, contribution in entries.items():
        if source == "typed":
            throws = [contribution["faces"], *([face] for face in contribution.get("draws", []))]
            roll = apply_decisions(
                roll, *(engine.TypeDiceDecision(key, ",".join(map(str, faces))) for faces in throws)
            )
        roll = apply_decisions(roll, engine.RevealDecision(key))
    roll = apply_example_effects(roll, roll_input.get("effects"))
    for prompt in engine.build_roll_view(roll).prompts:
        wyrm = prompt.pattern not in entries[prompt.key].get("utuma", [])
        roll = apply_decisions(roll, engine.PlayPatternDecision(prompt.key, prompt.pattern, wyrm))

    roll_view = engine.build_roll_view(roll)
    assert example["expect"] == {
        "successes": [
            [contribution.successes for contribution in side.contributions]
            for side in roll_view.sides
        ],
        "totals": list(roll_view.verdict.totals),
        "winner": roll_view.verdict.winner,
        "dominated": roll_view.verdict.dominated,
    }


def build_example_entry(key, contribution_input, source):
    return build_entry(
        key,
        source=source,
        **{name: value for name, value in contribution_input.items() if name != "utuma"},
    )


def apply_example_effects(roll, effects):
    for number, effect in enumerate(effects or []):
        if number < sum(isinstance(step, Struck) for step in roll.steps):
            continue  # A forced effect has already been applied automatically.
        side, index = effect["by"]
        dice = engine.build_roll_view(roll).get_contribution(f"{1 - side}.{effect['on']}").dice
        target = next(die.id for die in dice if die.face == effect["face"] and not die.vanished)
        roll = apply_decisions(roll, engine.PlayEffectDecision(f"{side}.{index}", target))
    while prompts := [
        prompt for prompt in engine.build_roll_view(roll).prompts if prompt.kind == "effect"
    ]:
        roll = apply_decisions(
            roll,
            (engine.PlaySuggestedDecision if effects is None else engine.DeclineDecision)(
                prompts[0].key
            ),
        )
    return roll
