"""Readings and dice sources carry over from one resolution to the next."""

import pytest

from campaigns.commands import CommandRejectedError
from campaigns.transactions import lock_campaign
from resolution.models import Scene
from tests.support.resolution_driver import ResolutionDriver
from tests.support.scenes import create_private_scene, create_scene

MARK = "Usually"


def get_reading(driver, contribution_uid):
    return driver.balance.get_entry(contribution_uid).viewpoint.reading


def add_default_obstacle(driver):
    driver.add_bets(driver.gm, "Deep snow", side=1)
    return driver.balance.sides[1][0].contribution.uid


def add_named_obstacle(driver):
    return driver.run_command(driver.gm, "contribution.add", side=1, name="The storm").uid


def add_gm_character(driver, character_uid):
    return driver.run_command(driver.gm, "contribution.bring", character=character_uid).uid


@pytest.fixture(params=["unnamed", "named", "character"])
def add_obstacle(request, campaign):
    if request.param == "character":
        character_uid = campaign.create_character("The warden")
        return lambda driver: add_gm_character(driver, character_uid)
    return add_default_obstacle if request.param == "unnamed" else add_named_obstacle


def start_with_lunar_theist(campaign, add_obstacle, **fields):
    driver = ResolutionDriver(campaign, **fields)
    driver.configure_contribution(add_obstacle(driver), prism="theism", moon="full")
    return driver


def test_obstacle_keeps_prism_and_influences_in_next_resolution(campaign, add_obstacle):
    start_with_lunar_theist(campaign, add_obstacle)
    campaign.english.run_command("roll.quick", scene=campaign.scene_uid, left=1, right=1)
    driver = ResolutionDriver(campaign)

    reading = get_reading(driver, add_obstacle(driver))

    assert (reading.prism, reading.moon) == ("theism", "full")


def test_cleared_reading_stays_cleared_in_next_resolution(campaign, add_obstacle):
    start_with_lunar_theist(campaign, add_obstacle)
    second = ResolutionDriver(campaign)
    second.configure_contribution(add_obstacle(second), prism="", moon="")
    third = ResolutionDriver(campaign)

    assert get_reading(third, add_obstacle(third)).prism == "standard"


def test_reading_is_searched_only_among_latest_contributions(campaign, add_obstacle, monkeypatch):
    monkeypatch.setattr("resolution.loaders.readings.MAX_REMEMBERED_CONTRIBUTION_COUNT", 2)
    start_with_lunar_theist(campaign, add_obstacle)
    campaign.english.run_command("roll.quick", scene=campaign.scene_uid, left=1, right=1)
    driver = ResolutionDriver(campaign)

    assert get_reading(driver, add_obstacle(driver)).prism == "standard"


def test_prepared_reading_is_remembered_only_once_opened(campaign, add_obstacle):
    prepared = start_with_lunar_theist(campaign, add_obstacle, prepared="on")
    before = ResolutionDriver(campaign)
    before_uid = add_obstacle(before)
    assert get_reading(before, before_uid).prism == "standard"

    prepared.run_command(campaign.gm, "resolution.open")
    prepared.add_character(campaign.ysolde_uid, 1)
    prepared.throw_and_reveal(*[3] * sum(prepared.balance.dice_counts.values()))
    prepared.run_command(campaign.gm, "resolution.settle")
    after = ResolutionDriver(campaign)

    assert get_reading(after, add_obstacle(after)).prism == "theism"


def test_limited_reading_is_remembered_only_in_its_scene(campaign, add_obstacle):
    public_scene_uid = campaign.scene_uid
    scene_uid = create_private_scene(campaign, campaign.english)
    start_with_lunar_theist(campaign, add_obstacle, scene=scene_uid)
    inside = ResolutionDriver(campaign, scene=scene_uid)
    assert get_reading(inside, add_obstacle(inside)).prism == "theism"

    outside = ResolutionDriver(campaign, scene=public_scene_uid)

    assert get_reading(outside, add_obstacle(outside)).prism == "standard"


def test_opening_prepared_resolution_applies_reading_played_since(campaign, add_obstacle):
    prepared = ResolutionDriver(campaign, prepared="on")
    obstacle_uid = add_obstacle(prepared)
    start_with_lunar_theist(campaign, add_obstacle)

    prepared.run_command(campaign.gm, "resolution.open")

    assert get_reading(prepared, obstacle_uid).prism == "theism"


def test_place_of_power_overrides_unnamed_obstacle_from_other_scene(campaign):
    start_with_lunar_theist(campaign, add_default_obstacle)
    scene_uid = create_scene(campaign)
    with lock_campaign(campaign.uid) as context:
        context.update_row(Scene, scene_uid, place_prism="animism")
    driver = ResolutionDriver(campaign, scene=scene_uid)

    assert get_reading(driver, add_default_obstacle(driver)).prism == "animism"


def test_naming_default_obstacle_recalls_reading_of_that_name(campaign):
    start_with_lunar_theist(campaign, add_named_obstacle)
    driver = ResolutionDriver(campaign)
    obstacle_uid = add_default_obstacle(driver)

    driver.configure_contribution(obstacle_uid, name="the storm")

    assert get_reading(driver, obstacle_uid).prism == "theism"


def test_remembered_default_obstacle_is_removed_with_its_last_bet(campaign):
    start_with_lunar_theist(campaign, add_default_obstacle)
    driver = ResolutionDriver(campaign)
    bet_uid = driver.add_bets(campaign.gm, "Deep snow", side=1)

    driver.run_command(campaign.gm, "bet.withdraw", bet=bet_uid)

    assert driver.balance.entries == ()


def test_player_keeps_typed_dice_but_not_reading_override(campaign):
    first = ResolutionDriver(campaign)
    first.add_character(campaign.ysolde_uid, 1, source="typed", mode="weakened", invoke_chaos="on")
    ResolutionDriver(campaign).add_character(campaign.ysolde_uid, 1, source="stated")
    driver = ResolutionDriver(campaign)

    driver.add_bets(campaign.english, "Knows the pass")
    driver.add_character(campaign.create_character("Ione", campaign.english), 1)
    driver.add_character(campaign.orrin_uid, 1)

    contributions = [entry.contribution for entry in driver.balance.entries]
    assert [contribution.source for contribution in contributions] == ["typed", "typed", "server"]
    assert contributions[0].override == {}


def test_add_obstacle_merges_submitted_reading_with_remembered_one(campaign):
    start_with_lunar_theist(campaign, add_named_obstacle)
    driver = ResolutionDriver(campaign)
    dialog_url = campaign.build_url("dialog", "obstacle") + f"?resolution={driver.uid}"
    assert "name=The+storm" in campaign.gm.get_html(dialog_url)

    fields = {"side": 1, "name": "The storm"}
    obstacle_uid = driver.run_command(campaign.gm, "contribution.add", prism="logic", **fields).uid

    reading = get_reading(driver, obstacle_uid)
    assert (reading.prism, reading.moon) == ("logic", "full")
    with pytest.raises(CommandRejectedError, match="not in play"):
        driver.run_command(campaign.gm, "contribution.add", prism="unknown", **fields)


def test_reading_is_marked_only_if_it_differs_from_sheet(campaign):
    driver = ResolutionDriver(campaign)
    contribution_uid = driver.add_character(campaign.ysolde_uid, 1, prism="theism")
    assert MARK not in campaign.english.get_html(campaign.build_url("table"))

    driver.configure_contribution(contribution_uid, prism="logic")

    assert f"{MARK}: Theism" in campaign.english.get_html(campaign.build_url("table"))


def test_mark_does_not_disclose_hidden_sheet(campaign):
    warden_uid = campaign.create_character("The warden", prism="animism")
    ResolutionDriver(campaign).add_character(warden_uid, 1, side=1, prism="logic")

    assert f"{MARK}: Animism" in campaign.gm.get_html(campaign.build_url("table"))
    assert MARK not in campaign.english.get_html(campaign.build_url("table"))
