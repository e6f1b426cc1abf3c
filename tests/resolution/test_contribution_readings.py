"""How a contribution's reading is determined, and the optional rules."""

import pytest

from campaigns.commands import CommandRejectedError
from campaigns.transactions import lock_campaign
from resolution.models import Scene
from rulesets.selectors.table_rules import get_table_rules
from tests.support.resolution_driver import ResolutionDriver


def update_scene(campaign, **fields):
    scene = campaign.scene_uid
    with lock_campaign(campaign.uid) as context:
        context.update_row(Scene, scene, **fields)


def get_gauge_value(campaign):
    return get_table_rules(campaign.gm.build_context().snapshot).gauge


def test_scene_moon_affects_only_lunar_characters_unless_overridden(campaign):
    update_scene(campaign, moon="dark")
    driver = ResolutionDriver(campaign)
    lunar = driver.add_character(
        campaign.create_character("Ione", campaign.english, prism="logic", lunar=True), 1
    )
    other = driver.add_character(campaign.ysolde_uid, 1)
    assert [driver.balance.readings[key].mode for key in (lunar, other)] == ["weakened", "normal"]

    driver.configure_contribution(lunar, moon="none")
    assert driver.balance.readings[lunar].mode == "normal"


def test_place_prism_applies_to_obstacles_without_own_prism(campaign):
    update_scene(campaign, place_prism="animism")
    driver = ResolutionDriver(campaign)
    keys = (
        driver.add_character(campaign.ysolde_uid, 1),
        driver.add_obstacle(1),
        driver.add_obstacle(1, prism="mirror"),
    )

    assert [driver.balance.readings[key].prism for key in keys] == ["theism", "animism", "theism"]


def test_still_center_throws_one_die_per_opposing_bet(campaign):
    driver = ResolutionDriver(campaign)
    key = driver.add_character(
        campaign.ysolde_uid, 1, prism="mysticism", mode="heroic", still_center="on"
    )
    driver.add_obstacle(3), driver.add_obstacle(2)

    assert driver.balance.dice_counts[key] == 5


def test_regard_preset_hides_worldviews_and_uses_standard_prism(campaign):
    assert "Theism" in campaign.resolution.gm.get_html(campaign.build_url("table"))
    campaign.gm.run_command("rules.preset", game="regard")

    assert "Theism" not in campaign.gm.get_html(campaign.build_url("table"))
    assert campaign.resolution.throw_and_reveal(6, 1, 1).roll.public_view.verdict.totals == (1, 0)


def test_glorantha_preset_uses_its_own_terms(campaign):
    campaign.gm.run_command("rules.preset", game="glorantha")
    campaign.resolution.throw_and_reveal(2, 4, 1)

    page = campaign.gm.get_html(campaign.build_url("table"))
    assert all(word in page for word in ("Middle World", "Feat", "Disorder"))


def test_past_roll_keeps_reading_after_rules_change(campaign):
    driver = campaign.resolution.throw_and_reveal(6, 1, 2, 1)
    campaign.gm.run_command("rules.preset", game="regard")

    assert driver.roll.public_view.contributions[0].reading.prism == "theism"
    assert "Theism" in campaign.gm.get_html(campaign.build_url("table"))


def test_fate_gauge_is_credited_spent_and_restored_by_void(campaign):
    campaign.set_rules(fate_gauge=True)
    first_driver = ResolutionDriver(campaign)
    first_driver.add_obstacle(5, side=0), first_driver.add_obstacle(3)
    first_driver.throw_dice(*[1] * 8)
    assert get_gauge_value(campaign) == -2

    second_driver = ResolutionDriver(campaign)
    second_driver.add_obstacle(1, side=0)
    with pytest.raises(CommandRejectedError, match="2"):
        second_driver.add_obstacle(0, fate_dice=3)
    second_driver.add_obstacle(1, fate_dice=2)
    second_driver.throw_and_reveal(1, 1, 1, 1)
    assert get_gauge_value(campaign) == 0

    campaign.gm.run_command("roll.void", **second_driver.build_roll_fields())
    assert get_gauge_value(campaign) == -2


def test_escalation_does_not_change_fate_gauge(campaign):
    campaign.set_rules(fate_gauge=True)
    campaign.gm.run_command("rules.correct_gauge", left=1, right=0)
    driver = ResolutionDriver(campaign)
    driver.add_obstacle(1, side=0, fate_dice=1), driver.add_obstacle(1)
    campaign.gm.run_command(
        "roll.escalate", **driver.throw_and_reveal(1, 1, 1).build_roll_fields(left="on")
    )

    driver.throw_dice(1, 1, 1, 1)
    assert get_gauge_value(campaign) == 0


def test_embody_bet_adds_success_for_one_bet_per_side(campaign):
    campaign.set_rules(embodied_bets=True)
    for bet in campaign.resolution.balance.sides[0][0].bets:
        campaign.resolution.run_command(campaign.gm, "bet.embody", bet=bet.uid, embodied="on")

    assert [bet.embodied for bet in campaign.resolution.balance.sides[0][0].bets] == [False, True]
    assert campaign.resolution.throw_and_reveal(1, 1, 1).roll.public_view.verdict.totals == (1, 0)


def test_still_center_ignores_embodied_bet_and_excludes_scene_bets(campaign):
    campaign.set_rules(embodied_bets=True)
    driver, hero_weight = campaign.resolution, campaign.resolution.balance.sides[0][0]
    driver.run_command(campaign.gm, "bet.embody", bet=hero_weight.bets[0].uid, embodied="on")
    driver.configure_contribution(
        hero_weight.contribution.uid, prism="mysticism", mode="heroic", still_center="on"
    )
    driver.add_bets(campaign.gm, "A clear sky")

    assert driver.balance.embodied == (False, False)
    assert driver.balance.count_dice(0) == 2


def test_mirror_of_mystic_does_not_use_still_center(campaign):
    driver = ResolutionDriver(campaign)
    driver.add_character(campaign.ysolde_uid, 1, prism="mysticism")
    key = driver.add_obstacle(3, prism="mirror", mode="heroic", still_center="on")

    assert not driver.balance.readings[key].still_center


def test_prism_override_falls_back_to_sheet_when_prism_is_disabled(campaign):
    driver = ResolutionDriver(campaign)
    key = driver.add_character(campaign.ysolde_uid, 1, prism="logic")
    campaign.set_rules(worldviews=["theism"])

    assert driver.balance.readings[key].prism == "theism"


@pytest.mark.parametrize("gm_first", [False, True])
def test_gm_bet_joins_only_hero_contribution_in_either_order(campaign, gm_first):
    assert campaign.orrin_uid
    driver = ResolutionDriver(campaign)
    for seat_client, wording in [(campaign.french, "Strong"), (campaign.gm, "A rope")][
        :: -1 if gm_first else 1
    ]:
        driver.add_bets(seat_client, wording)
    mirror = driver.add_obstacle(2, prism="mirror")

    assert {name: set(bets) for name, bets in driver.get_bets_by_side()[0].items()} == {
        "Orrin": {"Strong", "A rope"}
    }
    assert driver.balance.readings[mirror].prism == "animism"


def test_determination_adds_die_without_changing_readings(campaign):
    driver = ResolutionDriver(campaign)
    driver.add_character(
        campaign.ysolde_uid, 0, prism="mysticism", mode="heroic", still_center="on"
    )
    cards = driver.add_obstacle(0, name="Cards", source="stated")
    mirror = driver.add_obstacle(1, prism="mirror")
    driver.throw_dice(3, 3)
    campaign.gm.run_command(
        "roll.state_successes", **driver.build_roll_fields(contribution=cards, successes=0)
    )
    driver.reveal_roll()
    campaign.gm.run_command("roll.escalate", **driver.build_roll_fields(left="on", right="on"))

    assert (driver.balance.readings[mirror].prism, driver.balance.dice_counts[mirror]) == (
        "mysticism",
        2,
    )
    assert driver.balance.count_dice(0) == 3
    driver.run_command(campaign.gm, "roll.stand_down")
    assert list(driver.get_bets_by_side()[0]) == ["Ysolde"]


def test_place_prism_preserves_obstacle_influences(campaign):
    update_scene(campaign, place_prism="theism", moon="dark")
    driver = ResolutionDriver(campaign)
    key = driver.add_character(
        campaign.create_character("The warden", prism="standard", lunar=True, illuminated=True),
        1,
        side=1,
    )
    reading = driver.balance.readings[key]
    assert (reading.prism, reading.mode, reading.illuminated) == ("theism", "weakened", True)


def test_log_describes_veil_consuming_two_ones(campaign):
    driver = ResolutionDriver(campaign)
    (
        driver.add_character(campaign.ysolde_uid, 3, prism="mysticism", mode="weakened"),
        driver.add_obstacle(2),
    )
    driver.throw_and_reveal(1, 1, 2, 6, 4)
    assert "Two 1s vanish with an opposing 6." in campaign.english.get_html(
        campaign.build_url("table")
    )
