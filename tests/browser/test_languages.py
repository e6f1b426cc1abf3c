"""Users with different languages in one campaign."""

from playwright.sync_api import expect

from accounts.models import User
from tests.browser.locators import get_button, get_contribution_card, type_bet


def test_roll_is_rendered_in_each_user_language(campaign, server, open_page):
    assert campaign.orrin_uid
    assert campaign.resolution
    gm, edith, francois = [
        open_page(seat_client, campaign.build_url("table"))
        for seat_client in (campaign.gm, campaign.english, campaign.french)
    ]

    type_bet(francois, "Pied sûr")
    type_bet(francois, "Yeux de nuit")
    expect(get_contribution_card(edith, "Orrin")).to_contain_text("2 dice")
    expect(get_contribution_card(francois, "Orrin")).to_contain_text("2 dés")
    expect(edith.locator("#log-scroll")).to_contain_text("Orrin bets Pied sûr.")
    expect(francois.locator("#log-scroll")).to_contain_text("Orrin mise Pied sûr.")

    server.preset_dice(2, 4, 5, 5, 1)
    get_button(gm, "Roll 4 against 1").click()
    get_button(gm, "Reveal all").click()
    expect(get_contribution_card(edith, "Orrin")).to_contain_text(
        "1 Success. A Spiritual Pact of two 5s."
    )
    expect(get_contribution_card(francois, "Orrin")).to_contain_text(
        "1 Réussite. Un Pacte spirituel de deux 5."
    )
    expect(get_contribution_card(francois, "Ysolde")).to_contain_text(
        "2 Réussites. Le 2 et le 4 sont pairs."
    )
    expect(get_contribution_card(edith, "The obstacle")).to_contain_text("0 Successes.")
    expect(get_contribution_card(francois, "L’obstacle")).to_contain_text("0 Réussite.")
    expect(edith.locator(".verdict")).to_contain_text("3 against 0. It allows")
    expect(francois.locator(".verdict")).to_contain_text("3 contre 0. Cela permet")


def test_table_uses_browser_language_until_user_selects_one(campaign, open_page):
    User.objects.filter(pk=campaign.french.user.pk).update(language="")
    assert campaign.scene_uid
    page = open_page(campaign.french, campaign.build_url("table"))
    campaign.gm.run_command("session.start")
    expect(page.locator("#log-scroll")).to_contain_text("Début de la séance 1")

    page.goto("/account/")
    page.get_by_label("Langue").select_option("English")
    get_button(page, "Enregistrer").click()
    expect(page.get_by_text("Saved.")).to_be_visible()

    page.goto(campaign.build_url("table"))
    expect(page.locator("body")).to_have_attribute("data-connection", "socket")
    assert campaign.resolution
    expect(page.locator("#log-scroll")).to_contain_text("The Bets are open.")
