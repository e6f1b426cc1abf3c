import pytest
from playwright.sync_api import expect

from tests.browser.locators import get_bets, get_button, get_contribution_card, tap_truth, type_bet
from tests.support.resolution_driver import ResolutionDriver


def test_bets_follow_new_character_and_its_side(campaign, open_page):
    driver = ResolutionDriver(campaign)
    page = open_page(campaign.english, campaign.build_url("table"))
    type_bet(page, "Quick")
    page.get_by_label("Who do you play?").fill("Ysolde")
    get_button(page, "Create my character").click()
    expect(get_contribution_card(page, "Ysolde")).to_contain_text("Quick")
    # A radio button that was clicked keeps its state through a morph.
    page.locator("#composer [name=side][value='1']").check()
    page.locator("#composer [name=side][value='0']").check()

    page.locator("[data-do^='contribution.back']").click()
    expect(page.locator("#composer [name=side][value='1']")).to_be_checked()
    type_bet(page, "Quiet")
    expect(get_bets(page, 1)).to_have_count(1)
    assert driver.get_bets_by_side()[1] == {"Ysolde": ["Quiet"]}

    page.reload()
    expect(page.locator("#composer [name=side][value='1']")).to_be_checked()


def test_preset_undo_restores_house_rules(campaign, open_page):
    campaign.gm.run_command("rules.preset", game="regard")
    campaign.set_rules(ties="left")
    page = open_page(campaign.gm, campaign.build_url("settings"))
    get_button(page, "Glorantha Perspectives").click()
    expect(page.locator("#rules-ties")).to_have_value("escalate")
    get_button(page, "Undo").click()
    expect(page.locator("#rules-ties")).to_have_value("left")


@pytest.mark.parametrize("phone", [False, True])
def test_double_tap_accepts_one_proposal(campaign, open_page, phone):
    driver = campaign.resolution.throw_and_reveal(2, 3, 3)
    for wording in ("Wound A", "Wound B"):
        fields = {"character": campaign.ysolde_uid, "wording": wording}
        driver.run_command(campaign.gm, "consequence.write", place="sheet", **fields)
    page = open_page(campaign.english, campaign.build_url("table"), phone=phone)
    notice = page.locator("[id^=proposal-]")
    button = get_button(notice, "Accept")
    box = button.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    session = page.context.new_cdp_session(page)

    def press_button(click_count):
        if phone:
            # Explicit timestamps keep the taps 450 ms apart, so each click has a `detail` of 1.
            timestamp = start_time + click_count * 0.45
            for kind, points in (("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])):
                event = {"type": kind, "touchPoints": points, "timestamp": timestamp}
                session.send("Input.dispatchTouchEvent", event)
        else:
            page.mouse.move(x, y)
            page.mouse.down(click_count=click_count)
            page.mouse.up(click_count=click_count)

    start_time = page.evaluate("Date.now() / 1000 - 1")
    page.evaluate("addEventListener('command:sent', () => (window.sentCount += 1), true)")
    page.evaluate("window.sentCount = 0")
    press_button(1)
    expect(notice).to_contain_text("Wound B")
    press_button(2)
    assert page.evaluate("sentCount") == 1

    button.click()
    expect(notice).to_have_count(0)


def test_secret_bet_asks_in_dialog(campaign, open_page):
    campaign.add_truth(campaign.ysolde_uid, "Owes the guild", secrecy=1)
    assert campaign.resolution
    page = open_page(campaign.english, campaign.build_url("table"))
    tap_truth(page, "Owes the guild")
    dialog = page.locator("dialog[open]")
    expect(dialog).to_contain_text("Owes the guild")
    expect(get_bets(page, 0)).to_have_count(2)
    get_button(dialog, "Reveal").click()
    expect(get_bets(page, 0)).to_have_count(3)


def test_prepared_resolution_lists_its_secrets_in_dialog(campaign, open_page):
    driver = ResolutionDriver(campaign, prepared="on")
    driver.add_character(campaign.create_character("The assassin"), dice=1, side=1)
    page = open_page(campaign.gm, campaign.build_url("table", resolution=driver.uid))
    get_button(page, "Open it to the table").click()
    dialog = page.locator("dialog[open]")
    expect(dialog).to_contain_text("The assassin")
    get_button(dialog, "Reveal").click()
    expect(get_button(page, "Roll 0 against 1")).to_be_visible()


def test_closed_proposals_leave_notice_and_are_logged(campaign, open_page):
    sheet_uid = campaign.ysolde_uid
    truth_id = campaign.add_truth(sheet_uid, "A sword")
    driver = campaign.resolution.throw_and_reveal(2, 3, 3)
    fields = {"place": "sheet", "character": sheet_uid}
    driver.run_command(campaign.gm, "consequence.write", **fields, change="remove", truth=truth_id)
    driver.run_command(campaign.gm, "consequence.write", **fields, wording="Wounded")
    gm = open_page(campaign.gm, campaign.build_url("table"))
    player = open_page(campaign.english, campaign.build_url("table"))
    notice = player.locator("[id^=proposal-]")
    expect(notice).to_contain_text("A sword")

    campaign.english.run_command("truth.remove", character=sheet_uid, entry=truth_id)
    expect(gm.locator("#entries")).to_contain_text("its truth is no longer on the sheet")
    get_button(gm, "Withdraw it").click()
    expect(player.locator("#entries")).to_contain_text("withdraws a proposed change to Ysolde")
    expect(notice).to_have_count(0)
