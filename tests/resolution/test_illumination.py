import pytest

from sheets.selectors.characters import get_character
from tests.support.resolution_driver import ResolutionDriver


def is_illuminated(campaign):
    return get_character(campaign.gm.build_context(), campaign.ysolde_uid).worldview.illuminated


def arrange_illumination_prompt(campaign, *opposing_faces, **contribution_fields):
    """Roll a 1 and a 2 for Ysolde, who is prompted to play the 1 against an opposing 6."""
    driver = ResolutionDriver(campaign, illumination_possible="on")
    key = driver.add_character(campaign.ysolde_uid, 2, **contribution_fields)
    driver.add_obstacle(1 + len(opposing_faces))
    return driver.throw_and_reveal(1, 2, 6, *opposing_faces), key


def play_illumination_effect(campaign, driver, key):
    target = driver.roll.public_view.prompts[0].targets[0]
    campaign.english.run_command(
        "roll.play", **driver.build_answer_fields(campaign.english, key, target=target)
    )


def test_playing_one_illuminates_character_until_roll_is_voided(campaign):
    driver, key = arrange_illumination_prompt(campaign)
    assert "makes Ysolde Illuminated" in campaign.english.get_html(campaign.build_url("table"))

    play_illumination_effect(campaign, driver, key)
    assert is_illuminated(campaign)
    assert "is Illuminated, for good" in campaign.spectator.get_html(campaign.build_url("table"))

    campaign.gm.run_command("roll.void", **driver.build_roll_fields())
    assert not is_illuminated(campaign)
    assert "is Illuminated, for good" not in campaign.spectator.get_html(
        campaign.build_url("table")
    )


def test_keeping_one_does_not_illuminate_character(campaign):
    driver, key = arrange_illumination_prompt(campaign)
    campaign.english.run_command("roll.play", **driver.build_answer_fields(campaign.english, key))

    assert driver.roll.public_view.verdict.totals == (1, 1)
    assert not is_illuminated(campaign)


@pytest.mark.parametrize("voided", [False, True])
def test_illumination_persists_after_escalated_roll(campaign, voided):
    driver, key = arrange_illumination_prompt(campaign, 2)
    play_illumination_effect(campaign, driver, key)
    campaign.gm.run_command("roll.escalate", **driver.build_roll_fields(left="on"))
    driver.throw_and_reveal(2, 2, 2, 3, 3)
    if voided:
        campaign.gm.run_command("roll.void", **driver.build_roll_fields())

    assert is_illuminated(campaign)


def test_void_roll_preserves_earlier_illumination(campaign):
    campaign.gm.run_command(
        "character.worldview", character=campaign.ysolde_uid, prism="theism", illuminated="on"
    )
    driver, key = arrange_illumination_prompt(campaign, illuminated="no")
    play_illumination_effect(campaign, driver, key)
    campaign.gm.run_command("roll.void", **driver.build_roll_fields())

    assert is_illuminated(campaign)
