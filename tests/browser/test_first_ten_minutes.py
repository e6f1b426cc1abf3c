"""New users reach a first result with the starter scenario, and a GM shares a pack."""

import pytest
from playwright.sync_api import expect

from accounts.actions import create_owner_link
from accounts.models import User
from tests.browser.locators import get_bets, get_button, tap_truth
from tests.browser.seat_page import SeatPage
from tests.support.packs import PACK_HEADER, STARTER_KEY

MAX_CLICK_COUNT = 39


def type_in_field(page, label, text):
    """Click the field first, as someone does who ignores the focus, so that it is counted."""
    page.get_by_label(label, exact=True).click()
    page.get_by_label(label, exact=True).fill(text)


def join_campaign(seat, invitation_url, name):
    seat.page.goto(invitation_url)
    type_in_field(seat.page, "Your name", name)
    seat.click_button("Join the table")
    seat.wait_for_socket()


@pytest.mark.usefixtures("campaign")
def test_gm_and_two_guests_settle_first_resolution_in_under_forty_clicks(
    server, open_page, settings
):
    settings.PUBLIC_URL = server.url
    User.objects.update(is_owner=False)
    seats = [SeatPage(open_page(None, phone=phone), "en") for phone in (False, False, True)]
    gm, ada, bram = seats

    gm.page.goto(create_owner_link())
    type_in_field(gm.page, "Username", "first-time-gm")
    type_in_field(gm.page, "Password", "salt and lanterns")
    gm.click_button("Create my account")
    type_in_field(gm.page, "Campaign name", "Our first game")
    gm.click_button("Start")
    gm.wait_for_socket()
    gm.click_button("Use this scenario")
    gm.click_button("Get the invitation link")
    invitation_url = gm.dialog.locator("input").input_value()
    gm.click_button("Copy")
    expect(get_button(gm.page, "Copied")).to_be_visible()
    gm.click_button("Close", gm.dialog)

    join_campaign(ada, invitation_url, "Ada")
    get_button(ada.page, "Take a ready-made character").click()
    ada.submit_dialog("Play Nessa")
    join_campaign(bram, invitation_url, "Bram")
    get_button(bram.page, "Start from an archetype").click()
    bram.click_button("Choose: One of the crew")
    type_in_field(bram.dialog, "Name", "Kel")
    type_in_field(bram.dialog, "Reword “A knot for every need”", "Knots that never slip")
    bram.assert_no_overflow("archetype")
    bram.submit_dialog("Create my character")

    expect(gm.page.locator("#welcome")).to_contain_text("Ada, Bram")
    gm.click_button("Begin")
    gm.click_button("Open", gm.page.locator("#prepared-resolutions"))
    tap_truth(ada.page, "The strongest oar")
    tap_truth(ada.page, "Never without a rope")
    tap_truth(ada.page, "Leaps before she looks", side=1)
    expect(bram.page.locator("[data-betting]")).to_be_attached()
    bram.show_pane("sheet")
    tap_truth(bram.page, "Knots that never slip")
    tap_truth(bram.page, "Leaves nobody behind")
    expect(get_bets(gm.page)).to_have_count(8)
    server.preset_dice(3, 4, 3, 2, 1, 1, 2, 5)
    gm.click_button("Roll 4 against 4")
    gm.click_button("Reveal all")
    gm.click_button("Settle")

    for seat in seats:
        expect(seat.page.locator("[data-result]")).to_contain_text("We cross together")
    click_counts = [seat.page.evaluate("Number(sessionStorage.clicks)") for seat in seats]
    assert click_counts == [14, 7, 9]
    assert sum(click_counts) <= MAX_CLICK_COUNT


def test_gm_downloads_pack_then_another_previews_imports_and_undoes_it(
    campaign, open_page, tmp_path
):
    campaign.gm.run_command("pack.import", pack=STARTER_KEY)
    path = tmp_path / "shared.toml"
    other_gm = open_page(campaign.outsider, f"/c/{campaign.outsider.campaign_uid}/settings/")
    path.write_text(PACK_HEADER + "colour = 1", encoding="utf-8")
    other_gm.get_by_label("Import a pack").set_input_files(path)
    expect(other_gm.get_by_role("dialog")).to_contain_text("colourUnknown key")
    other_gm.keyboard.press("Escape")

    gm = open_page(campaign.gm, campaign.build_url("settings"))
    get_button(gm, "Export as a pack").click()
    with gm.expect_download() as download:
        get_button(gm, "Download").click()
    download.value.save_as(path)
    other_gm.get_by_label("Import a pack").set_input_files(path)
    expect(other_gm.get_by_role("dialog")).to_contain_text("Tide-watcher")
    get_button(other_gm, "Import this pack").click()
    expect(other_gm.locator("#own-prisms")).to_contain_text("Cross Pairs")
    get_button(other_gm, "Undo", exact=True).click()

    expect(other_gm.locator("#own-prisms")).not_to_contain_text("Cross Pairs")


def test_choosing_worldview_shows_its_rule_and_sample_roll(campaign, open_page):
    edith = open_page(campaign.english, campaign.build_url("table"))

    edith.locator("#first-character select").select_option("animism")

    expect(edith.locator(".worldview-meaning:visible")).to_contain_text("Spiritual Pact of two 5s")
