"""Corrections, voids and cancelled escalations, in a browser."""

from playwright.sync_api import expect

from tests.browser.locators import get_bets, get_button, get_contribution_card, type_narration
from tests.support.resolution_driver import ResolutionDriver


def choose_roll_menu_item(page, name):
    page.locator("details.upward", has_text=name).locator("summary").click()
    get_button(page, name).click()


def start_typed_roll(campaign, dice_count):
    driver = ResolutionDriver(campaign)
    driver.add_character(campaign.ysolde_uid, dice_count, source="typed", prism="theism")
    driver.add_obstacle(1)
    return driver.throw_dice(2)


def enter_faces(page, faces):
    page.locator(".ask input[name=faces]").fill(faces)
    page.keyboard.press("Enter")


def test_each_reroll_starts_from_default_die(campaign, open_page):
    start_typed_roll(campaign, 5)
    page = open_page(campaign.english, campaign.build_url("table"))
    enter_faces(page, "6 6 1 3 5")
    page.get_by_label("The die that you threw again").select_option(label="the 1")
    enter_faces(page, "1")

    expect(page.locator(".ask option:checked")).to_have_text("the 5")


def test_player_then_gm_correct_typed_dice(campaign, open_page):
    start_typed_roll(campaign, 2)
    player = open_page(campaign.english, campaign.build_url("table"), phone=True)
    gm = open_page(campaign.gm, campaign.build_url("table"))
    enter_faces(player, "3 3")
    get_button(player, "Correct the typed dice").click()
    expect(player.get_by_label("First throw")).to_have_value("3 3")
    player.get_by_label("First throw").fill("3 4")
    player.keyboard.press("Enter")
    expect(player.get_by_label("First throw")).to_be_hidden()
    get_button(gm, "Reveal all").click()
    expect(player.locator(".verdict")).to_contain_text("1 against 1")
    expect(get_button(player, "Correct the typed dice")).to_have_count(0)

    choose_roll_menu_item(gm, "Correct the typed dice")
    gm.get_by_label("First throw").fill("3 6")
    gm.get_by_label("Rerolls, in order").fill("2")
    get_button(gm, "Correct the dice").click()
    expect(player.locator(".verdict")).to_contain_text("2 against 1")
    expect(gm.locator("#table-log")).to_contain_text("corrects these mistyped dice")


def test_undo_resumes_cancelled_escalation(campaign, open_page):
    campaign.resolution.throw_and_reveal(2, 1, 4)
    gm = open_page(campaign.gm, campaign.build_url("table"))
    get_button(gm, "Escalate").click()
    expect(get_bets(gm)).to_have_count(5)
    choose_roll_menu_item(gm, "Cancel the escalation")
    expect(gm.locator("#table-log")).to_contain_text("2 Bets are withdrawn.")

    get_button(gm, "Undo").last.click()
    expect(get_bets(gm)).to_have_count(5)


def test_void_moves_narration_to_earlier_roll_and_sheet_link_opens_replay(campaign, open_page):
    driver = campaign.resolution.throw_and_reveal(2, 4, 1)
    fields = {"place": "sheet", "character": campaign.ysolde_uid, "wording": "Injured leg"}
    driver.run_command(campaign.english, "consequence.write", **fields)
    page = open_page(campaign.english, campaign.build_url("table"))
    get_button(get_contribution_card(page, "Ysolde"), "Good boots").click()
    type_narration(page, "We cross.\n")
    expect(page.locator("#telling .prose")).to_have_text("We cross.")

    campaign.gm.run_command("roll.void", **driver.build_roll_fields())
    driver.throw_and_reveal(1, 3, 2)
    page.locator("#earlier-rolls summary").click()
    expect(page.locator("#earlier-rolls .prose")).to_have_text("We cross.")
    expect(page.locator(".mattered")).to_have_text("Good boots")
    expect(page.locator("#telling .prose")).to_have_count(0)

    campaign.gm.run_command("roll.void", **driver.build_roll_fields())
    driver.run_command(campaign.gm, "resolution.drop")
    page.locator("a.origin").click()
    expect(page.locator("main")).to_contain_text("Round 1, roll 2")


def test_void_asks_ready_player_again(campaign, open_page):
    campaign.resolution.run_command(campaign.english, "resolution.ready", ready="on")
    fields = campaign.resolution.throw_dice(2, 4, 1).build_roll_fields()
    campaign.gm.run_command("roll.void", **fields)

    expect(open_page(campaign.english, "/").locator("#waiting")).to_contain_text("Place your Bets")


def test_stated_verdict_ends_wait_for_typed_dice(campaign, open_page):
    driver = start_typed_roll(campaign, 2)
    page = open_page(campaign.english, campaign.build_url("table"))
    expect(get_contribution_card(page, "Ysolde")).to_contain_text("Waiting for the dice")

    campaign.gm.run_command("roll.state_verdict", **driver.build_roll_fields(winner=0))
    expect(get_contribution_card(page, "Ysolde")).to_contain_text("No dice were typed in.")
