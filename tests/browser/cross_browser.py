"""`make test-cross-browser`: a GM on a desktop and a player at phone width, one in Firefox and the
other in WebKit. Each test runs both ways.
"""

import pytest
from django.conf import settings

from resolution.models import Bet
from tests.browser.webdrivers import launch_firefox, launch_webkit

DESKTOP_VIEWPORT = (1440, 900)
PHONE_VIEWPORT = (390, 800)
BET_SELECTOR = "#sides .bet:not(.pending)"
MEASURE_OVERFLOW_SCRIPT = """
const { scrollWidth, clientWidth, scrollHeight, clientHeight } = document.documentElement;
return [scrollWidth - clientWidth, scrollHeight - clientHeight];
"""


@pytest.fixture(scope="session")
def pages_by_engine():
    with launch_firefox() as firefox, launch_webkit() as webkit:
        yield {"firefox": firefox, "webkit": webkit}


@pytest.fixture(params=[("firefox", "webkit"), ("webkit", "firefox")], ids="-".join)
def pages(request, pages_by_engine, server):
    """The GM's page and the player's, both signed out."""
    gm, player = (pages_by_engine[engine] for engine in request.param)
    for page, viewport in ((gm, DESKTOP_VIEWPORT), (player, PHONE_VIEWPORT)):
        page.driver.get(f"{server.url}/healthz")
        page.driver.delete_all_cookies()
        page.set_viewport(*viewport)
    yield gm, player
    errors = gm.pop_script_errors() + player.pop_script_errors()
    # Firefox reports a refused or interrupted WebSocket as a script error.
    assert [error for error in errors if " ws://" not in error] == []


@pytest.fixture
def open_url(server):
    def open_url(page, seat_client, url):
        name = settings.SESSION_COOKIE_NAME
        page.driver.add_cookie({"name": name, "value": seat_client.client.cookies[name].value})
        page.driver.get(server.url + url)
        page.wait_for_socket()

    return open_url


def type_bet(page, text):
    page.show_pane("balance")
    page.click_element("#bet-wording")
    page.type_text(text)


def test_uncaught_script_error_is_detected(campaign, pages, open_url):
    page, _other_page = pages
    open_url(page, campaign.gm, campaign.build_url("table"))
    page.driver.execute_script("setTimeout(() => { throw new Error('Deliberate') })")
    page.wait_until(page.pop_script_errors, "the error")


def test_guest_joins_by_invitation_and_posts(campaign, pages, open_url):
    gm, guest = pages
    assert campaign.scene_uid
    open_url(gm, campaign.gm, campaign.build_url("people"))
    gm.click_button("Create an invitation link")
    invitation = gm.wait_for_element("#dialog input[readonly]").get_property("value")

    guest.driver.get(invitation)
    guest.get_field("Your name").send_keys("Ana")
    guest.click_button("Join the table")
    guest.wait_for_socket()
    gm.wait_for_element("#seats bdi", "Ana")

    open_url(gm, campaign.gm, campaign.build_url("table"))
    guest.show_pane("log")
    guest.click_element("#composer-text")
    guest.type_text("Here at last.\n")
    gm.wait_for_element("#table-log", "Here at last.")


def test_resolution_is_played_from_framing_to_settlement(campaign, server, pages, open_url):
    gm, player = pages
    campaign.add_truth(campaign.ysolde_uid, "Knows every pass")
    campaign.gm.run_command("scene_truth.add", scene=campaign.scene_uid, wording="Driving rain")
    open_url(gm, campaign.gm, campaign.build_url("table"))
    open_url(player, campaign.english, campaign.build_url("table"))

    gm.click_button("New resolution")
    gm.get_field("One outcome").send_keys("We are over by nightfall")
    gm.get_field("The other outcome").click()
    gm.type_text("They catch us\n")
    player.wait_for_element("#bet-wording")
    type_bet(player, "Good boots\n")
    player.show_pane("sheet")
    player.click_element("#table-sheet .truth-line [data-bet='0']")
    gm.click_element("#table-scene .truth-line [data-bet='1']")
    gm.wait_for_count(BET_SELECTOR, 3)

    server.preset_dice(2, 4, 1)
    gm.click_button("Roll 2 against 1")
    player.show_pane("balance")
    player.wait_for_count(".die.down", 3)
    gm.click_button("Reveal all")
    player.wait_for_element(".verdict", "We are over by nightfall")

    gm.click_button("Yes, and")
    gm.click_button("Write on Ysolde")
    gm.get_field("The new truth").send_keys("Limps for good")
    gm.click_button("Propose it")
    player.click_button("Accept")
    player.show_pane("sheet")
    player.wait_for_element("#table-sheet", "Limps for good")
    gm.click_button("Settle")
    gm.wait_for_count("#sides", 0)
    player.show_pane("log")
    player.wait_for_element("#table-log", "Yes, and")


def test_table_has_no_page_scrollbar(campaign, pages, open_url):
    assert campaign.resolution
    for page, seat_client in zip(pages, (campaign.gm, campaign.english), strict=True):
        open_url(page, seat_client, campaign.build_url("table"))
        assert page.driver.execute_script(MEASURE_OVERFLOW_SCRIPT) == [0, 0]


def test_sheet_edit_reaches_other_seat(campaign, pages, open_url):
    gm, player = pages
    campaign.add_truth(campaign.ysolde_uid, "Quick")
    open_url(gm, campaign.gm, campaign.build_url("sheet", campaign.ysolde_uid))
    open_url(player, campaign.english, campaign.build_url("sheet", campaign.ysolde_uid))

    player.click_element(".sheet-entry .wording", "Quick")
    player.type_text(" to anger\n")
    gm.wait_for_element(".sheet-entry .wording", "Quick to anger")
    player.type_text("Proud\n")
    gm.wait_for_element(".sheet-entry .wording", "Proud")
    gm.wait_for_count(".sheet-entry .wording", 2)


def test_textarea_fits_its_text_through_typing_updates_and_sending(campaign, pages, open_url):
    _gm, player = pages
    resolution = campaign.resolution
    open_url(player, campaign.english, campaign.build_url("table"))
    player.show_pane("balance")
    field = player.wait_for_element("#bet-wording")
    empty_height = field.rect["height"]

    def is_text_shown():
        return field.get_property("scrollHeight") <= field.get_property("clientHeight") + 1

    type_bet(player, "Knows every pass and every goat track between here and the sea")
    player.wait_until(lambda: field.rect["height"] > empty_height, "the field to grow")
    resolution.add_bets(campaign.gm, "Fresh horses", side=1)
    player.wait_for_element(BET_SELECTOR, "Fresh horses")
    assert is_text_shown()

    player.type_text("\n")
    player.wait_until(lambda: field.rect["height"] <= empty_height + 1, "the field to shrink")


def test_reconnection_sends_pending_bet_once_and_keeps_typed_text(
    campaign, server, pages, open_url
):
    gm, player = pages
    resolution_uid = campaign.resolution.uid
    open_url(gm, campaign.gm, campaign.build_url("table"))
    open_url(player, campaign.english, campaign.build_url("table"))

    server.stop()
    try:
        player.wait_for_element("body:not([data-connection=socket])")
        type_bet(player, "Rope\nHalf a thou")
    finally:
        server.start()

    gm.wait_for_element(BET_SELECTOR, "Rope")
    player.wait_for_socket()
    assert player.wait_for_element("#bet-wording").get_property("value") == "Half a thou"
    assert Bet.objects.filter(resolution__uid=resolution_uid, wording="Rope").count() == 1
