from playwright.sync_api import expect

from tests.browser.locators import get_button
from tests.commands.journal import create_page


def test_pasted_table_rolls_from_composer_and_journal_and_becomes_truth(campaign, open_page):
    table_url = campaign.build_url("table", scene=campaign.scene_uid)
    page = open_page(campaign.gm, campaign.build_url("random_tables"))
    get_button(page, "New random table").click()
    page.get_by_label("Name", exact=True).fill("Weather")
    page.get_by_label("Entries").fill("1-6 Sleet")
    get_button(page, "Save").click()
    expect(page.locator(".random-entries dd")).to_have_text("Sleet")

    page = open_page(campaign.gm, table_url)
    composer = page.locator("#composer-text")
    composer.press_sequentially("/roll we")
    page.get_by_role("option", name="Weather").click()
    composer.press("Enter")
    expect(page.locator(".entry .oracle-result")).to_have_text("Sleet")

    page_uid = create_page(campaign.gm, text="Outside: `/roll Weather`")
    journal_page = open_page(campaign.gm, campaign.build_url("journal_page", page_uid))
    get_button(journal_page, "Roll Weather").click()
    get_button(journal_page, "Make it a truth").click()
    expect(page.locator("#scene-body").get_by_text("Sleet")).to_be_visible()
