import re

import pytest

from campaigns.commands import CommandRejectedError
from campaigns.models import Event
from campaigns.transactions import lock_campaign
from resolution.loaders.rolls import list_rolls
from resolution.models import Roll
from rulesets import engine
from tests.invariants.crawler import crawl_campaign
from tests.support.resolution_driver import ResolutionDriver


def test_side_total_sums_contributions_with_different_prisms(campaign):
    driver = ResolutionDriver(campaign)
    driver.add_character(campaign.ysolde_uid, 2), driver.add_character(campaign.orrin_uid, 3)

    assert driver.throw_and_reveal(2, 3, 4, 5, 5).roll.public_view.verdict.totals == (3, 0)


@pytest.mark.parametrize("client_name", ["english", "gm"])
def test_unrevealed_win_and_tie_render_identically(campaign, client_name):
    roll = campaign.resolution.throw_dice(2, 4, 1).roll
    pages_before = crawl_campaign(campaign, getattr(campaign, client_name))

    tied_state = engine.start_roll(roll.state.balance, engine.ScriptedDice([6, 1, 3, 2])).roll
    with lock_campaign(campaign.uid) as context:
        context.update_row(Roll, roll.uid, state=engine.serialize_roll(tied_state))

    assert crawl_campaign(campaign, getattr(campaign, client_name)) == pages_before
    assert campaign.resolution.reveal_roll().roll.public_view.verdict.totals == (1, 1)


def test_throw_rejects_stale_token_and_add_bet_rejects_thrown_roll(campaign):
    stale_fields = campaign.resolution.build_throw_fields()
    campaign.resolution.add_bets(campaign.french, "Goat spirit")
    with pytest.raises(CommandRejectedError, match="just changed"):
        campaign.gm.run_command("roll.throw", **stale_fields)

    campaign.resolution.throw_dice(1, 1, 1, 1)
    with pytest.raises(CommandRejectedError, match="déjà lancés"):
        campaign.resolution.add_bets(campaign.french, "Too late")


def test_repeated_throw_creates_one_roll_even_after_void(campaign):
    throw_fields = campaign.resolution.build_throw_fields()
    campaign.gm.run_command("roll.throw", **throw_fields)
    with pytest.raises(CommandRejectedError, match="already thrown"):
        campaign.gm.run_command("roll.throw", **throw_fields)

    campaign.gm.run_command("roll.void", **campaign.resolution.build_roll_fields())
    with pytest.raises(CommandRejectedError, match="balance has just changed"):
        campaign.gm.run_command("roll.throw", **throw_fields)
    assert Roll.objects.count() == 1


def test_log_shows_dice_of_voided_roll(campaign):
    campaign.gm.run_command(
        "roll.void", **campaign.resolution.throw_dice(2, 5, 3).build_roll_fields()
    )

    entry = re.search(
        r"voids the roll.*?</li>", campaign.english.get_html(campaign.build_url("table")), re.S
    )[0]
    assert re.findall(r">(\d)<", entry) == ["2", "5", "3"]


def test_escalate_keeps_bets_and_adds_determination(campaign):
    driver = campaign.resolution.throw_and_reveal(2, 1, 4)
    campaign.gm.run_command(
        "roll.escalate", **driver.build_roll_fields(left="on", left_wording="Not today")
    )

    assert driver.get_bets_by_side()[0]["Ysolde"] == ["Knows every pass", "Good boots", "Not today"]
    assert driver.throw_and_reveal(2, 2, 2, 1).roll.public_view.verdict.winner == 0
    all_rolls = list_rolls(campaign.gm.build_context().snapshot, driver.data.pk)
    assert [(roll.round, roll.public_view.verdict.totals) for roll in all_rolls] == [
        (1, (1, 1)),
        (2, (3, 0)),
    ]


@pytest.mark.parametrize(("ties", "winner"), [("status_quo", None), ("left", 0), ("right", 1)])
def test_escalate_is_rejected_under_other_tie_rules(campaign, ties, winner):
    campaign.set_rules(ties=ties)
    driver = campaign.resolution.throw_and_reveal(2, 1, 4)

    assert driver.roll.public_view.verdict.winner == winner
    with pytest.raises(CommandRejectedError, match="Status quo"):
        campaign.gm.run_command("roll.escalate", **driver.build_roll_fields(left="on"))


def test_set_form_requires_dominance_for_amplified_form_per_side(campaign):
    simple_victory = campaign.resolution.throw_and_reveal(2, 1, 1)
    with pytest.raises(CommandRejectedError, match="does not allow"):
        simple_victory.run_command(campaign.gm, "resolution.set_form", left_form="yes_and")

    campaign.gm.run_command("roll.void", **simple_victory.build_roll_fields())
    dominated_victory = campaign.resolution.throw_and_reveal(2, 4, 1)
    dominated_victory.run_command(campaign.gm, "resolution.set_form", right_form="no_and")
    dominated_victory.run_command(campaign.gm, "resolution.settle")
    assert dominated_victory.data.forms == ("yes", "no_and")


def test_typed_dice_prompt_for_rerolls_without_revealing(campaign):
    driver = ResolutionDriver(campaign)
    key = driver.add_character(campaign.ysolde_uid, 3, source="typed")
    driver.throw_dice()

    with pytest.raises(CommandRejectedError, match="3"):
        campaign.english.run_command(
            "roll.type", **driver.build_answer_fields(campaign.english, key, faces="6 4")
        )
    campaign.english.run_command(
        "roll.type", **driver.build_answer_fields(campaign.english, key, faces="6·5·4")
    )
    assert not driver.roll.get_view(campaign.gm.build_context().viewer).prompts
    campaign.english.run_command(
        "roll.type", **driver.build_answer_fields(campaign.english, key, faces="2")
    )

    contribution = driver.reveal_roll().roll.public_view.get_contribution(key)
    assert (contribution.successes, contribution.typed) == (3, True)


def test_typed_dice_are_rejected_when_real_dice_are_disabled(campaign):
    campaign.set_rules(real_dice=False)
    with pytest.raises(CommandRejectedError, match="typed dice"):
        ResolutionDriver(campaign).add_character(campaign.ysolde_uid, 1, source="typed")


def test_gm_choice_for_player_is_attributed_in_log(campaign):
    driver = ResolutionDriver(campaign)
    key = driver.add_character(campaign.ysolde_uid, 2, prism="draconic")
    driver.throw_and_reveal(4, 4)
    answer = driver.build_answer_fields(campaign.gm, key, pattern="stasis:4")

    with pytest.raises(CommandRejectedError, match="jouer ce personnage"):
        campaign.french.run_command("roll.pattern", **answer)
    campaign.gm.run_command("roll.pattern", **answer)

    assert "Chosen by Greta, for their player" in campaign.english.get_html(
        campaign.build_url("table")
    )


def test_throw_reveals_dice_when_reveal_at_once_is_enabled(campaign):
    campaign.set_rules(reveal_at_once=True)

    assert campaign.resolution.throw_dice(2, 4, 1).roll.public_view.verdict.totals == (2, 0)


def test_quick_roll_rejects_zero_dice(campaign):
    with pytest.raises(CommandRejectedError, match="no die to roll"):
        campaign.gm.run_command("roll.quick", left=0, right=0)
    assert not Roll.objects.exists()


@pytest.mark.parametrize(("client_name", "expected_count"), [("english", 0), ("gm", 1)])
def test_automatic_play_is_not_attributed_in_log(campaign, client_name, expected_count):
    driver, seat_client = ResolutionDriver(campaign), getattr(campaign, client_name)
    key = driver.add_character(campaign.ysolde_uid, 2, prism="mysticism", mode="heroic")
    driver.add_character(campaign.orrin_uid, 3, side=1, prism="draconic", mode="weakened")
    driver.throw_and_reveal(1, 2, 4, 4, 8)

    target_die_id = driver.roll.public_view.contributions[1].dice[2].id
    seat_client.run_command(
        "roll.play", **driver.build_answer_fields(seat_client, key, target=target_die_id)
    )

    table_html = campaign.english.get_html(campaign.build_url("table"))
    assert "played as Wyrm" in table_html
    assert len(re.findall(r"Chosen by \w+, for their player", table_html)) == expected_count


@pytest.mark.parametrize(("client_name", "expects_attribution"), [("english", False), ("gm", True)])
def test_log_attributes_dice_typed_by_gm_for_player(campaign, client_name, expects_attribution):
    driver, seat_client = ResolutionDriver(campaign), getattr(campaign, client_name)
    key = driver.add_character(campaign.ysolde_uid, 1, source="typed")
    seat_client.run_command(
        "roll.type", **driver.throw_dice().build_answer_fields(seat_client, key, faces="2")
    )
    driver.reveal_roll()

    assert (
        "by the GM, for their player" in campaign.english.get_html(campaign.build_url("table"))
    ) == expects_attribution


def test_odds_dialog_shows_no_odds_for_stated_successes(campaign):
    campaign.resolution.add_obstacle(2, source="stated")

    assert "has no odds" in campaign.gm.get_html(
        campaign.build_url("dialog", "odds", resolution=campaign.resolution.uid)
    )


def test_circle_of_spirits_borrows_dice_only_after_full_reveal(campaign):
    driver = ResolutionDriver(campaign)
    key = driver.add_character(campaign.orrin_uid, 2, mode="heroic")
    driver.add_obstacle(1)
    assert (
        driver.throw_dice(3, 2, 3).reveal_roll(key).roll.public_view.get_contribution(key).successes
        == 1
    )

    assert driver.reveal_roll().roll.public_view.verdict.totals == (2, 0)
    assert (
        campaign.english.get_html(campaign.build_url("table")).count("Read again: 2 Successes.")
        == 1
    )


def test_read_event_stores_faces_before_forced_effect(campaign):
    driver = ResolutionDriver(campaign)
    driver.add_character(campaign.ysolde_uid, 1, prism="mysticism", mode="heroic", scale=2)
    driver.add_obstacle(1)
    assert driver.throw_and_reveal(1, 6).roll.public_view.verdict.totals == (1, 0)

    read_events = Event.objects.filter(resolution=driver.uid, kind="roll.read").order_by("pk")
    assert [event.params["faces"] for event in read_events] == [[[1, False]], [[6, True]]]
