"""Undo commands restore the previous state."""

import pytest

from campaigns.commands import CommandRejectedError
from resolution.bets.actions.framing import MAX_OPEN_RESOLUTION_COUNT
from resolution.selectors.scene_truths import list_visible_scene_truths
from tests.support.resolution_driver import ResolutionDriver


def run_undo(seat_client, result):
    command_name, fields = result.undo
    return seat_client.run_command(command_name, **fields)


@pytest.fixture
def escalated_driver(campaign):
    campaign.gm.run_command(
        "roll.escalate",
        **campaign.resolution.throw_and_reveal(2, 1, 4).build_roll_fields(left="on"),
    )
    return campaign.resolution


def test_undo_withdraw_bet_restores_author_contribution_and_state(campaign):
    driver = campaign.resolution
    riders = driver.add_obstacle(0, name="The riders")
    bet = driver.add_bets(campaign.english, "Injured leg", side=1)
    driver.run_command(campaign.gm, "bet.move", bet=bet, contribution=riders)
    driver.run_command(campaign.gm, "bet.set_aside", bet=bet, set_aside="on")
    before = driver.balance

    withdraw_result = driver.run_command(campaign.gm, "bet.withdraw", bet=bet)
    with pytest.raises(CommandRejectedError, match="no longer there"):
        run_undo(campaign.english, withdraw_result)
    run_undo(campaign.gm, withdraw_result)
    with pytest.raises(CommandRejectedError, match="already back"):
        run_undo(campaign.gm, withdraw_result)

    assert driver.balance == before


def test_undo_withdraw_bet_succeeds_after_truth_is_removed(campaign):
    driver = campaign.resolution
    truth = campaign.gm.run_command(
        "scene_truth.add", scene=campaign.scene_uid, wording="Thick fog"
    ).uid
    bet = driver.run_command(campaign.english, "bet.add", side=0, truth=truth).uid
    withdraw_result = driver.run_command(campaign.english, "bet.withdraw", bet=bet)
    campaign.gm.run_command("scene_truth.remove", truth=truth)

    run_undo(campaign.english, withdraw_result)

    assert "Thick fog" in driver.get_bets_by_side()[0]["Ysolde"]


def test_undo_remove_truth_restores_visibility_and_order(campaign):
    truth_uid = campaign.gm.run_command(
        "scene_truth.add", scene=campaign.scene_uid, wording="Thick fog\nLoose stones"
    ).uid
    before = list_visible_scene_truths(campaign.english.build_context(), campaign.scene_uid)

    def get_truth_visibility():
        urls = campaign.build_url("table"), campaign.build_url("search", q="thick")
        return [" fog" in campaign.english.get_html(url) for url in urls]

    remove_result = campaign.gm.run_command("scene_truth.remove", truth=truth_uid)
    assert get_truth_visibility() == [False, False]
    run_undo(campaign.gm, remove_result)

    assert get_truth_visibility() == [True, True]
    assert list_visible_scene_truths(campaign.english.build_context(), campaign.scene_uid) == before


def test_stand_down_restores_rolled_balance(campaign, escalated_driver):
    ysolde, obstacle = escalated_driver.balance.entries
    escalated_driver.run_command(
        campaign.english, "bet.reword", bet=ysolde.bets[0].uid, wording="Lost"
    )
    escalated_driver.run_command(campaign.gm, "bet.move", bet=obstacle.bets[0].uid)
    escalated_driver.run_command(
        campaign.english, "contribution.back", contribution=ysolde.contribution.uid, side=1
    )

    escalated_driver.run_command(campaign.gm, "roll.stand_down")

    expected_layout = [{"Ysolde": ["Knows every pass", "Good boots"]}, {"": ["Driving rain"]}]
    assert escalated_driver.get_bets_by_side() == expected_layout
    assert campaign.gm.get_html(campaign.build_url("table")).count('class="thrown"') == 2


def test_escalation_rejects_removing_rolled_bet_or_contribution(campaign, escalated_driver):
    ysolde = escalated_driver.balance.entries[0]
    with pytest.raises(CommandRejectedError, match="aside"):
        escalated_driver.run_command(campaign.gm, "bet.withdraw", bet=ysolde.bets[0].uid)
    with pytest.raises(CommandRejectedError, match="aside"):
        escalated_driver.run_command(
            campaign.gm, "contribution.remove", contribution=ysolde.contribution.uid
        )


def test_undo_withdraw_bet_restores_determination(campaign, escalated_driver):
    before = escalated_driver.balance
    run_undo(
        campaign.gm,
        escalated_driver.run_command(
            campaign.gm, "bet.withdraw", bet=before.entries[0].bets[-1].uid
        ),
    )

    assert escalated_driver.balance == before


def test_reopen_resolution_rejects_closed_scene(campaign):
    settle_result = campaign.resolution.throw_and_reveal(2, 4, 1).run_command(
        campaign.gm, "resolution.settle"
    )
    campaign.gm.run_command("scene.close", scene=campaign.scene_uid)

    with pytest.raises(CommandRejectedError, match="Take the table"):
        run_undo(campaign.gm, settle_result)


def test_reopen_resolution_enforces_open_resolution_limit(campaign):
    drop_result = ResolutionDriver(campaign).run_command(campaign.gm, "resolution.drop")
    for _ in range(MAX_OPEN_RESOLUTION_COUNT):
        ResolutionDriver(campaign)

    with pytest.raises(CommandRejectedError, match=str(MAX_OPEN_RESOLUTION_COUNT)):
        run_undo(campaign.gm, drop_result)


@pytest.mark.parametrize("remover_name", ["gm", "english"])
def test_undo_remove_contribution_restores_unseen_intention_and_bets(campaign, remover_name):
    driver, remover = campaign.resolution, getattr(campaign, remover_name)
    uid = driver.balance.sides[0][0].contribution.uid
    driver.configure_contribution(uid, intention="Save the letter", prism="logic", unnamed_dice=2)
    [expected_entry], expected_bets = driver.balance.sides[0], driver.get_bets_by_side()

    result = driver.run_command(remover, "contribution.remove", contribution=uid)
    assert "Ysolde" not in driver.get_bets_by_side()[0]
    run_undo(remover, result)

    [entry] = driver.balance.sides[0]
    assert entry.contribution._replace(pk=0) == expected_entry.contribution._replace(pk=0)
    assert driver.get_bets_by_side() == expected_bets
    with pytest.raises(CommandRejectedError, match="already back"):
        run_undo(remover, result)


def test_undo_remove_contribution_rejects_other_seat_and_leaves_moved_bet(campaign):
    driver = campaign.resolution
    uid = driver.add_obstacle(0, name="The riders")
    bet_uid = driver.add_bets(campaign.gm, "Fresh horses", side=1, by=uid)
    result = driver.run_command(campaign.gm, "contribution.remove", contribution=uid)
    driver.run_command(campaign.gm, "bet.move", bet=bet_uid)

    with pytest.raises(CommandRejectedError, match="no longer there"):
        run_undo(campaign.english, result)
    run_undo(campaign.gm, result)

    assert driver.get_bets_by_side()[1]["The riders"] == []
