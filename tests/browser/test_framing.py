"""Framing a resolution on the board, and the warning before a one-sided roll."""

from playwright.sync_api import expect

from tests.browser.locators import get_bets, get_button, type_bet
from tests.support.resolution_driver import ResolutionDriver


def test_new_resolution_is_framed_in_tab_order_and_saved_by_field(campaign, open_page):
    assert campaign.scene_uid
    gm, player = (
        open_page(seat_client, campaign.build_url("table"))
        for seat_client in (campaign.gm, campaign.english)
    )

    get_button(gm, "New resolution").click()
    expect(gm.get_by_label("Intentions")).to_be_focused()
    for text in ("Get across", "The letter", "Do we cross?", "Seq", "No bridge"):
        gm.keyboard.type(text)
        gm.keyboard.press("Tab")
    gm.get_by_label("Chaos is a risk").check()
    gm.get_by_label("One outcome").press_sequentially("Over\nCaught\n")

    expect(player.locator("#side-1 h2")).to_have_text("Caught")
    expect(player.locator(".board h1")).to_have_text("Do we cross?")
    expected_texts = ["Get across", "The letter", "Sequence", "No bridge"]
    expect(player.locator(".board .framing dd")).to_have_text(expected_texts)
    expect(gm.locator("#bet-wording")).to_be_focused()
    gm.reload()
    expect(gm.get_by_label("Chaos is a risk")).to_be_checked()


def test_frame_field_survives_updates_and_reports_conflict(campaign, open_page):
    driver = campaign.resolution
    gm = open_page(campaign.gm, campaign.build_url("table"))
    stakes = gm.locator("#frame-stakes")
    stakes.fill("The letter")
    stakes.press("Home")

    driver.run_command(campaign.gm, "resolution.frame", stakes="A horse", focus="Who is first?")
    expect(gm.locator("#frame-focus")).to_have_value("Who is first?")
    gm.keyboard.type("Only ")
    expect(stakes).to_have_value("Only The letter")
    gm.keyboard.press("Tab")

    expect(gm.locator("dialog[data-conflict]")).to_contain_text("A horse")
    assert driver.data.frame.stakes == "A horse"


def test_frame_draft_is_saved_after_reload(campaign, open_page):
    assert campaign.resolution
    gm, player = (
        open_page(seat_client, campaign.build_url("table"))
        for seat_client in (campaign.gm, campaign.english)
    )
    gm.locator("#frame-stakes").fill("The letter")

    gm.reload()

    expect(player.locator(".board .framing")).to_contain_text("The letter")


def test_frame_details_collapse_on_phone_after_first_bet(campaign, open_page):
    assert campaign.scene_uid
    gm = open_page(campaign.gm, campaign.build_url("table"), phone=True)
    intentions = gm.locator("#frame-intentions")

    get_button(gm, "New resolution").tap()
    expect(intentions).to_be_focused()
    type_bet(gm, "Fog")
    expect(get_bets(gm)).to_have_count(1)
    expect(intentions).to_be_hidden()

    get_button(gm, "Intentions and stakes").tap()
    expect(intentions).to_be_visible()


def test_roll_asks_first_if_one_side_has_no_dice(campaign, open_page):
    driver = ResolutionDriver(campaign, right_outcome="They catch us")
    driver.add_bets(campaign.gm, "Fog")
    gm = open_page(campaign.gm, campaign.build_url("table"))
    messages = []

    gm.once("dialog", lambda dialog: (messages.append(dialog.message), dialog.dismiss()))
    get_button(gm, "Roll 1 against 0").click()
    type_bet(gm, "Fresh horses", side=1)
    get_button(gm, "Roll 1 against 1").click()

    expect(get_button(gm, "Reveal all")).to_be_visible()
    assert messages == ["No die weighs for “They catch us”. Roll anyway?"]
