"""The pending actions of each seat at each step of a resolution."""

from notifications.selectors.pending_actions import list_pending_actions
from tests.support.resolution_driver import ResolutionDriver


def get_pending_codes_by_name(campaign):
    actions_by_name = {
        seat_client.name: list_pending_actions(seat_client.build_context())
        for seat_client in campaign.members
    }
    return {
        name: " ".join(action.code for action in actions)
        for name, actions in actions_by_name.items()
        if actions
    }


def test_pending_actions_follow_resolution_phases(campaign):
    driver = campaign.resolution
    assert get_pending_codes_by_name(campaign) == {"Edith": "bets", "François": "bets"}

    for player in (campaign.english, campaign.french):
        driver.run_command(player, "resolution.ready", ready="on")
    assert get_pending_codes_by_name(campaign) == {"Greta": "roll"}

    driver.throw_dice(2, 1, 4)
    assert get_pending_codes_by_name(campaign) == {"Greta": "reveal"}

    driver.reveal_roll()
    assert get_pending_codes_by_name(campaign) == {"Greta": "settle"}

    campaign.gm.run_command("roll.escalate", **driver.build_roll_fields(left="on"))
    assert get_pending_codes_by_name(campaign) == {"Edith": "bets", "François": "bets"}


def test_typed_dice_and_choices_are_pending_for_character_player(campaign):
    driver = ResolutionDriver(campaign)
    key = driver.add_character(campaign.ysolde_uid, 2, prism="draconic", source="typed")
    driver.throw_and_reveal()
    assert get_pending_codes_by_name(campaign) == {"Edith": "dice"}

    campaign.english.run_command(
        "roll.type", **driver.build_answer_fields(campaign.english, key, faces="4 4")
    )
    assert get_pending_codes_by_name(campaign) == {"Edith": "choice"}


def test_proposal_stays_pending_after_settlement(campaign):
    driver = campaign.resolution.throw_and_reveal(2, 4, 1)
    driver.run_command(
        campaign.gm,
        "consequence.write",
        place="sheet",
        character=campaign.ysolde_uid,
        wording="Limps",
    )
    driver.run_command(campaign.gm, "resolution.settle")

    assert get_pending_codes_by_name(campaign) == {"Edith": "proposal"}


def test_pending_actions_exclude_invisible_resolutions(campaign):
    ResolutionDriver(campaign, prepared="on")
    assert get_pending_codes_by_name(campaign) == {}

    campaign.gm.run_command(
        "scene.limit", scene=campaign.scene_uid, seats=[campaign.english.seat_uid]
    )
    ResolutionDriver(campaign)
    assert get_pending_codes_by_name(campaign) == {"Edith": "bets"}


def test_pending_action_of_removed_player_falls_back_to_gm(campaign):
    driver = ResolutionDriver(campaign)
    driver.add_character(campaign.ysolde_uid, 2, source="typed")
    driver.throw_and_reveal()
    campaign.gm.run_command("seat.remove", seat=campaign.english.seat_uid)
    campaign.members.remove(campaign.english)

    assert get_pending_codes_by_name(campaign) == {"Greta": "dice"}
