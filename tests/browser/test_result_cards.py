"""A settled resolution's card, and following on from it."""

import pytest
from playwright.sync_api import expect

from campaigns.log.loaders import WINDOW_SIZE
from tests.browser.locators import get_bets, get_button
from tests.browser.test_accessibility import AccessibilityChecker
from tests.support.resolution_driver import ResolutionDriver


def settle_resolution(campaign, faces=(2, 4, 3)):
    driver = campaign.resolution.throw_and_reveal(*faces)
    driver.run_command(campaign.gm, "resolution.narrate", text="The torches turn back.")
    fields = {"place": "sheet", "character": campaign.ysolde_uid}
    driver.run_command(campaign.english, "consequence.write", wording="Injured leg", **fields)
    driver.run_command(campaign.gm, "consequence.write", wording="Soaked", **fields)
    driver.run_command(campaign.gm, "resolution.settle")
    return driver


def test_card_expands_by_keyboard_and_stays_open_when_resolution_starts(campaign, open_page):
    settle_resolution(campaign)
    page = open_page(campaign.english, campaign.build_url("table"))
    toggle = get_button(page, "3 Bets, readings and replay")
    details = page.locator(".result-details")
    expect(details).to_be_empty()

    toggle.press("Enter")
    details.get_by_text("Replay it").press("Enter")
    ResolutionDriver(campaign, focus="Does the keeper wake?")

    expect(page.locator(".board")).to_be_visible()
    expect(details.get_by_text("Good boots")).to_be_visible()
    expect(details.get_by_role("link", name="Open it in the chronicle")).to_be_visible()
    toggle.press("Enter")
    expect(details).to_be_empty()
    expect(toggle).to_be_focused()


@pytest.mark.parametrize("faces", [(2, 4, 3), (1, 3, 2), (1, 3, 5)], ids=["left", "right", "tie"])
def test_expanded_card_passes_axe_in_both_themes(campaign, open_page, faces):
    driver = settle_resolution(campaign, faces)
    page = open_page(campaign.gm, reduced_motion="reduce")
    checker = AccessibilityChecker(page)
    page.goto(campaign.build_url("table", past=driver.uid))
    page.get_by_text("Replay it").click()

    assert checker.list_violations(is_dialog=False) == []


def test_follow_on_offers_earlier_bets_in_one_click_each(campaign, open_page):
    settle_resolution(campaign)
    gm = open_page(campaign.gm, campaign.build_url("table"))
    player = open_page(campaign.english, campaign.build_url("table"), phone=True)

    get_button(gm, "Follow on").click()
    get_button(player, "Bet all of mine again").tap()
    get_button(gm.locator("#earlier-bets"), "Driving rain").click()

    expect(get_bets(gm, side=0)).to_have_count(2)
    expect(get_bets(gm, side=1)).to_have_count(1)
    expect(gm.locator("#earlier-bets")).to_have_count(0)


def test_story_loads_older_posts_when_folded_entries_fill_the_window(campaign, open_page):
    campaign.gm.run_command("post.write", text="The last cairn is an hour behind.")
    for _index in range(WINDOW_SIZE // 2):
        bet_uid = campaign.resolution.add_bets(campaign.gm, "Loose scree", side=1)
        campaign.resolution.run_command(campaign.gm, "bet.withdraw", bet=bet_uid)
    settle_resolution(campaign)

    page = open_page(campaign.english, campaign.build_url("table"))

    expect(page.get_by_text("The last cairn is an hour behind.")).to_be_in_viewport()
