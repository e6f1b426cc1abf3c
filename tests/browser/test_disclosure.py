from playwright.sync_api import expect

from tests.browser.locators import get_button


def test_letting_seat_into_scene_asks_before_revealing_resolution(campaign, open_page):
    campaign.gm.run_command(
        "scene.limit", scene=campaign.scene_uid, seats=[campaign.english.seat_uid]
    )
    truth_uid = campaign.add_truth(campaign.ysolde_uid, "Owes the guild", secrecy=1)
    campaign.resolution.add_bets(campaign.english, "", sheet=campaign.ysolde_uid, truth=truth_uid)
    gm = open_page(campaign.gm, campaign.build_url("scene", campaign.scene_uid))
    spectator = open_page(campaign.spectator, campaign.build_url("table"))
    dialog = gm.locator("dialog[open]")

    gm.get_by_label("More for “The high pass”").click()
    get_button(gm, "Choose who it is for").click()
    dialog.get_by_label("Sam").check()
    get_button(dialog, "Save").click()
    expect(dialog).to_contain_text("Show this to Sam?")
    expect(dialog).to_contain_text("Owes the guild")
    expect(spectator.locator("main")).not_to_contain_text("Owes the guild")

    get_button(dialog, "Reveal").click()
    expect(dialog).to_have_count(0)
    expect(spectator.locator("main")).to_contain_text("Owes the guild")
