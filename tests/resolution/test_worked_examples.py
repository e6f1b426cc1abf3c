"""Runs the worked roll examples through the commands and the database."""

import pytest

from tests.rulesets.roll_helpers import EXAMPLES
from tests.support.resolution_driver import ResolutionDriver

READING_FIELDS = ("prism", "mode", "scale", "moon", "keep_ones")


def add_example_contribution(driver, side, contribution_spec):
    reading = {
        field_name: contribution_spec[field_name]
        for field_name in READING_FIELDS
        if field_name in contribution_spec
    }
    illuminated = "yes" if contribution_spec.get("illuminated") else ""
    return driver.add_obstacle(
        len(contribution_spec["faces"]), side, illuminated=illuminated, **reading
    )


def play_effects(driver, keys, effects):
    for effect in effects:
        side, actor = effect["by"]
        key, target_key = keys[side][actor], keys[1 - side][effect["on"]]
        roll_view = driver.roll.public_view
        for prompt in (prompt for prompt in roll_view.prompts if prompt.key == key):
            dice = roll_view.get_contribution(target_key).dice
            target = next(
                die.id for die in dice if die.face == effect["face"] and die.id in prompt.targets
            )
            driver.gm.run_command(
                "roll.play", **driver.build_answer_fields(driver.gm, key, target=target)
            )


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["name"])
def test_roll_commands_reproduce_worked_example(campaign, example):
    roll_spec, driver = example["roll"], ResolutionDriver(campaign)
    keys = [
        [add_example_contribution(driver, side, spec) for spec in roll_spec["sides"][side]]
        for side in (0, 1)
    ]
    specs_by_key = dict(
        zip(keys[0] + keys[1], roll_spec["sides"][0] + roll_spec["sides"][1], strict=True)
    )
    campaign.set_rules(embodied_bets=True)
    for side in (
        side for side, is_embodied in enumerate(roll_spec.get("embodied", ())) if is_embodied
    ):
        driver.configure_contribution(
            keys[side][0], unnamed_dice=len(roll_spec["sides"][side][0]["faces"]) - 1
        )
        bet = driver.add_bets(campaign.gm, "My whole self", side=side, by=keys[side][0])
        driver.run_command(campaign.gm, "bet.embody", bet=bet, embodied="on")

    driver.throw_and_reveal(
        *(face for spec in specs_by_key.values() for face in spec["faces"] + spec.get("draws", []))
    )
    play_effects(driver, keys, roll_spec.get("effects", ()))
    while prompts := driver.roll.public_view.prompts:
        prompt = prompts[0]
        answer = driver.build_answer_fields(campaign.gm, prompt.key)
        if prompt.kind == "pattern":
            wyrm = prompt.pattern not in specs_by_key[prompt.key].get("utuma", ())
            campaign.gm.run_command("roll.pattern", **answer, pattern=prompt.pattern, wyrm=wyrm)
        else:
            campaign.gm.run_command(
                "roll.play" if "effects" in roll_spec else "roll.suggested", **answer
            )

    roll_view = driver.roll.public_view
    assert example["expect"] == {
        "successes": [
            [contribution.successes for contribution in side.contributions]
            for side in roll_view.sides
        ],
        "totals": list(roll_view.verdict.totals),
        "winner": roll_view.verdict.winner,
        "dominated": roll_view.verdict.dominated,
    }
