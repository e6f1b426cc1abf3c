from datetime import UTC, datetime

from playwright.sync_api import expect

from tests.browser.locators import get_button

NEXT_YEAR = datetime.now(UTC).year + 1


def choose_menu_item(page, label):
    page.get_by_label("Menu", exact=True).click()
    get_button(page.locator(".account"), label).click()


def test_next_session_is_set_and_read_in_each_time_zone(campaign, open_page):
    table_url = campaign.build_url("table")
    gm = open_page(campaign.gm, table_url, timezone_id="America/New_York")
    player = open_page(campaign.french, table_url, timezone_id="Europe/Paris")

    choose_menu_item(gm, "Next session")
    gm.get_by_label("Date and time").fill(f"{NEXT_YEAR}-07-09T20:30")
    get_button(gm, "Set the date").click()
    expect(player.locator("#next-session time")).to_contain_text("10 juil., 2:30")
    gm.locator("#next-session time").click()
    get_button(player, "Non", exact=True).click()

    expect(gm.locator("dt:text-is('No') + dd")).to_have_text("François")
    expect(gm.locator(".session-date")).to_contain_text("8:30 PM EDT")
    with gm.expect_download() as download:
        gm.get_by_role("link", name="Add to my calendar").click()
    assert f"DTSTART:{NEXT_YEAR}0710T003000Z" in download.value.path().read_text()
    get_button(gm, "Change the date").click()
    expect(gm.get_by_label("Date and time")).to_have_value(f"{NEXT_YEAR}-07-09T20:30")


def test_gm_nudges_player_who_then_goes_away(campaign, open_page):
    campaign.resolution.run_command(campaign.french, "resolution.ready", ready="on")
    gm = open_page(campaign.gm, campaign.build_url("table"))
    player = open_page(campaign.english, campaign.build_url("table"))

    get_button(gm, "Nudge…").click()
    get_button(gm, "Nudge", exact=True).click()
    expect(player.locator(".entry").last).to_contain_text("Greta is waiting for Edith.")
    choose_menu_item(player, "Mark me as away")
    expect(gm.locator("#readiness")).to_contain_text("Everyone is ready.")

    get_button(player, "I am back").click()
    expect(gm.locator("#readiness")).to_contain_text("Still to hear from: Edith.")
