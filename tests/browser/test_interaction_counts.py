"""The number of clicks and fields that common tasks need, counted in the browser."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.locators import (
    get_bets,
    get_button,
    get_contribution_card,
    start_resolution,
    tap_truth,
)

START_COUNTING_SCRIPT = """() => {
  window.cost = { clicks: 0, fields: new Set() };
  addEventListener("pointerdown", () => cost.clicks++, true);
  addEventListener("input", (event) => cost.fields.add(event.target), true);
}"""
READ_COUNTS_SCRIPT = "({ fields: cost.fields.size, clicks: cost.clicks })"
STORE_COUNTS_SCRIPT = f"""addEventListener('pagehide', () =>
sessionStorage.cost = JSON.stringify({READ_COUNTS_SCRIPT}))"""


@pytest.fixture
def open_counted_table(campaign, open_page):
    def open_table(seat_client):
        page = open_page(seat_client, campaign.build_url("table"))
        page.evaluate(START_COUNTING_SCRIPT)
        return page

    return open_table


def get_interaction_counts(page):
    return page.evaluate(READ_COUNTS_SCRIPT)


def test_joining_takes_one_field_and_one_click(campaign, open_page):
    invitation = campaign.gm.run_command("invite.create").dialog.url
    guest = open_page(None, urlsplit(invitation).path)
    guest.evaluate(START_COUNTING_SCRIPT)
    guest.evaluate(STORE_COUNTS_SCRIPT)

    guest.get_by_label("Your name").fill("Ada")
    get_button(guest, "Join the table").click()

    expect(guest.locator("#table-log")).to_contain_text("Ada joined")
    assert guest.evaluate("JSON.parse(sessionStorage.cost)") == {"fields": 1, "clicks": 1}


def test_betting_truth_takes_one_click_and_applies_worldview(campaign, open_counted_table):
    campaign.add_truth(campaign.ysolde_uid, "Oath to the ferrymen")
    campaign.gm.run_command("resolution.start", scene=campaign.scene_uid)
    edith = open_counted_table(campaign.english)

    tap_truth(edith, "Oath")

    expect(get_contribution_card(edith, "Ysolde")).to_contain_text("Theism")
    assert get_interaction_counts(edith) == {"fields": 0, "clicks": 1}


def test_betting_new_wording_takes_one_field_and_no_click(campaign, open_counted_table):
    assert campaign.resolution
    edith = open_counted_table(campaign.english)

    edith.get_by_label("A new Bet").press_sequentially("A lucky coin\n")

    expect(get_bets(edith, side=0).last).to_have_text("A lucky coin")
    assert get_interaction_counts(edith) == {"fields": 1, "clicks": 0}


def test_full_resolution_takes_two_fields_and_four_clicks_excluding_bets(
    campaign, server, open_counted_table
):
    assert campaign.ysolde_uid
    gm = open_counted_table(campaign.gm)
    server.preset_dice(2, 1)

    start_resolution(gm, "We cross", "We are caught")
    resolution = gm.locator("[data-betting]").get_attribute("data-betting")
    for side in (0, 1):
        campaign.english.run_command(
            "bet.add", resolution=resolution, side=side, wording=f"Truth {side}"
        )
    for name in ("Roll 1 against 1", "Reveal all", "Settle"):
        get_button(gm, name).click()

    expect(gm.locator("[data-result]")).to_be_visible()
    assert get_interaction_counts(gm) == {"fields": 2, "clicks": 4}


def test_consequence_takes_one_field_and_two_clicks(campaign, open_counted_table):
    campaign.resolution.throw_and_reveal(2, 4, 1)
    edith = open_counted_table(campaign.english)

    get_button(edith, "Write on Ysolde").click()
    edith.get_by_label("The new truth").fill("Trusted by the guides")
    get_button(edith, "Write it").click()

    expect(edith.locator("#table-sheet")).to_contain_text("Trusted by the guides")
    assert get_interaction_counts(edith) == {"fields": 1, "clicks": 2}


def test_first_hybrid_resolution_with_influences_and_consequence_takes_eleven_clicks(
    campaign, server, open_counted_table
):
    """The budget is 12 clicks, excluding Bets."""
    campaign.set_rules(influences=True)
    assert campaign.orrin_uid
    assert campaign.ysolde_uid
    assert campaign.scene_uid
    gm = open_counted_table(campaign.gm)
    server.preset_dice(2, 4, 3)

    start_resolution(gm, "We cross", "We are caught")
    get_button(gm.locator("#side-1"), "Obstacle or character").click()
    gm.get_by_role("dialog").get_by_label("Name").fill("The Lunar priest")
    for label in ("Logic", "Full Moon", "Yes"):
        gm.get_by_role("dialog").get_by_label(label, exact=True).check()
    get_button(gm, "Add the obstacle").click()
    expect(get_contribution_card(gm, "The Lunar priest")).to_contain_text("Full Moon")
    resolution = gm.locator("[data-betting]").get_attribute("data-betting")
    for seat_client, side in ((campaign.english, 0), (campaign.french, 0), (campaign.gm, 1)):
        seat_client.run_command("bet.add", resolution=resolution, side=side, wording="A truth")
    for name in ("Roll 2 against 1", "Reveal all", "Write on Ysolde"):
        get_button(gm, name).click()
    gm.get_by_label("The new truth").fill("Marked by the moon")
    get_button(gm, "Propose it").click()
    expect(gm.locator(".board .consequences")).to_contain_text("Marked by the moon")
    get_button(gm, "Settle").click()

    expect(gm.locator(".board")).to_have_count(0)
    assert get_interaction_counts(gm)["clicks"] == 11
