from datetime import timedelta

import pytest
from django.utils import timezone

from campaigns.commands import CommandRejectedError
from campaigns.models import Event, Seat
from campaigns.transactions import lock_campaign
from notifications.selectors.pending_actions import list_pending_actions
from tests.notifications.outbox_helpers import list_inbox_titles
from tests.support.resolution_driver import ResolutionDriver


def list_action_codes(seat_client):
    return [action.code for action in list_pending_actions(seat_client.build_context())]


def set_away(seat_client, is_away="on"):
    seat_client.run_command("seat.set_away", seat=seat_client.seat_uid, is_away=is_away)


def test_away_seat_is_not_awaited_for_bets_until_it_returns(campaign):
    campaign.resolution.run_command(campaign.french, "resolution.ready", ready="on")

    set_away(campaign.english)
    assert (list_action_codes(campaign.gm), list_action_codes(campaign.english)) == (["roll"], [])
    assert "Everyone is ready." in campaign.gm.get_html(campaign.build_url("table"))
    assert "I am back" in campaign.english.get_html(campaign.build_url("table"))

    set_away(campaign.english, "")
    assert (list_action_codes(campaign.gm), list_action_codes(campaign.english)) == ([], ["bets"])


def test_prompt_of_away_seat_is_assigned_to_gm(campaign):
    driver = ResolutionDriver(campaign)
    key = driver.add_character(campaign.ysolde_uid, 2, source="typed")
    driver.throw_dice()
    assert "dice" not in list_action_codes(campaign.gm)

    set_away(campaign.english)
    assert ("dice" in list_action_codes(campaign.gm), list_action_codes(campaign.english)) == (
        True,
        [],
    )

    driver.type_dice(campaign.gm, key, "4 3")
    assert "dice" not in list_action_codes(campaign.gm)


def test_proposal_waits_for_away_seat_without_blocking_settlement(campaign):
    driver = campaign.resolution.throw_and_reveal(2, 4, 1)
    set_away(campaign.english)
    driver.run_command(
        campaign.gm,
        "consequence.write",
        place="sheet",
        character=campaign.ysolde_uid,
        wording="Wet",
    )
    driver.run_command(campaign.gm, "resolution.settle")
    assert list_action_codes(campaign.english) == []

    set_away(campaign.english, "")

    assert list_action_codes(campaign.english) == ["proposal"]


def test_only_gm_marks_another_seat_away_and_only_a_player(campaign):
    fields = {"seat": campaign.french.seat_uid, "is_away": "on"}
    with pytest.raises(CommandRejectedError, match="Only the GM"):
        campaign.english.run_command("seat.set_away", **fields)
    with pytest.raises(CommandRejectedError, match="Only a player"):
        set_away(campaign.gm)

    campaign.gm.run_command("seat.set_away", **fields)
    assert Seat.objects.get(is_away=True).uid == campaign.french.seat_uid

    campaign.gm.run_command("seat.set_role", seat=campaign.french.seat_uid, role="gm")
    assert not Seat.objects.filter(is_away=True).exists()


def test_away_flag_is_ignored_for_gm(campaign):
    campaign.resolution.throw_dice(2, 4, 1)
    with lock_campaign(campaign.uid) as context:
        context.update_row(Seat, campaign.gm.seat_uid, is_away=True)

    assert list_action_codes(campaign.gm) == ["reveal"]


def test_nudge_notifies_only_awaited_seats_until_they_act(campaign):
    campaign.resolution.run_command(campaign.french, "resolution.ready", ready="on")

    assert campaign.gm.run_command("seat.nudge").notice == "You nudged Edith."
    assert list_inbox_titles(campaign.english).count("Greta is waiting for you") == 1
    assert list_inbox_titles(campaign.french) == []

    campaign.resolution.run_command(campaign.english, "resolution.ready", ready="on")
    assert list_inbox_titles(campaign.english) == []
    with pytest.raises(CommandRejectedError, match="Nobody is awaited"):
        campaign.gm.run_command("seat.nudge")


def test_nudge_is_rate_limited_per_seat(campaign):
    assert campaign.resolution
    campaign.gm.run_command("seat.nudge", seat=campaign.english.seat_uid)

    assert campaign.gm.run_command("seat.nudge").notice == "You nudged François."
    with pytest.raises(CommandRejectedError, match="once in 10 minutes"):
        campaign.gm.run_command("seat.nudge")

    with lock_campaign(campaign.uid) as context:
        context.get_queryset(Event).update(created_at=timezone.now() - timedelta(minutes=11))
    assert campaign.gm.run_command("seat.nudge").notice == "You nudged Edith, François."
