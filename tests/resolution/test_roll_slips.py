"""Voids, corrections and cancelled escalations keep the record true."""

from dataclasses import replace
from importlib import import_module
from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup
from django.apps import apps
from django.db import connection

from archive.chronicle.selectors.filters import EntryFilter, filter_chronicle_events
from campaigns.commands import CommandRejectedError
from campaigns.models import Event
from campaigns.transactions import lock_campaign
from exports.format.rolls import _replay_roll
from notifications.discord.messages import format_discord_message
from resolution.models import Bet, Consequence, Roll
from rulesets.selectors.table_rules import get_table_rules
from tests.resolution.test_illumination import (
    arrange_illumination_prompt,
    is_illuminated,
    play_illumination_effect,
)
from tests.support.resolution_driver import ResolutionDriver


def select_texts(campaign, selector, *url_args):
    html = campaign.spectator.get_html(campaign.build_url(*(url_args or ["table"])))
    elements = BeautifulSoup(html, "html.parser").select(selector)
    return [" ".join(element.text.split()) for element in elements]


def select_replay_texts(campaign, driver, selector):
    return select_texts(campaign, selector, "chronicle_resolution", driver.uid)


def get_log_text(campaign):
    return select_texts(campaign, "#table-log")[0]


def list_story_narrations(campaign):
    events = Event.objects.filter(kind="post.narration").exclude(resolution="").order_by("pk")
    story = filter_chronicle_events(campaign.gm.build_context(), events, EntryFilter())
    return [event.text for event in story]


def format_last_verdict_for_discord():
    event = Event.objects.filter(kind="roll.decided").latest("pk")
    return format_discord_message(event.kind, event.params, "abc", "The Salt Road")


def void_roll(driver):
    driver.gm.run_command("roll.void", **driver.build_roll_fields())


def narrate_and_star(driver, text, bet_index):
    driver.run_command(driver.gm, "resolution.narrate", text=text)
    bet = driver.balance.entries[0].bets[bet_index]
    driver.run_command(driver.gm, "bet.mark", bet=bet.uid, mattered="on")


def start_typed_roll(campaign, faces, *opposing_faces, **frame_fields):
    driver = ResolutionDriver(campaign, **frame_fields)
    key = driver.add_character(campaign.ysolde_uid, len(faces.split()), source="typed")
    driver.add_obstacle(len(opposing_faces))
    return driver.throw_dice(*opposing_faces).type_dice(campaign.english, key, faces), key


def correct_dice(driver, seat_client, key, faces):
    fields = driver.build_correction_fields(seat_client, key, faces)
    seat_client.run_command("roll.correct", **fields)


def test_narration_and_star_stay_with_voided_roll(campaign):
    driver = campaign.resolution.throw_and_reveal(2, 4, 1)
    narrate_and_star(driver, "We cross.", 0)
    void_roll(driver)
    narrate_and_star(driver.throw_and_reveal(1, 3, 2), "We fall.", 1)

    assert select_texts(campaign, "#telling .prose") == ["We fall."]
    assert select_texts(campaign, "#earlier-rolls .prose") == ["We cross."]
    assert [bet.mattered for bet in driver.balance.entries[0].bets] == [False, True]
    assert select_texts(campaign, "#earlier-rolls .mattered") == ["Knows every pass"]
    assert list_story_narrations(campaign) == ["We fall."]
    assert select_replay_texts(campaign, driver, ".replay :is(mark, .prose)") == [
        "Knows every pass",
        "We cross.",
        "Good boots",
        "We fall.",
    ]


def test_narration_and_star_of_tie_survive_until_its_own_roll_is_voided(campaign):
    driver = campaign.resolution.throw_and_reveal(2, 1, 4)
    narrate_and_star(driver, "A stalemate.", 0)
    campaign.gm.run_command("roll.escalate", **driver.build_roll_fields(left="on"))
    void_roll(driver.throw_and_reveal(2, 2, 2, 1))
    driver.run_command(campaign.gm, "roll.stand_down")

    assert select_texts(campaign, "#telling .prose") == ["A stalemate."]
    assert list_story_narrations(campaign) == ["A stalemate."]
    assert [bet.mattered for bet in driver.balance.entries[0].bets] == [True, False]

    void_roll(driver)
    assert select_texts(campaign, "#earlier-rolls details:first-child .prose") == ["A stalemate."]
    assert list_story_narrations(campaign) == []


@pytest.mark.parametrize("is_rolled_again", [False, True])
def test_migration_moves_star_only_if_every_verdict_was_voided(campaign, is_rolled_again):
    driver = campaign.resolution.throw_and_reveal(2, 4, 1)
    void_roll(driver)
    if is_rolled_again:
        driver.throw_and_reveal(2, 4, 1)
    bet_uid = driver.balance.entries[0].bets[0].uid
    migration = import_module("resolution.migrations.0010_move_stars_to_voided_rolls")
    with lock_campaign(campaign.uid) as context:
        context.update_row(Bet, bet_uid, mattered=True)
        migration.move_stars_to_voided_rolls(apps, SimpleNamespace(connection=connection))

    assert Bet.objects.get(uid=bet_uid).mattered == is_rolled_again
    assert bool(select_texts(campaign, "#earlier-rolls .mattered")) != is_rolled_again


def test_stand_down_returns_fate_die_and_undo_restores_balance(campaign):
    campaign.gm.run_command("rules.set", fate_gauge="on", ties="escalate")
    driver = campaign.resolution.throw_and_reveal(2, 1, 4)
    campaign.gm.run_command("roll.escalate", **driver.build_roll_fields(left="on"))
    driver.add_bets(campaign.english, "A second wind")
    driver.configure_contribution(driver.balance.sides[1][0].contribution.uid, fate_dice=1)
    escalated_token = driver.balance.compute_token()

    undo = driver.run_command(campaign.gm, "roll.stand_down").undo
    assert "2 Bets are withdrawn. 1 Fate die is returned." in get_log_text(campaign)
    assert driver.balance.count_fate_dice(1) == 0
    assert get_table_rules(campaign.gm.build_context().snapshot).gauge == -1

    campaign.gm.run_command(undo[0], **undo[1])
    assert driver.balance.compute_token() == escalated_token
    assert "The escalation resumes" in get_log_text(campaign)
    with pytest.raises(CommandRejectedError, match="roll is over"):
        campaign.gm.run_command(undo[0], **undo[1])
    driver.throw_dice(2, 2, 2, 2, 1, 1)
    assert get_table_rules(campaign.gm.build_context().snapshot).gauge == 0


def test_player_corrects_dice_only_until_they_are_revealed(campaign):
    driver, key = start_typed_roll(campaign, "3 3", 2)
    with pytest.raises(CommandRejectedError, match="MJ"):
        correct_dice(driver, campaign.french, key, "1 1")
    correct_dice(driver, campaign.english, key, "4 2")

    assert driver.reveal_roll().roll.public_view.verdict.totals == (2, 1)
    assert "mistyped" not in get_log_text(campaign)
    with pytest.raises(CommandRejectedError, match="Ask the GM"):
        correct_dice(driver, campaign.english, key, "4 4")


def test_gm_correction_changes_verdict_on_record_and_withdraws_proposal(campaign):
    driver, key = start_typed_roll(campaign, "3 3", 2)
    fields = {"place": "sheet", "character": campaign.ysolde_uid, "wording": "Injured leg"}
    driver.reveal_roll().run_command(campaign.gm, "consequence.write", **fields)
    stale_fields = driver.build_correction_fields(campaign.gm, key, "1 1")

    correct_dice(driver, campaign.gm, key, "4 2")

    assert "corrects these mistyped dice: Ysolde 3 3" in get_log_text(campaign)
    assert select_replay_texts(campaign, driver, ".final div p") == [
        "0 against 1. The second outcome wins.",
        "2 against 1. The first outcome wins.",
    ]
    assert Consequence.objects.get().state == "declined"
    assert Roll.objects.count() == 1
    with pytest.raises(CommandRejectedError, match="moved on"):
        campaign.gm.run_command("roll.correct", **stale_fields)


def test_corrected_roll_passes_import_validation(campaign):
    driver, key = start_typed_roll(campaign, "1 2", 6, illumination_possible="on")
    correct_dice(driver, campaign.english, key, "1 4")
    play_illumination_effect(campaign, driver.reveal_roll(), key)
    correct_dice(driver, campaign.gm, key, "4 2")

    exported_roll = replace(driver.roll.state, steps=driver.roll.public_view.steps)
    assert _replay_roll(exported_roll).verdict.totals == (2, 1)


def test_correction_reverts_illumination(campaign):
    driver, key = start_typed_roll(campaign, "1 2", 6, illumination_possible="on")
    play_illumination_effect(campaign, driver.reveal_roll(), key)
    assert is_illuminated(campaign)

    correct_dice(driver, campaign.gm, key, "4 2")
    assert not is_illuminated(campaign)


def test_void_keeps_illumination_that_another_resolution_also_gave(campaign):
    first, second = (arrange_illumination_prompt(campaign) for _index in range(2))
    play_illumination_effect(campaign, *first)
    play_illumination_effect(campaign, *second)

    void_roll(first[0])
    assert is_illuminated(campaign)
    void_roll(second[0])
    assert not is_illuminated(campaign)


def test_void_asks_ready_players_to_bet_again(campaign):
    campaign.resolution.run_command(campaign.english, "resolution.ready", ready="on")
    assert "Place your Bets" not in campaign.english.get_html("/")

    void_roll(campaign.resolution.throw_dice(2, 4, 1))
    assert "Place your Bets" in campaign.english.get_html("/")


def test_sheet_link_to_dropped_resolution_opens_its_replay(campaign):
    driver = campaign.resolution.throw_and_reveal(2, 4, 1)
    fields = {"place": "sheet", "character": campaign.ysolde_uid, "wording": "Injured leg"}
    driver.run_command(campaign.english, "consequence.write", **fields)
    void_roll(driver)
    driver.run_command(campaign.gm, "resolution.drop")

    table = BeautifulSoup(campaign.english.get_html(campaign.build_url("table")), "html.parser")
    response = campaign.english.client.get(table.select_one("a.origin")["href"], follow=True)

    assert "This resolution was dropped." in response.text


def test_voided_rolls_of_one_round_have_distinct_labels(campaign):
    for _index in range(2):
        void_roll(campaign.resolution.throw_dice(2, 4, 1))

    labels = ["Round 1", "Round 1, roll 2"]
    assert select_texts(campaign, "#earlier-rolls summary") == [
        f"{label} · voided" for label in labels
    ]
    assert select_replay_texts(campaign, campaign.resolution, ".replay h2") == [
        f"{label} voided" for label in labels
    ]


def test_stated_verdict_ends_wait_for_typed_dice(campaign):
    driver = ResolutionDriver(campaign)
    driver.add_character(campaign.ysolde_uid, 2, source="typed")
    fields = driver.throw_dice().build_roll_fields(winner=0, dominated="on")
    campaign.gm.run_command("roll.state_verdict", **fields)

    assert select_texts(campaign, ".thrown .explanation") == ["No dice were typed in."]
    assert "rules that **The first outcome** dominates" in format_last_verdict_for_discord()


def test_verdict_mentions_embodied_bet_in_log_replay_and_discord(campaign):
    campaign.gm.run_command("rules.set", embodied_bets="on", ties="escalate")
    driver = campaign.resolution
    bet_uid = driver.balance.entries[0].bets[0].uid
    driver.run_command(campaign.gm, "bet.embody", bet=bet_uid, embodied="on")
    driver.throw_and_reveal(2, 1, 4)

    sentence = "An Embodied Bet adds one Success to “Across”."
    assert f"{sentence} 2 against 1." in get_log_text(campaign)
    assert sentence in select_replay_texts(campaign, driver, ".final")[0]
    assert sentence in format_last_verdict_for_discord()
