import pytest

from regard_site.mail_url import parse_email_url
from tests.notifications.mock_discord import MockDiscordServer
from tests.notifications.mock_push import MockPushService
from tests.notifications.mock_smtp import MockSmtpServer


@pytest.fixture
def discord(settings, monkeypatch):
    server = MockDiscordServer()
    settings.WEBHOOK_ORIGINS = [server.origin]
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield server
    server.stop_server()


@pytest.fixture
def push_service(settings, monkeypatch):
    with MockPushService() as service:
        settings.PUSH_ORIGINS = [service.origin]
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield service


@pytest.fixture
def smtp(settings):
    server = MockSmtpServer()
    settings.MAILERS = {"default": {"OPTIONS": parse_email_url(server.url)}}
    settings.DEFAULT_FROM_EMAIL = "Regard <regard@example.org>"
    yield server
    server.stop_server()
