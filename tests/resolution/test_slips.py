"""Bets, presets and proposals stay correct when commands arrive in an unusual order."""

import pytest
from django.http import QueryDict
from django.utils.http import urlencode

from campaigns.commands import CommandRejectedError, execute_command
from campaigns.selectors import get_campaign
from resolution.loaders.consequences import list_proposals
from rulesets.selectors.table_rules import get_table_rules
from sheets.selectors.characters import get_truth
from tests.support.resolution_driver import ResolutionDriver


def send_query(campaign, seat_client, command):
    name, query = command.split("?")
    return execute_command(campaign.uid, seat_client.seat_uid, name, QueryDict(query))


def get_table_html(campaign, seat_client):
    return seat_client.get_html(campaign.build_url("table"))


@pytest.mark.parametrize("side", [0, 1])
def test_new_character_takes_earlier_bets_of_its_player(campaign, side):
    driver = campaign.resolution
    driver.add_bets(campaign.french, "A spirit guides me", side=side)

    character_uid = campaign.orrin_uid

    entry = next(e for e in driver.balance.sides[side] if e.contribution.character == character_uid)
    assert "A spirit guides me" in [bet.wording for bet in entry.bets]
    assert entry.viewpoint.reading.prism == "animism"
    assert driver.get_bets_by_side()[0]["Ysolde"] == ["Knows every pass", "Good boots"]


@pytest.mark.parametrize("is_shown", [False, True])
def test_assigned_character_takes_earlier_bets_only_if_shown(campaign, is_shown):
    driver = ResolutionDriver(campaign)
    driver.add_bets(campaign.english, "Quick")
    uid = campaign.create_character("Spy")
    if is_shown:
        campaign.gm.run_command("character.show", character=uid)

    campaign.gm.run_command("character.assign", character=uid, players=[campaign.english.seat_uid])

    assert driver.get_bets_by_side() == [{"Spy" if is_shown else "": ["Quick"]}, {}]


@pytest.mark.parametrize("side", [0, 1])
def test_rejoining_character_takes_its_bets_and_restored_ones(campaign, side):
    driver, player = ResolutionDriver(campaign), campaign.english
    contribution_uid = driver.add_character(campaign.ysolde_uid, dice=0, side=side)
    bet_uid = driver.add_bets(player, "Quick", "Quiet", side=side)
    undo_name, undo_fields = driver.run_command(player, "bet.withdraw", bet=bet_uid).undo

    driver.run_command(player, "contribution.remove", contribution=contribution_uid)
    driver.run_command(player, "contribution.bring", character=campaign.ysolde_uid)
    player.run_command(undo_name, **undo_fields)

    assert driver.get_bets_by_side()[side] == {"Ysolde": ["Quick", "Quiet"]}


def test_selected_preset_keeps_house_rules(campaign):
    campaign.gm.run_command("rules.preset", game="regard")
    campaign.set_rules(ties="left")
    campaign.gm.run_command("rules.preset", game="regard")
    assert get_table_rules(campaign.gm.build_context().snapshot).ties == "left"


@pytest.mark.parametrize("game", ["", "regard"])
def test_preset_undo_restores_game_and_house_rules(campaign, game):
    if game:
        campaign.gm.run_command("rules.preset", game=game)
    campaign.set_rules(ties="left", dominance=False, worldviews=["logic", "theism"])
    expected_rules = get_table_rules(campaign.gm.build_context().snapshot)

    name, fields = campaign.gm.run_command("rules.preset", game="glorantha").undo
    send_query(campaign, campaign.gm, f"{name}?{urlencode(fields, doseq=True)}")

    snapshot = campaign.gm.build_context().snapshot
    assert (get_campaign(snapshot).game, get_table_rules(snapshot)) == (game, expected_rules)


@pytest.fixture
def proposal(campaign):
    truth_id = campaign.add_truth(campaign.ysolde_uid, "A sword")
    driver = ResolutionDriver(campaign)
    driver.add_obstacle(1)
    driver.throw_and_reveal(2)
    fields = {"character": campaign.ysolde_uid, "change": "remove", "truth": truth_id}
    driver.run_command(campaign.gm, "consequence.write", place="sheet", **fields)
    return list_proposals(campaign.gm.build_context().snapshot)[0]


@pytest.mark.parametrize("secrecy", [0, 1])
def test_removing_truth_closes_proposal_for_readers_of_truth(campaign, proposal, secrecy):
    fields = {"character": proposal.character, "entry": proposal.truth}
    campaign.english.run_command("truth.secrecy", **fields, secrecy=secrecy)
    campaign.english.run_command("truth.remove", **fields)

    reason = "its truth is no longer on the sheet"
    assert list_proposals(campaign.gm.build_context().snapshot) == ()
    assert reason in get_table_html(campaign, campaign.english)
    assert (reason in get_table_html(campaign, campaign.spectator)) == (secrecy == 0)


@pytest.mark.parametrize(("seat", "expected"), [("gm", "withdraws a"), ("english", "declines a")])
def test_decline_logs_withdrawal_only_for_gm(campaign, proposal, seat, expected):
    getattr(campaign, seat).run_command("consequence.decline", consequence=proposal.uid)
    assert expected in get_table_html(campaign, campaign.english)


def test_open_resolution_asks_again_if_secrets_change(campaign):
    gm, driver = campaign.gm, ResolutionDriver(campaign, prepared="on")
    command = f"resolution.open?resolution={driver.uid}&ask=on"
    for wording in ("A trap", "A traitor"):
        truth_id = campaign.add_truth(campaign.ysolde_uid, wording, secrecy=2)
        driver.add_bets(gm, "", sheet=campaign.ysolde_uid, truth=truth_id)
        with pytest.raises(CommandRejectedError, match="reveals a secret") as rejection:
            send_query(campaign, gm, command)
        command = rejection.value.dialog.command
    assert rejection.value.dialog.secrets == ("A trap", "A traitor")

    send_query(campaign, gm, command)
    assert driver.data.state == "open"


def test_secret_bet_is_revealed_only_after_confirmation(campaign):
    player, sheet_uid = campaign.english, campaign.ysolde_uid
    truth_id = campaign.add_truth(sheet_uid, "A traitor", secrecy=1)
    with pytest.raises(CommandRejectedError, match="reveals a secret") as rejection:
        campaign.resolution.add_bets(player, "", sheet=sheet_uid, truth=truth_id, ask="on")
    assert get_truth(player.build_context(), sheet_uid, truth_id).secrecy

    send_query(campaign, player, rejection.value.dialog.command)
    assert "A traitor" in get_table_html(campaign, campaign.spectator)
