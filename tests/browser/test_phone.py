"""Touch-only play on a small phone viewport."""

from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.browser.conftest import PHONE_OPTIONS
from tests.browser.locators import get_bet_field, get_bets, get_button, type_bet
from tests.support.resolution_driver import ResolutionDriver

ANIMATION_NAME_SCRIPT = "(element) => getComputedStyle(element).animationName"
IS_UNOBSCURED_SCRIPT = """(element) => {
  const { x, y, width, height } = element.getBoundingClientRect();
  const shows = (y) => element.contains(document.elementFromPoint(x + width / 2, y));
  return shows(y + 2) && shows(y + height - 2);
}"""


def open_tab(page, name):
    tab = get_button(page.locator(".table-tabs"), name)
    tab.tap()
    expect(tab).to_have_attribute("aria-current", "true")


def type_with_virtual_keyboard(field, text):
    """Simulate the virtual keyboard by shrinking the viewport, as `resizes-content` requests."""
    page = field.page
    expect(page.locator("meta[content*='interactive-widget=resizes-content']")).to_have_count(1)
    field.tap()
    page.set_viewport_size({"width": 360, "height": 380})
    page.keyboard.type(text)
    assert field.evaluate(IS_UNOBSCURED_SCRIPT), text
    page.set_viewport_size(PHONE_OPTIONS["viewport"])


def test_guest_joins_bets_and_writes_consequence_on_phone(campaign, server, open_page):
    play = ResolutionDriver(
        campaign, focus="Do we cross?", left_outcome="Across", right_outcome="Caught"
    )
    play.add_bets(campaign.gm, "Driving rain", side=1)
    guest = open_page(
        None, urlsplit(campaign.gm.run_command("invite.create").dialog.url).path, phone=True
    )
    guest.get_by_label("Your name").fill("Gil")
    get_button(guest, "Join the table").tap()

    type_with_virtual_keyboard(guest.get_by_label("Who do you play?"), "Kel")
    get_button(guest, "Create my character").tap()
    type_with_virtual_keyboard(guest.get_by_label("Add a truth to Kel"), "Reads the tides")
    guest.keyboard.press("Enter")
    get_button(guest, "Bet “Reads the tides” on").first.tap()
    open_tab(guest, "Story")
    type_with_virtual_keyboard(guest.get_by_label("Post", exact=True), "Follow me.")
    get_button(guest, "Send").tap()
    open_tab(guest, "Balance")
    type_with_virtual_keyboard(get_bet_field(guest), "Good boots")
    get_button(guest, "Bet", exact=True).tap()
    expect(get_bets(guest, side=0)).to_have_count(2)

    play.throw_and_reveal(2, 4, 1)
    for selector in (".verdict", ".board h1"):
        expect(guest.locator(selector)).to_be_in_viewport(ratio=0.9)
    assert guest.locator(".die").first.evaluate(ANIMATION_NAME_SCRIPT) != "none"
    guest.emulate_media(reduced_motion="reduce")
    assert guest.locator(".die").first.evaluate(ANIMATION_NAME_SCRIPT) == "none"

    get_button(guest, "Narrate").tap()
    type_with_virtual_keyboard(guest.locator("#composer-text"), "We wade across.")
    get_button(guest, "Send").tap()
    open_tab(guest, "Balance")
    expect(guest.locator("#telling")).to_contain_text("We wade across.")
    get_button(guest, "Write on Kel").tap()
    type_with_virtual_keyboard(guest.get_by_label("The new truth"), "Soaked")
    get_button(guest, "Write it").tap()
    open_tab(guest, "Sheet")
    expect(guest.locator("#table-sheet")).to_contain_text("Soaked")


def test_error_toast_is_dismissed_by_next_command(campaign, open_page):
    ResolutionDriver(campaign)
    gm = open_page(campaign.gm, campaign.build_url("table"), phone=True)
    get_button(gm, "Roll 0").tap()
    expect(gm.locator(".toast")).to_contain_text("no die")

    type_bet(gm, "Fog")

    assert not gm.locator(".toast").count()


def test_active_tab_is_marked_when_scene_has_cast(campaign, open_page):
    campaign.gm.run_command("cast.add", scene=campaign.scene_uid, name="The riders")
    gm = open_page(campaign.gm, campaign.build_url("table"), phone=True)

    open_tab(gm, "Story")
