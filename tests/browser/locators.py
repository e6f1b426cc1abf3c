"""Locators and input helpers for the table page."""

from playwright.sync_api import expect


def get_button(page, name, **options):
    return page.get_by_role("button", name=name, **options)


def get_contribution_card(page, name):
    return page.locator("#sides .contribution").filter(has=page.get_by_role("heading", name=name))


def get_bet_field(page):
    return page.get_by_label("A new Bet")


def type_bet(page, wording, side=None):
    if side is not None:
        page.locator(f"#composer [name=side][value='{side}']").check()
    # `click` waits for an open dialog to close, whereas `fill` would target an inert field.
    page.locator("#bet-wording").click()
    page.locator("#bet-wording").fill(wording)
    page.locator("#bet-wording").press("Enter")


def tap_truth(page, wording, side=0):
    page.locator(".truth-line", has_text=wording).locator(f"[data-bet='{side}']").click()


def get_bets(page, side=None):
    return page.locator(f"{'#sides' if side is None else f'#side-{side}'} .bet:not(.pending)")


def start_resolution(page, left_outcome, right_outcome=""):
    get_button(page, "New resolution").click()
    page.get_by_label("One outcome").fill(left_outcome)
    page.get_by_label("The other outcome").fill(right_outcome)
    page.keyboard.press("Enter")
    expect(page.locator("#composer")).to_contain_text(right_outcome or left_outcome)


def type_narration(page, text):
    get_button(page, "Narrate").click()
    page.keyboard.type(text)
