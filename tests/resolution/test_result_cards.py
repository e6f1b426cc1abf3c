"""The card that replaces a settled resolution's entries in the story."""

import pytest

from campaigns.log.loaders import WINDOW_SIZE
from tests.invariants.simulated_pages import SimulatedPage
from tests.performance.test_command_cost import measure_command_cost
from tests.support.resolution_driver import ResolutionDriver
from tests.support.scenes import create_private_scene
from tooling.harness.dom_patching import parse_html


def decide_resolution(campaign, **fields):
    assert campaign.ysolde_uid
    frame = {"left_outcome": "The gate opens", "right_outcome": "It stays shut"}
    driver = ResolutionDriver(campaign, focus="Do we get in?", **frame | fields)
    driver.add_bets(campaign.english, "Knows the password", "A bribe")
    driver.add_bets(campaign.gm, "A wary guard", side=1)
    return driver.throw_and_reveal(2, 4, 3)


def settle_resolution(campaign, **fields):
    driver = decide_resolution(campaign, **fields)
    driver.run_command(campaign.gm, "resolution.settle")
    return driver


def get_table(seat_client, **params):
    return parse_html(SimulatedPage(seat_client, "table", params).initial_html)


def get_text(element):
    return " ".join(element.get_text().split())


def get_card_text(seat_client, **params):
    card = get_table(seat_client, **params).select_one("[data-result]")
    return card and get_text(card)


def test_card_replaces_events_and_precedes_narration(campaign):
    driver = decide_resolution(campaign)
    driver.run_command(campaign.gm, "resolution.narrate", text="The hinges scream.")
    driver.run_command(campaign.gm, "consequence.write", place="world", wording="An open gate")
    driver.run_command(campaign.gm, "resolution.settle")

    entries = get_table(campaign.english).select("#entries > :not([hidden])")

    *earlier_texts, card_text, narration_text = map(get_text, entries)
    assert "Do we get in? The gate opens 2 4 2–0 3 The world gains An open gate." in card_text
    assert "3 Bets, readings and replay" in card_text
    assert "The hinges scream." in narration_text
    assert "Knows the password" not in " ".join([*earlier_texts, card_text])


def test_card_unfolds_when_resolution_is_reopened(campaign):
    driver = settle_resolution(campaign)
    page = SimulatedPage(campaign.english, "table", {"past": driver.uid})

    driver.run_command(campaign.gm, "resolution.reopen")
    page.refresh_page()

    table = parse_html(page.get_patched_html())
    assert not table.select("[data-result]")
    assert "Knows the password" in get_text(table.select_one("#entries"))
    assert table.select_one(f"#r-{driver.uid}")


def test_past_parameter_expands_card_and_keeps_new_resolution_on_board(campaign):
    driver = settle_resolution(campaign)
    next_driver = ResolutionDriver(campaign)

    table = get_table(campaign.english, past=driver.uid)

    assert "Knows the password" in get_text(table.select_one(".result-details"))
    assert table.select_one(f"#r-{next_driver.uid}")


def test_past_parameter_shows_card_first_when_resolution_is_older_than_window(campaign):
    driver = settle_resolution(campaign)
    for _index in range(WINDOW_SIZE // 2 + 1):
        dropped = ResolutionDriver(campaign)
        dropped.run_command(campaign.gm, "resolution.drop")

    assert get_card_text(campaign.gm) is None
    first_entry = get_table(campaign.gm, past=driver.uid).select_one("#entries > li")
    assert "Reopen it" in get_text(first_entry)


def test_past_parameter_redirects_to_board_when_resolution_is_open(campaign):
    driver = decide_resolution(campaign)
    ResolutionDriver(campaign)

    response = campaign.english.client.get(
        campaign.build_url("table", past=driver.uid), follow=True
    )

    assert f'id="r-{driver.uid}"' in response.text


def test_card_is_absent_for_seat_outside_limited_scene(campaign):
    driver = settle_resolution(campaign, scene=create_private_scene(campaign, campaign.english))

    assert "Do we get in?" in get_card_text(campaign.english)
    assert get_card_text(campaign.french, past=driver.uid) is None


def test_card_omits_secret_consequence_for_player(campaign):
    driver = settle_resolution(campaign)
    truth_uid = campaign.gm.run_command(
        "scene_truth.add", scene=campaign.scene_uid, wording="The guard was paid", hidden="on"
    ).uid
    driver.run_command(
        campaign.gm, "consequence.write", place="scene", change="remove", truth=truth_uid
    )

    assert "The guard was paid" in get_card_text(campaign.gm)
    assert "The guard was paid" not in get_card_text(campaign.english, past=driver.uid)


@pytest.mark.parametrize(
    ("command", "is_listed"), [("consequence.accept", True), ("consequence.decline", False)]
)
def test_card_follows_answer_to_proposal(campaign, command, is_listed):
    driver = settle_resolution(campaign)
    fields = {"place": "sheet", "character": campaign.ysolde_uid, "wording": "Soaked"}
    uid = driver.run_command(campaign.gm, "consequence.write", **fields).uid
    button_selector = f'[data-result] [data-do="{command}?consequence={uid}"]'
    assert get_table(campaign.english, past=driver.uid).select(button_selector)
    assert not get_table(campaign.french, past=driver.uid).select(button_selector)

    campaign.english.run_command(command, consequence=uid)

    card_text = get_card_text(campaign.english)
    assert ("Soaked" in card_text) is is_listed
    assert "proposed" not in card_text


def test_bet_stays_within_budget_while_cards_leave_window(campaign):
    for _index in range(3):
        settle_resolution(campaign)
    driver = ResolutionDriver(campaign)
    driver.add_bets(campaign.english, *(f"Truth {number}" for number in range(4)))
    driver.add_bets(campaign.gm, *(f"Danger {number}" for number in range(4)), side=1)
    initial_card_count = len(get_table(campaign.gm).select("[data-result]"))

    for number in range(34):
        query_count, frame_bytes = measure_command_cost(
            campaign, lambda number=number: driver.add_bets(campaign.english, f"Bet {number}")
        )
        assert query_count <= 9
        assert frame_bytes <= 2000

    assert len(get_table(campaign.gm).select("[data-result]")) < initial_card_count
