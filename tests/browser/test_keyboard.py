"""Keyboard-only use and screen reader announcements."""

from playwright.sync_api import expect

from tests.browser.locators import get_bets, get_button


def test_keyboard_resolution_announces_each_event_once(campaign, server, open_page):
    assert campaign.scene_uid
    assert campaign.ysolde_uid
    gm, edith = (
        open_page(seat_client, campaign.build_url("table"))
        for seat_client in (campaign.gm, campaign.english)
    )
    edith.evaluate("""() => {
      window.heard = [];
      new MutationObserver((changes) => changes.forEach(({ addedNodes }) =>
        addedNodes.forEach((node) => heard.push(node.textContent.replace(/\\s+/g, " ")))
      )).observe(document.getElementById("spoken"), { childList: true });
    }""")

    gm.keyboard.press("Alt+q")
    expect(gm.get_by_label("Intentions")).to_be_focused()
    gm.keyboard.press("Alt+q")
    expect(gm.get_by_label("Focus")).to_be_focused()
    for text in ("Do we cross?", "Across", "Caught"):
        gm.keyboard.type(text)
        gm.keyboard.press("Enter")
    expect(edith.locator(".board")).to_contain_text("Caught")
    expect(edith.get_by_label("A new Bet")).to_be_visible()
    edith.keyboard.press("Alt+b")
    edith.keyboard.type("Good boots\n")
    edith.keyboard.press("Alt+o")
    edith.keyboard.type("Injured leg\n")
    edith.keyboard.press("Alt+n")
    expect(get_bets(gm, side=1)).to_have_text("Injured leg")

    server.preset_dice(4, 3)
    for button_name in ("Reveal Ysolde", "Reveal the obstacle", "Settle"):
        gm.keyboard.press("Alt+r")
        expect(get_button(gm, button_name)).to_be_visible()
    assert gm.evaluate("!!document.activeElement.closest('#table-balance')")
    gm.keyboard.press("Alt+s")
    expect(edith.locator("[data-result]")).to_be_visible()

    announcements = edith.evaluate("heard")
    for text in ("bets Good boots", "bets Injured leg", "Dice: 4. 1 Success", "1 against 0"):
        assert sum(text in sentence for sentence in announcements) == 1, (text, announcements)


def test_shortcut_dialog_lists_shortcuts(campaign, open_page):
    gm = open_page(campaign.gm, campaign.build_url("table"))

    gm.keyboard.press("Alt+k")

    expect(gm.get_by_role("dialog")).to_contain_text("Roll, then reveal")
