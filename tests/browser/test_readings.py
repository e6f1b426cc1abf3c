"""Definitions in a popover, the reading dialogs, and the safety tools outside the table."""

import pytest
from playwright.sync_api import expect

from tests.support.resolution_driver import ResolutionDriver


def assert_fits_viewport(page, locator):
    box = locator.bounding_box()
    assert 0 <= box["x"] <= page.viewport_size["width"] - box["width"]
    assert 0 <= box["y"] <= page.viewport_size["height"] - box["height"]


def test_definition_opens_by_keyboard_and_survives_live_update(campaign, open_page):
    driver = campaign.resolution
    page = open_page(campaign.english, campaign.build_url("table"))
    term = page.locator("#sides").get_by_role("link", name="Theism")
    definition = page.get_by_role("dialog", name="Theism")

    term.press("Enter")
    expect(definition).to_contain_text("each 6 rerolls an odd die")
    driver.add_bets(campaign.gm, "Thin ice", side=1)
    expect(page.locator("#sides")).to_contain_text("Thin ice")
    expect(definition).to_be_focused()

    page.keyboard.press("Escape")
    expect(definition).to_be_hidden()
    expect(term).to_be_focused()
    assert len(page.context.pages) == 1


def test_stage_help_defines_current_terms(campaign, open_page):
    campaign.gm.run_command("rules.preset", game="glorantha")
    assert campaign.resolution
    page = open_page(campaign.french, campaign.build_url("table"))

    page.get_by_role("link", name="Le déroulement d’une résolution").click()

    expect(page.locator("#definition")).to_contain_text("Focus")
    expect(page.locator("#definition")).to_contain_text("Stase")


@pytest.mark.parametrize("phone", [False, True])
def test_obstacle_dialog_sets_reading_and_shows_definitions(campaign, open_page, phone):
    driver = ResolutionDriver(campaign)
    page = open_page(campaign.gm, campaign.build_url("table") + "#balance", phone=phone)
    page.locator("#side-1").get_by_role("button", name="Obstacle or character").click()
    dialog = page.locator("#dialog")
    dialog.get_by_label("Name").fill("The storm")

    dialog.get_by_role("link", name="Moon").click()
    expect(page.locator("#definition")).to_contain_text("Lunar theists")
    assert_fits_viewport(page, page.locator("#definition"))
    page.keyboard.press("Escape")
    dialog.get_by_label("Theism").check()
    dialog.get_by_label("Full Moon").check()
    dialog.get_by_role("button", name="Add the obstacle").click()

    expect(dialog).to_be_hidden()
    [reading] = driver.balance.readings.values()
    assert (reading.prism, reading.moon) == ("theism", "full")


def test_pause_shows_in_tab_title_and_on_home_page(campaign, open_page):
    table = open_page(campaign.english, campaign.build_url("table"))
    table_title = table.title()

    campaign.spectator.run_command("safety.pause")
    home = open_page(campaign.english, "/")

    expect(table).to_have_title(f"⏸ Paused · {table_title}")
    expect(home).to_have_title("⏸ Paused · My campaigns · Regard")
    expect(home.locator("#waiting")).to_contain_text("Someone has paused the table.")

    campaign.gm.run_command("safety.resume")
    expect(table).to_have_title(table_title)


def test_lines_and_veils_update_without_disturbing_typing(campaign, open_page):
    page = open_page(campaign.english, campaign.build_url("table"))
    page.locator("summary", has_text="Safety").click()
    page.get_by_role("button", name="Lines and veils").click()
    page.get_by_label("A new veil").click()
    page.keyboard.type("Drowning\nFi")
    expect(page.locator("#limits")).to_contain_text("Drowning")

    campaign.french.run_command("safety.add", limit="veils", topic="Rats")
    expect(page.locator("#limits")).to_contain_text("Rats")
    page.keyboard.type("re")

    expect(page.get_by_label("A new veil")).to_have_value("Fire")
    expect(page.locator("#safety[data-local-changed]")).to_have_count(0)


def test_view_as_menu_fits_phone(campaign, open_page):
    page = open_page(campaign.gm, campaign.build_url("scene", campaign.scene_uid), phone=True)

    page.locator("summary", has_text="View as").tap()

    assert_fits_viewport(page, page.locator(".view-as > div"))


def test_credit_line_is_in_table_menu_and_in_other_footers(campaign, open_page):
    page = open_page(campaign.english, campaign.build_url("table"))
    expect(page.get_by_text("AleaScript")).to_be_hidden()
    page.get_by_label("Menu", exact=True).click()
    expect(page.get_by_text("AleaScript")).to_be_visible()

    page.goto(campaign.build_url("characters"))

    expect(page.get_by_role("contentinfo")).to_contain_text("AleaScript")
