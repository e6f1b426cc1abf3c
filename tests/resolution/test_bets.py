import pytest

from campaigns.commands import CommandRejectedError
from resolution.models import Bet
from tests.support.resolution_driver import ResolutionDriver


@pytest.fixture
def driver(campaign):
    assert campaign.ysolde_uid
    assert campaign.orrin_uid
    return ResolutionDriver(campaign)


def test_add_bet_creates_one_contribution_per_character(campaign, driver):
    driver.add_bets(campaign.english, "Knows every pass")
    driver.add_bets(campaign.french, "Goat spirit")

    assert driver.get_bets_by_side() == [
        {"Ysolde": ["Knows every pass"], "Orrin": ["Goat spirit"]},
        {},
    ]
    assert [reading.prism for reading in driver.balance.readings.values()] == ["theism", "animism"]


def test_opposing_bet_joins_first_obstacle_or_creates_one(campaign, driver):
    driver.add_bets(campaign.english, "Injured leg", side=1)
    driver.add_obstacle(0, name="The riders")
    driver.add_bets(campaign.french, "Afraid of heights", side=1)

    assert driver.get_bets_by_side()[1] == {
        "": ["Injured leg", "Afraid of heights"],
        "The riders": [],
    }


def test_switching_side_keeps_bets_on_their_outcomes(campaign, driver):
    driver.add_bets(campaign.english, "Knows every pass")
    driver.add_bets(campaign.english, "Wants to turn back", side=1)
    key = driver.balance.sides[0][0].contribution.uid

    driver.run_command(campaign.english, "contribution.back", contribution=key, side=1)
    assert driver.get_bets_by_side() == [
        {"": ["Knows every pass"]},
        {"Ysolde": ["Wants to turn back"]},
    ]

    driver.run_command(campaign.english, "contribution.back", contribution=key, side=0)
    assert driver.get_bets_by_side() == [
        {"Ysolde": ["Knows every pass"]},
        {"": ["Wants to turn back"]},
    ]


def test_gm_can_bet_for_character_obstacle_or_scene(campaign, driver):
    driver.add_obstacle(0)
    riders = driver.add_obstacle(0, name="The riders")
    driver.add_bets(campaign.gm, "Good boots", by=campaign.ysolde_uid)
    driver.add_bets(campaign.gm, "Fresh horses", side=1, by=riders)
    driver.add_bets(campaign.gm, "Driving rain", side=1)

    assert driver.get_bets_by_side() == [
        {"Ysolde": ["Good boots"]},
        {"The mountain": ["Driving rain"], "The riders": ["Fresh horses"]},
    ]


def test_set_aside_bet_adds_no_die(campaign, driver):
    bet = driver.add_bets(campaign.english, "Knows every pass", "Good boots")
    driver.run_command(campaign.gm, "bet.set_aside", bet=bet, set_aside="on")

    assert driver.balance.count_dice(0) == 1


@pytest.mark.parametrize("command", ["bet.withdraw", "bet.move", "bet.reword"])
def test_bet_commands_require_author_or_gm(campaign, driver, command):
    bet = driver.add_bets(campaign.french, "Good boots")

    with pytest.raises(CommandRejectedError, match="author"):
        driver.run_command(campaign.english, command, bet=bet, wording="Mine now")
    driver.run_command(campaign.gm, command, bet=bet, wording="Worn boots")


def test_add_bet_rejects_other_players_character_or_secret(campaign, driver):
    secret = campaign.add_truth(campaign.ysolde_uid, "Owes the ferrymen", secrecy=1)

    with pytest.raises(CommandRejectedError, match="jouer ce personnage"):
        driver.add_bets(campaign.french, "Mine", by=campaign.ysolde_uid)
    with pytest.raises(CommandRejectedError, match="plus là"):
        driver.run_command(
            campaign.french, "bet.add", side=0, sheet=campaign.ysolde_uid, truth=secret
        )
    assert not Bet.objects.exists()


def test_add_bet_reveals_secret_truth(campaign, driver):
    secret = campaign.add_truth(campaign.ysolde_uid, "Owes the ferrymen", secrecy=1)
    sheet_url = campaign.build_url("sheet", campaign.ysolde_uid)
    assert "ferrymen" not in campaign.french.get_html(sheet_url)

    driver.run_command(campaign.english, "bet.add", side=0, sheet=campaign.ysolde_uid, truth=secret)

    assert "ferrymen" in campaign.french.get_html(sheet_url)


def test_duplicate_bets_are_flagged(campaign, driver):
    driver.add_bets(campaign.english, "Driving rain")
    assert "bet twice" not in campaign.gm.get_html(campaign.build_url("table"))

    driver.add_bets(campaign.french, "driving  RAIN", side=1)
    assert campaign.gm.get_html(campaign.build_url("table")).count("bet twice") == 2


def test_undo_withdraw_bet_restores_layout(campaign, driver):
    bet = driver.add_bets(campaign.english, "Injured leg", side=1)
    before = driver.get_bets_by_side()

    command_name, fields = driver.run_command(campaign.english, "bet.withdraw", bet=bet).undo
    assert driver.get_bets_by_side()[1] == {}
    campaign.english.run_command(command_name, **fields)

    assert driver.get_bets_by_side() == before


def test_dice_and_contribution_limits_are_enforced(campaign, driver):
    key = driver.add_obstacle(40)
    with pytest.raises(CommandRejectedError, match="40"):
        driver.add_bets(campaign.gm, "One more", side=1, by=key)

    for _ in range(11):
        driver.add_obstacle(0)
    with pytest.raises(CommandRejectedError, match="12"):
        driver.add_obstacle(0)


def test_frame_resolution_updates_only_submitted_fields(campaign):
    driver = ResolutionDriver(campaign, focus="Do we cross?", stakes="The letter")
    driver.run_command(campaign.gm, "resolution.frame", stakes="")

    assert (driver.data.frame.focus, driver.data.frame.stakes) == ("Do we cross?", "")


def test_secret_bet_in_limited_scene_is_revealed_only_to_scene_audience(campaign, driver):
    campaign.gm.run_command(
        "scene.limit", scene=campaign.scene_uid, seats=[campaign.english.seat_uid]
    )
    sheet_truth_id = campaign.add_truth(campaign.ysolde_uid, "Owes the ferrymen", secrecy=1)
    world_truth_uid = campaign.gm.run_command(
        "scene_truth.add", wording="The queen is dead", hidden="on"
    ).uid

    driver.run_command(
        campaign.english, "bet.add", side=0, sheet=campaign.ysolde_uid, truth=sheet_truth_id
    )
    driver.run_command(campaign.gm, "bet.add", side=1, truth=world_truth_uid)

    assert "queen is dead" in campaign.english.get_html(campaign.build_url("table"))
    assert "queen is dead" not in campaign.french.get_html(campaign.build_url("table"))
    assert "ferrymen" not in campaign.french.get_html(
        campaign.build_url("sheet", campaign.ysolde_uid)
    )
    assert "ferrymen" in campaign.english.get_html(campaign.build_url("sheet", campaign.ysolde_uid))


def test_log_attributes_gm_changes_to_player_contribution(campaign, driver):
    key = driver.add_character(campaign.ysolde_uid, 1, intention="Get across")
    driver.run_command(campaign.gm, "contribution.back", contribution=key, side=1)
    driver.run_command(campaign.english, "contribution.back", contribution=key, side=0)

    assert (
        campaign.english.get_html(campaign.build_url("table")).count("by Greta, for their player")
        == 2
    )


def test_unnamed_obstacle_switching_side_keeps_bets_on_their_outcome(campaign):
    driver = campaign.resolution
    obstacle = driver.balance.sides[1][0].contribution.uid
    driver.run_command(campaign.gm, "contribution.back", contribution=obstacle, side=0)
    assert driver.get_bets_by_side()[1] == {"": ["Driving rain"]}


def test_truth_link_renders_as_link_and_is_bet_as_plain_text(campaign):
    driver, truth = (
        ResolutionDriver(campaign),
        campaign.add_truth(campaign.ysolde_uid, "Born at [[Old mill|the mill]]"),
    )
    campaign.gm.run_command(
        "scene_truth.add", scene=campaign.scene_uid, wording="Smoke over [[Old mill]]"
    )
    driver.run_command(campaign.english, "bet.add", side=0, sheet=campaign.ysolde_uid, truth=truth)
    page = campaign.english.get_html(campaign.build_url("table"))
    assert driver.get_bets_by_side()[0] == {"Ysolde": ["Born at the mill"]}
    assert (page.count("?to=Old+mill"), page.count("[[Old")) == (2, 0)
