"""The bar, the notices and the keyboard focus around the table."""

from playwright.sync_api import expect

from tests.browser.locators import get_button

MAX_NOTICE_HEIGHT_PIXELS = 90


def test_toast_stays_below_notice_that_arrives_later(campaign, open_page):
    campaign.resolution.throw_and_reveal(2, 4, 1)
    gm = open_page(campaign.gm, campaign.build_url("table"), phone=True, reduced_motion="reduce")
    get_button(gm, "Settle", exact=True).tap()
    gm.locator(".toast").hover()

    campaign.spectator.run_command("safety.pause")

    notice_box = gm.locator(".notice.paused").bounding_box()
    assert gm.locator(".toast").bounding_box()["y"] >= notice_box["y"] + notice_box["height"]


def test_sheet_edit_notice_is_compact_on_french_phone(campaign, open_page):
    campaign.add_truth(campaign.orrin_uid, "Rope-burned hands")

    page = open_page(campaign.french, campaign.build_url("table"), phone=True)

    assert page.locator("#notices .notice").bounding_box()["height"] <= MAX_NOTICE_HEIGHT_PIXELS


def test_bar_shows_whole_campaign_name_to_french_gm(campaign, open_page):
    campaign.gm.set_language("fr")
    gm = open_page(campaign.gm, campaign.build_url("table"))

    for width in (360, 1030, 1220, 1366):
        gm.set_viewport_size({"width": width, "height": 768})
        name = gm.locator(".campaign-name span")
        assert name.evaluate("(span) => span.scrollWidth <= span.clientWidth"), width


def test_focus_moves_from_roll_to_reveal_and_from_settle_to_story(campaign, server, open_page):
    assert campaign.resolution
    server.preset_dice(2, 4, 1)
    gm = open_page(campaign.gm, campaign.build_url("table"))

    get_button(gm, "Roll 2 against 1").press("Enter")
    expect(get_button(gm, "Reveal Ysolde")).to_be_focused()
    gm.keyboard.press("Alt+a")
    get_button(gm, "Settle", exact=True).press("Enter")

    expect(gm.locator("#log-scroll")).to_be_focused()
