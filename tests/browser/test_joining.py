"""Joining over a home network: plain HTTP, on a host name other than localhost."""

import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from accounts.actions import create_owner_link
from accounts.models import User
from campaigns.models import Seat
from tests.support.seat_requests import create_guest_seat

PASSWORD = "salt and lanterns"


@pytest.fixture(scope="module")
def lan_url(server):
    """Restart the server with `REGARD_URL` set to a home network host name."""
    url = f"http://den.test:{server.port}"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REGARD_URL", url)
        restart_server(server)
    yield url
    restart_server(server)


def restart_server(server):
    server.stop()
    server.start()


def wait_for_socket(page):
    expect(page.locator("body")).to_have_attribute("data-connection", "socket")


def join_campaign(page, name):
    page.get_by_label("Your name").fill(name)
    page.get_by_role("button", name="Join the table").dblclick()
    wait_for_socket(page)


def click_seat_option(page, name, option):
    page.get_by_label(f"Options for {name}").click()
    page.get_by_role("button", name=option).click()


def test_first_run_setup_through_guest_joining(lan_url, campaign, open_page, settings):
    settings.PUBLIC_URL = lan_url
    User.objects.update(is_owner=False)
    gm = open_page(None, create_owner_link())
    assert gm.evaluate("navigator.clipboard") is None
    gm.get_by_label("Username").fill("Olga")
    gm.get_by_label("Password").fill(PASSWORD)
    gm.keyboard.press("Enter")
    gm.get_by_label("Campaign name").fill("Tides")
    gm.keyboard.press("Enter")
    gm.get_by_role("link", name="Invite players").click()
    wait_for_socket(gm)

    gm.get_by_role("button", name="Create an invitation link").click()
    gm.get_by_role("button", name="Copy").click()
    expect(gm.get_by_role("button", name="Copied")).to_be_visible()
    gm.keyboard.press("Escape")
    click_seat_option(gm, "Olga", "Rename")
    gm.get_by_label("Name at the table").clear()
    gm.keyboard.press("ControlOrMeta+v")
    expect(gm.get_by_label("Name at the table")).to_have_value(re.compile(f"^{lan_url}/join/"))
    invitation = gm.get_by_label("Name at the table").input_value()
    gm.keyboard.press("Escape")

    guest = open_page(None, invitation, phone=True)
    join_campaign(guest, "Ana")
    expect(gm.locator("#seats bdi")).to_have_text(["Olga", "Ana"])
    expect(gm.locator("#seats [data-local-here]")).to_have_count(2)

    # Only persistent cookies survive a browser restart.
    cookies = [cookie for cookie in guest.context.cookies() if cookie["expires"] > 0]
    reopened = open_page(None, invitation, storage_state={"cookies": cookies})
    assert reopened.url == guest.url
    assert Seat.objects.filter(campaign__name="Tides").count() == 2


def test_device_link_gives_seat_to_new_device(lan_url, campaign, open_page):
    gm = open_page(campaign.gm, campaign.build_url("people"))
    gm.get_by_role("button", name="Create an invitation link").click()
    laptop = open_page(None, gm.get_by_label("Link", exact=True).input_value())
    gm.keyboard.press("Escape")
    join_campaign(laptop, "Ana")

    click_seat_option(gm, "Ana", "Link for a new device")
    phone = open_page(None, gm.get_by_label("Link", exact=True).input_value(), phone=True)
    phone.get_by_role("button", name="Sit down as Ana").tap()

    wait_for_socket(phone)
    seats = [page.locator("body").get_attribute("data-seat") for page in (laptop, phone)]
    assert seats[0] == seats[1]
    expect(laptop.get_by_text("A link gave the seat of Ana to a new device.").first).to_be_visible()


def open_page_socket(page, url):
    with page.expect_websocket() as socket_info:
        page.goto(url)
    wait_for_socket(page)
    return socket_info.value


def wait_for_socket_close(socket):
    # The 5 s timeout is below the 20 s interval of the periodic sign-in check.
    if not socket.is_closed():
        socket.wait_for_event("close", timeout=5000)
    return socket.is_closed()


def test_seat_removal_closes_socket_and_can_be_undone(campaign, open_page):
    gm, edith = open_page(campaign.gm, campaign.build_url("people")), open_page(campaign.english)
    socket = open_page_socket(edith, campaign.build_url("people"))

    click_seat_option(gm, "Edith", "Remove from the table")

    assert wait_for_socket_close(socket)
    gm.get_by_role("button", name="Undo").click()
    expect(gm.locator("#seats")).to_contain_text("Edith")


def test_sign_out_closes_socket_in_other_tab(campaign, open_page):
    table = open_page(campaign.english)
    socket = open_page_socket(table, campaign.build_url("table"))
    other_tab = table.context.new_page()
    other_tab.goto(reverse("sign_out"))

    other_tab.locator("main").get_by_role("button", name="Sign out").click()

    assert wait_for_socket_close(socket)


def test_socket_rejects_origin_with_different_port(campaign, server):
    cookie = {"Cookie": f"sessionid={campaign.gm.client.cookies['sessionid'].value}"}
    url = server.url.replace("http", "ws") + campaign.build_url("live", "table")

    def connect_from_origin(origin):
        with connect(url, origin=origin, additional_headers=cookie, proxy=None) as socket:
            return socket.response.status_code

    assert connect_from_origin(server.url) == 101
    with pytest.raises(InvalidStatus, match="403"):
        connect_from_origin(f"http://127.0.0.1:{server.port + 1}")


def test_returning_guest_is_admitted_with_one_click(lan_url, campaign, open_page):
    create_guest_seat(campaign.uid, "Ana")
    gm = open_page(campaign.gm)
    gm.add_init_script("navigator.share = async (data) => { window.sharedData = data; }")
    gm.goto(campaign.build_url("people"))
    wait_for_socket(gm)
    gm.get_by_role("button", name="Create an invitation link").click()
    expect(gm.get_by_role("img", name="QR code of this link")).to_be_visible()
    gm.get_by_role("button", name="Share", exact=True).click()
    invitation = gm.evaluate("sharedData.url")
    gm.keyboard.press("Escape")

    guest = open_page(None, invitation, phone=True)
    guest.get_by_label("Your name").fill("ana")
    guest.keyboard.press("Enter")
    guest.get_by_role("button", name="Ask for my seat back").click()
    code = guest.locator(".request-code").inner_text()
    gm.get_by_role("group", name=f"Ana, with the code {code}").get_by_text("Admit").click()

    wait_for_socket(guest)
    seat = Seat.objects.get(campaign__uid=campaign.uid, name="Ana")
    expect(guest.locator("body")).to_have_attribute("data-seat", seat.uid)
    expect(gm.locator("#seat-requests")).to_have_count(0)


def test_push_switch_explains_insecure_context(lan_url, campaign, open_page):
    page = open_page(campaign.english)
    [cookie] = page.context.cookies()
    page.context.add_cookies([cookie | {"domain": "den.test"}])

    page.goto(f"{lan_url}/inbox/")

    push_switch = page.get_by_role("switch", name="Push notifications")
    expect(push_switch).to_have_accessible_description(re.compile("only on a secure address"))
    expect(push_switch).to_be_disabled()
