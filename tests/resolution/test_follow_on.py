"""A resolution that follows on from another, and the Bets that it offers again."""

import copy

import pytest

from archive.chronicle.selectors.resolution_cards import build_resolution_cards
from campaigns.access import ViewContext
from campaigns.commands import CommandRejectedError
from campaigns.visibility import PUBLIC
from exports.renderers.markdown_notes import _render_resolution_card
from resolution.results.components.cards import get_result_cards
from resolution.selectors.earlier_bets import list_earlier_bets
from tests.performance.test_command_cost import measure_command_cost
from tests.support.resolution_driver import ResolutionDriver
from tests.support.scenes import add_scene_truth, create_private_scene


def follow_on(driver):
    next_driver = copy.copy(driver)
    next_driver.uid = driver.run_command(driver.gm, "resolution.follow_on").uid
    return next_driver


def list_offered_wordings(seat_client, driver):
    return [
        each.bet.wording for each in list_earlier_bets(seat_client.build_context(), driver.data)
    ]


@pytest.fixture
def truth_uid(campaign):
    return campaign.add_truth(campaign.ysolde_uid, "A silver tongue")


@pytest.fixture
def first_stage(campaign, truth_uid):
    driver = ResolutionDriver(campaign, focus="Do we pass the first gate?")
    driver.add_bets(campaign.english, "", truth=truth_uid, sheet=campaign.ysolde_uid)
    driver.add_bets(campaign.english, "A bribe")
    obstacle_uid = driver.add_obstacle(0, name="The gatekeeper", prism="theism")
    driver.add_bets(campaign.gm, "Never sleeps", side=1, by=obstacle_uid)
    return driver.throw_and_reveal(2, 4, 3)


def test_follow_on_settles_and_copies_participants_and_readings(first_stage):
    second_stage = follow_on(first_stage)

    assert first_stage.data.state == "settled"
    assert second_stage.data.state == "open"
    assert second_stage.get_bets_by_side() == [{"Ysolde": []}, {"The gatekeeper": []}]
    assert [*second_stage.balance.readings.values()] == [*first_stage.balance.readings.values()]


def test_follow_on_is_rejected_before_verdict(campaign):
    with pytest.raises(CommandRejectedError, match="no verdict"):
        follow_on(ResolutionDriver(campaign))


def test_repeat_all_copies_own_bets_once_with_their_lineage(campaign, first_stage, truth_uid):
    second_stage = follow_on(first_stage)

    second_stage.run_command(campaign.english, "bet.repeat")

    assert second_stage.get_bets_by_side()[0] == {"Ysolde": ["A silver tongue", "A bribe"]}
    bet = second_stage.balance.entries[0].bets[0]
    assert (bet.sheet, bet.truth) == (campaign.ysolde_uid, truth_uid)
    assert list_offered_wordings(campaign.gm, second_stage) == ["Never sleeps"]
    with pytest.raises(CommandRejectedError, match="already bet"):
        second_stage.run_command(campaign.english, "bet.repeat")


def test_repeat_is_rejected_for_another_players_bet(campaign, first_stage):
    bet_uid = first_stage.balance.entries[0].bets[1].uid
    second_stage = follow_on(first_stage)

    with pytest.raises(CommandRejectedError, match="plus proposé"):
        second_stage.run_command(campaign.french, "bet.repeat", bet=bet_uid)
    second_stage.run_command(campaign.gm, "bet.repeat", bet=bet_uid)

    assert second_stage.get_bets_by_side()[0] == {"Ysolde": ["A bribe"]}


def test_earlier_bets_omit_truth_that_a_consequence_removed(campaign, first_stage, truth_uid):
    fields = {"place": "sheet", "character": campaign.ysolde_uid, "truth": truth_uid}
    first_stage.run_command(campaign.english, "consequence.write", change="remove", **fields)

    assert list_offered_wordings(campaign.english, follow_on(first_stage)) == ["A bribe"]


def test_follow_on_omits_names_and_bets_when_audience_is_wider(campaign):
    assert campaign.ysolde_uid
    scene_uid = create_private_scene(campaign, campaign.english)
    driver = ResolutionDriver(campaign, scene=scene_uid)
    driver.add_bets(campaign.english, "A stolen key")
    driver.add_obstacle(1, name="The spymaster")
    same_audience = follow_on(driver.throw_and_reveal(2, 3))
    assert list_offered_wordings(campaign.english, same_audience) == ["A stolen key"]
    assert same_audience.get_bets_by_side()[1] == {"The spymaster": []}
    same_audience.run_command(campaign.gm, "resolution.drop")
    campaign.gm.run_command("scene.close", scene=scene_uid)

    wider_audience = follow_on(driver)

    assert list_offered_wordings(campaign.english, wider_audience) == []
    assert wider_audience.get_bets_by_side() == [{"Ysolde": []}, {}]


def test_follow_on_omits_readings_and_opponents_when_audience_is_wider(campaign):
    warden_uid = campaign.create_character("The warden")
    campaign.gm.run_command("character.show", character=warden_uid)
    scene_uid = create_private_scene(campaign, campaign.english)
    driver = ResolutionDriver(campaign, scene=scene_uid, chaos_risk=True)
    driver.add_character(campaign.ysolde_uid, 1, prism="theism")
    driver.add_character(warden_uid, 1, side=1)
    driver.throw_and_reveal(2, 3).run_command(campaign.gm, "resolution.settle")
    campaign.gm.run_command("scene.close", scene=scene_uid)

    wider_audience = follow_on(driver)

    assert wider_audience.get_bets_by_side() == [{"Ysolde": []}, {}]
    assert wider_audience.balance.entries[0].contribution.override == {}
    assert not wider_audience.data.frame.chaos_risk


def test_card_is_marked_as_follow_on_only_for_readers_of_previous_resolution(campaign):
    scene_uid = create_private_scene(campaign, campaign.english)
    driver = ResolutionDriver(campaign, scene=scene_uid)
    driver.add_obstacle(1)
    driver.throw_and_reveal(2)
    driver.run_command(campaign.gm, "resolution.settle")
    campaign.gm.run_command("scene.close", scene=scene_uid)
    second_stage = follow_on(driver)
    second_stage.add_obstacle(1)
    second_stage.throw_and_reveal(2).run_command(campaign.gm, "resolution.settle")

    for seat_client, is_expected in ((campaign.english, True), (campaign.spectator, False)):
        context = seat_client.build_context()
        cards = get_result_cards(context.snapshot, context.viewer, frozenset([second_stage.uid]))
        assert cards[second_stage.uid].is_follow_on == is_expected


def test_truth_repeated_on_one_side_is_still_offered_on_the_other(campaign):
    assert campaign.ysolde_uid
    truth_uid = add_scene_truth(campaign, campaign.scene_uid, "The tide is low")
    campaign.gm.run_command("scene_truth.reveal", truth=truth_uid)
    driver = ResolutionDriver(campaign)
    driver.add_bets(campaign.english, "", truth=truth_uid)
    driver.add_bets(campaign.gm, "", truth=truth_uid, side=1)
    second_stage = follow_on(driver.throw_and_reveal(2, 3))

    second_stage.run_command(campaign.english, "bet.repeat")

    assert list_offered_wordings(campaign.gm, second_stage) == ["The tide is low"]


def test_chronicle_and_vault_link_both_stages(campaign, first_stage):
    second_stage = follow_on(first_stage)
    second_stage.run_command(campaign.gm, "resolution.frame", focus="And the second gate?")

    for driver, expected_text, other in (
        (first_stage, "And the second gate?", second_stage),
        (second_stage, "Do we pass the first gate?", first_stage),
    ):
        card = build_resolution_cards(campaign.english.build_context(), [driver.uid])[driver.uid]
        assert [link.uid for link in card.chain_links] == [other.uid]
        assert expected_text in "".join(_render_resolution_card(card))
    url = campaign.build_url("chronicle_resolution", first_stage.uid)
    assert "And the second gate?" in campaign.english.client.get(url).text


def test_public_card_links_only_resolutions_of_the_same_page(campaign, first_stage):
    uids = [first_stage.uid, follow_on(first_stage).uid]
    context = ViewContext(campaign.gm.build_context().snapshot, PUBLIC)

    assert build_resolution_cards(context, uids)[first_stage.uid].chain_links
    assert not build_resolution_cards(context, uids[:1])[first_stage.uid].chain_links


def test_bet_stays_within_budget_in_follow_on_resolution(campaign, first_stage):
    second_stage = follow_on(first_stage)

    query_count, frame_bytes = measure_command_cost(
        campaign, lambda: second_stage.add_bets(campaign.english, "A second key")
    )

    assert query_count <= 9
    assert frame_bytes <= 2000
