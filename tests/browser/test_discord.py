import pytest
from playwright.sync_api import expect

from tests.notifications.mock_discord import WEBHOOK_TOKEN, MockDiscordServer
from tests.support.resolution_driver import ResolutionDriver


@pytest.fixture
def discord(server, monkeypatch):
    mock = MockDiscordServer()
    monkeypatch.setenv("REGARD_WEBHOOK_ORIGINS", mock.origin)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    server.stop()
    server.start()
    yield mock
    mock.stop_server()


def test_outbox_sends_messages_queued_while_server_was_down(campaign, server, open_page, discord):
    gm = open_page(campaign.gm, campaign.build_url("settings"))
    discord.enqueue_response(503)
    gm.get_by_label("Webhook address").fill(discord.webhook_url)
    gm.get_by_label("Webhook address").press("Enter")
    expect(gm.locator("#discord .error")).to_contain_text("cannot be reached")
    expect(gm.locator("#discord .error")).to_have_count(0)
    expect(gm.get_by_label("Webhook address")).to_have_value("")

    server.stop()
    ResolutionDriver(campaign, focus="Do we cross?")
    server.start()

    assert "Waiting on Edith, François." in discord.wait_for_message("Do we cross?")
    assert WEBHOOK_TOKEN not in gm.content() + server.log_path.read_text()
