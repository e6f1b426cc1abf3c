"""A real server's worker tells each seat of its turn, by a different channel, with no tab open."""

import time
from contextlib import closing

import pytest
from playwright.sync_api import expect

from resolution.models import Resolution
from tests.browser.locators import get_button
from tests.notifications.mock_discord import MockDiscordServer
from tests.notifications.mock_push import MockPushService
from tests.notifications.mock_smtp import MockSmtpServer, list_link_paths
from tests.support.resolution_driver import ResolutionDriver

FRANCOIS_ID = "100000000000000002"


@pytest.fixture
def services(server, monkeypatch, settings):
    discord, smtp = MockDiscordServer(), MockSmtpServer()
    with MockPushService() as push_service:
        settings.WEBHOOK_ORIGINS, settings.PUSH_ORIGINS = [discord.origin], [push_service.origin]
        monkeypatch.setenv("REGARD_WEBHOOK_ORIGINS", discord.origin)
        monkeypatch.setenv("REGARD_PUSH_ORIGINS", push_service.origin)
        monkeypatch.setenv("EMAIL_URL", smtp.url)
        monkeypatch.setenv("REGARD_EMAIL_FROM", "regard@example.org")
        monkeypatch.setenv("REGARD_EMAIL_DELAY_MINUTES", "0")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        server.stop()
        server.start()
        yield discord, smtp, push_service
    discord.stop_server()
    smtp.stop_server()


def wait_for_item(list_items, text):
    """Return the first item whose string form contains `text`."""
    deadline = time.monotonic() + 30
    while not (matches := [item for item in list_items() if text in str(item)]):
        assert time.monotonic() < deadline, f"no {text!r} in {list_items()}"
        time.sleep(0.05)
    return matches[0]


def test_resolution_is_completed_from_links_in_notifications(campaign, open_page, services):
    discord, smtp, push_service = services

    def click_at_link(seat_client, path, label):
        with closing(open_page(seat_client, path)) as page:
            button = get_button(page, label)
            button.click()
            expect(page.locator("[aria-busy=true]")).to_have_count(0)

    def wait_for_email_path(text):
        return list_link_paths(wait_for_item(lambda: smtp.messages, text))[0]

    phone = push_service.subscribe_client(campaign.english.client)
    campaign.gm.run_command("discord.save", address=discord.webhook_url, waits="on", results="on")
    campaign.french.run_command("discord.set_user", user_id=FRANCOIS_ID)
    with closing(open_page(campaign.gm, "/account/")) as page:
        page.get_by_label("Address for notifications").fill("greta@example.org")
        get_button(page, "Send me a link").click()
        page.goto(wait_for_email_path("Confirm your address"))
        get_button(page, "Send my notifications there").click()
        expect(page.locator("h1")).to_have_text("Your address is confirmed")

    driver = ResolutionDriver(campaign, focus="Do we cross?", left_outcome="Across")
    driver.add_bets(campaign.gm, "Good boots")
    push_message = wait_for_item(lambda: phone.messages, "Place your Bets")
    click_at_link(campaign.english, push_message["url"], "Nothing else")
    ping = discord.wait_for_message(f"<@{FRANCOIS_ID}>")
    click_at_link(campaign.french, ping[ping.index("/c/") : -1], "Rien d’autre")
    assert driver.uid in wait_for_email_path("Roll: the Bets are in")
    driver.throw_and_reveal(2)
    click_at_link(campaign.gm, wait_for_email_path("Settle the result"), "Settle")

    assert "Across" in discord.wait_for_message("Settled.")
    assert Resolution.objects.get(uid=driver.uid).state == "settled"
