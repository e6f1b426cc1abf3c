"""Fixtures that run Chromium against a real server. Tests arrange data through `campaign`."""

import os

import pytest
from django.conf import settings
from playwright.sync_api import expect

from tests.browser.server_process import ServerProcess
from tests.support.campaign import CampaignFixture
from tooling.harness.chromium import find_chromium

# Playwright keeps an event loop running in this thread, though nothing here is asynchronous.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
expect.set_options(timeout=15_000)

DESKTOP_OPTIONS = {"viewport": {"width": 1440, "height": 900}}
PHONE_OPTIONS = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    if not (chromium := find_chromium()):
        pytest.skip("CHROMIUM IS MISSING from PATH, so no browser test ran")
    return browser_type_launch_args | {
        "executable_path": chromium,
        "args": [
            "--disable-background-networking",
            # A `.test` host is not a secure context, like a server on a home network.
            "--host-resolver-rules=MAP *.test 127.0.0.1",
        ],
    }


@pytest.fixture(scope="session")
def server(browser, django_db_blocker):
    server = ServerProcess()
    server.start()
    with django_db_blocker.unblock():
        yield server
    server.stop()


@pytest.fixture
def campaign(server):
    log_offset = server.log_path.stat().st_size
    server.preset_dice()
    yield CampaignFixture()
    assert "Traceback" not in server.log_path.read_bytes()[log_offset:].decode()


@pytest.fixture
def open_page(browser, server):
    """`open_page(seat_client, url)` opens `url` in a new browser context; None is anonymous."""
    contexts, errors = [], []

    def open_page(seat_client, url=None, *, phone=False, **options):
        context = browser.new_context(
            base_url=server.url,
            locale=seat_client.language if seat_client else "en",
            **(PHONE_OPTIONS if phone else DESKTOP_OPTIONS) | options,
        )
        contexts.append(context)
        if seat_client:
            name = settings.SESSION_COOKIE_NAME
            cookie = {
                "name": name,
                "value": seat_client.client.cookies[name].value,
                "url": server.url,
            }
            context.add_cookies([cookie])
        page = context.new_page()
        page.on("pageerror", errors.append)
        page.on(
            "console", lambda message: "Content Security" in message.text and errors.append(message)
        )
        if url:
            page.goto(url)
            if page.locator("body[data-live]").count():
                expect(page.locator("body")).to_have_attribute("data-connection", "socket")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors
