"""The sheet filter, the suggestions of the Bet field, the palette and link previews."""

import pytest
from playwright.sync_api import expect

from resolution.models import Bet
from tests.browser.locators import get_bet_field, get_bets, get_button, type_bet
from tests.commands.journal import create_page


def open_table(campaign, open_page, seat_client, **options):
    return open_page(seat_client, campaign.build_url("table"), **options)


def test_truth_filter_ignores_accents_and_survives_live_update(campaign, open_page):
    campaign.add_truth(campaign.ysolde_uid, "\n".join(f"Oath {index}" for index in range(59)))
    campaign.add_truth(campaign.ysolde_uid, "Le cœur d’Éloïse")
    page = open_table(campaign, open_page, campaign.spectator)
    rows = page.locator("#sheet-lines .truth-line:visible")

    page.get_by_label("Filter truths").fill("ELOISE coeur")
    expect(rows).to_have_count(1)
    campaign.add_truth(campaign.ysolde_uid, "Good boots\nÉloïse a du cœur")

    expect(rows).to_contain_text(["Le cœur d’Éloïse", "Éloïse a du cœur"])
    expect(rows).to_have_count(2)
    page.get_by_label("Filter truths").fill("")
    expect(rows).to_have_count(62)


def test_bet_field_completes_unfinished_word_and_keeps_whole_word(campaign, open_page):
    truth = campaign.add_truth(campaign.ysolde_uid, "Reads the weather")
    assert campaign.resolution
    page = open_table(campaign, open_page, campaign.english)
    field = get_bet_field(page)

    field.press_sequentially("wea\n")
    field.press_sequentially("Weather\n")
    field.press_sequentially("Read")
    field.press("Escape")
    field.press("Enter")
    type_bet(page, "1. Rope\n\n2. Lantern")

    expected_wordings = ["Reads the weather", "Weather", "Read", "Rope", "Lantern"]
    expect(get_bets(page, 0)).to_have_count(7)
    bets = list(Bet.objects.filter(resolution__uid=campaign.resolution.uid).order_by("pk"))[3:]
    assert [bet.wording for bet in bets] == expected_wordings
    assert [bet.truth for bet in bets] == [truth, "", "", "", ""]


def test_suggested_secret_of_selected_bettor_asks_first(campaign, open_page):
    campaign.add_truth(campaign.ysolde_uid, "Owes the captain", secrecy=1)
    assert campaign.resolution
    page = open_table(campaign, open_page, campaign.gm)
    field = get_bet_field(page)
    field.fill("cap")
    expect(page.locator("#bet-options")).to_be_hidden()

    page.get_by_label("Who bets it").select_option(label="Ysolde")
    field.fill("capt")
    field.press("Enter")
    get_button(page.locator("dialog"), "Reveal").click()

    expect(get_bets(page, 0).last).to_contain_text("Owes the captain")
    expect(field).to_have_value("")


@pytest.mark.parametrize("phone", [False, True])
def test_palette_opens_character_and_page_at_table(campaign, open_page, phone):
    assert campaign.ysolde_uid
    campaign.add_truth(campaign.orrin_uid, "Goat spirit")
    create_page(campaign.gm, "Éloïse’s mill", "It turns.")
    page = open_table(campaign, open_page, campaign.english, phone=phone)

    def open_palette():
        if phone:
            get_button(page, "Search or jump to…").tap()
        else:
            page.keyboard.press("Control+k")

    open_palette()
    page.keyboard.type("orr\n")
    expect(page.locator("#sheet-lines").get_by_text("Goat spirit")).to_be_visible()
    open_palette()
    page.keyboard.type("elo\n")
    expect(page.locator("dialog")).to_contain_text("It turns.")
    page.keyboard.press("Escape")
    open_palette()
    page.keyboard.type("turns\n")
    page.wait_for_url("**/search/?q=turns")
    open_palette()
    page.keyboard.type("orr\n")
    page.wait_for_url(f"**{campaign.build_url('sheet', campaign.orrin_uid)}")


def test_link_preview_opens_by_keyboard_and_follows_visibility(campaign, open_page):
    page_uid = create_page(campaign.gm, "The mill", "It turns.")
    campaign.gm.run_command("post.write", text="To [[The mill]].")
    page = open_table(campaign, open_page, campaign.english)
    link = page.get_by_role("link", name="The mill")

    link.press("Enter")
    expect(page.locator("dialog")).to_contain_text("It turns.")
    campaign.gm.run_command("page.share", page=page_uid, readers="gm")

    expect(page.locator("dialog")).to_contain_text("You know of no page")
    page.keyboard.press("Escape")
    expect(link).to_be_focused()


def test_add_truth_has_button_on_touch_screen(campaign, open_page):
    assert campaign.ysolde_uid
    assert campaign.scene_uid
    page = open_table(campaign, open_page, campaign.gm, phone=True)

    for tab, label in (("sheet", "Add a truth to Ysolde"), ("scene", "Add a truth to the scene")):
        page.locator(f".table-tabs [data-tab={tab}]").tap()
        page.get_by_label(label).fill("Soaked")
        get_button(page, "Add", exact=True).tap()
        expect(page.locator(f"[data-pane={tab}] .truth-line")).to_contain_text("Soaked")
